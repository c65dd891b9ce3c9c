"""Element-wise functions."""

__all__: list[str] = []
