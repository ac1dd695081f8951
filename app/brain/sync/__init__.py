"""Syncs the vault with a git remote, both ways.

Git stores and carries; it never touches a note. What arrives is merged here, one file at a time,
so there is no such state as a half-done merge, and the vault is locked only for a moment.
"""
