"""Changing the type of elements."""

__all__: list[str] = []
