"""Sorting and merging."""

__all__: list[str] = []
