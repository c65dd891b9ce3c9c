"""What goes before and after a sort."""

__all__: list[str] = []
