"""Tidies the vault: duplicates, broken links, maps and the health score."""
