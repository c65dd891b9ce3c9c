"""Barriers between cores."""

__all__: list[str] = []
