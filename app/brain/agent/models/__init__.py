"""Chooses a model, and finds the provider that serves it."""
