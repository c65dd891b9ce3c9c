"""Helpers on scalars."""

__all__: list[str] = []
