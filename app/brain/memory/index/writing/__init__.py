"""Brings the rows of `index.db` up to the files that have changed. `update.py` is the way in."""
