"""Finds the note that the owner names or taps, and shows it."""
