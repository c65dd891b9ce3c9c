"""Choosing a backend, and running programs on it."""
