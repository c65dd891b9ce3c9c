"""Several operations in one instruction."""

__all__: list[str] = []
