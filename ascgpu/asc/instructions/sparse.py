"""Sparse matrices on the cube."""

__all__: list[str] = []
