"""Faults in how cores share global memory."""

from .base import Instrument


class Sharing(Instrument):
    pass
