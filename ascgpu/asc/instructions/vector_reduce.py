"""Reductions."""

__all__: list[str] = []
