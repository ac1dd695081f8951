"""Choosing a model, and finding the provider that serves it."""
