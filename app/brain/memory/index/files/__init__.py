"""Puts the words of files that are not notes, such as PDFs and photos, into the index."""
