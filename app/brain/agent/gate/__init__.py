"""Decides whether a tool call runs, asks the owner, or is refused."""
