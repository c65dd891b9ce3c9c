"""The counts of a profile."""

from .base import Instrument


class Counting(Instrument):
    pass
