"""Calls that change no result."""

__all__: list[str] = []
