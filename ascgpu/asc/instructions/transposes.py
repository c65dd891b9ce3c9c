"""Transposes."""

__all__: list[str] = []
