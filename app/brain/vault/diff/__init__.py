"""Compares versions of a file, for the journal and undo."""
