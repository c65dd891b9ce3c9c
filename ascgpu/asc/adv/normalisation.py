"""Softmax and norms."""

__all__: list[str] = []
