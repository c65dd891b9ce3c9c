"""The intermediate representation that kernels and operators become, and that every backend runs."""

from . import expr as expr  # first, because it and `arithmetic` import each other
