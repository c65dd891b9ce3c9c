"""Comparing and selecting."""

__all__: list[str] = []
