"""Keeping `index.db` current with the vault."""
