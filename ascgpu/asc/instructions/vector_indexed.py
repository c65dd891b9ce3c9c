"""Moves by index and by pattern."""

__all__: list[str] = []
