"""Finds the words and numbers in a text."""
