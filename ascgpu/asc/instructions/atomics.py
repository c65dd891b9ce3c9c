"""Atomic stores."""

__all__: list[str] = []
