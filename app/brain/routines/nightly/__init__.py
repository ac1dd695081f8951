"""The nightly pass: the agent reviews the day, the vault is tended, and the owner gets a report."""
