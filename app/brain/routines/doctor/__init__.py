"""The doctor, which tries each part of the installation and names the fix for each that fails."""
