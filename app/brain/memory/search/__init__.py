"""Finding notes in the index."""
