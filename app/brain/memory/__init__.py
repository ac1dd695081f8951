"""Finding things again in a vault, and keeping it in order. None of it needs the model."""
