"""Finds what a message is about, with no model: its cards, entries and days."""
