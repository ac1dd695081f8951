"""The Discord channel: direct messages with the owners."""
