"""The conversation with the owner: which entries make a turn, and what a failure means."""
