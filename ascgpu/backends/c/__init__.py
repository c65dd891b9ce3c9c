"""One renderer for C and for CUDA. The two differ only in how they loop over lanes."""

from .cuda import CUDA
from .host import C
from .lanes import Dialect
from .program import Source, render

__all__ = ["CUDA", "C", "Dialect", "Source", "render"]
