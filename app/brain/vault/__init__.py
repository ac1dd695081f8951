"""The owner's Obsidian vault: its paths, its formats and the one writer that changes it."""
