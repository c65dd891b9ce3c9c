"""Operators on arrays. NumPy or CuPy arrays go in, and the same kind comes out."""

from .arithmetic import add

__all__ = ["add"]
