"""Reads of memory that nothing has written, and outputs that are left so."""

from .base import Instrument


class Unwritten(Instrument):
    pass
