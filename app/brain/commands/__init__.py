"""Slash commands and buttons, written once for both front ends."""
