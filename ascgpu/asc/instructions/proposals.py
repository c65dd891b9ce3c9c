"""Region proposals."""

__all__: list[str] = []
