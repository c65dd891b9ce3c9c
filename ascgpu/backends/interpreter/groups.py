"""Groups of cores, and their variables.

A value is a NumPy scalar where the cores agree on it, and else an array with one element for each core.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...ir.expr import Expr

Values = dict[Expr, Any]


@dataclass(eq=False)
class Group:
    """Cores that are at the same step."""

    cores: NDArray[np.int64]
    values: Values

    def select(self, which: Any) -> Group:
        values = {name: each[which] if each.ndim else each for name, each in self.values.items()}
        return Group(self.cores[which], values)

    def merge(self, other: Group) -> Group:
        """A variable that only one side has is never read again, so it is dropped."""
        cores = np.concatenate([self.cores, other.cores])
        order = cores.argsort()
        values = {}
        for name, mine in self.values.items():
            theirs = other.values.get(name)
            if theirs is None:
                continue
            if mine.ndim == theirs.ndim == 0 and (mine is theirs or mine.tobytes() == theirs.tobytes()):
                values[name] = mine
            else:
                values[name] = np.concatenate([self.spread(mine), other.spread(theirs)])[order]
        return Group(cores[order], values)

    def spread(self, value: Any) -> NDArray[Any]:
        """A value with one element for each core."""
        return np.asarray(value) if value.ndim else np.full(len(self.cores), value)


def uniform(value: Any) -> Any:
    """A value as a scalar, if the cores agree on it."""
    if value.ndim == 0:
        return value
    raw = value.tobytes()
    return value.flat[0] if raw == raw[: value.itemsize] * value.size else value.ravel()


class Diverges(Exception):
    """The cores disagree on a shape, a stride or a base, so they must run the statement in parts."""

    def __init__(self, value: NDArray[Any]) -> None:
        self.parts = [value == each for each in np.unique(value)]


def agreed(value: Any) -> int:
    if value.ndim and (value := uniform(value)).ndim:
        raise Diverges(value)
    return int(value)
