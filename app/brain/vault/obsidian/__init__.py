"""What is particular to the Obsidian app: its settings, date formats and REST API."""
