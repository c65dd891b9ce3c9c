"""One renderer for C and for CUDA. The two differ only in how they loop over lanes."""

from .host import C
from .lanes import Dialect
from .program import Source, render

__all__ = ["C", "Dialect", "Source", "render"]
