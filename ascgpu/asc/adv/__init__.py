"""The high-level API: whole computations, each one call."""

from .math import *
from .matmul import *
from .normalisation import *
from .quantisation import *
from .sorting import *
