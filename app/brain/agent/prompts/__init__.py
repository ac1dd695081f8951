"""Builds what the model reads: the system prompt, and each turn with its context."""
