"""The documented orders of summation, in plain NumPy."""

import numpy as np


def tree_sum(values, add=np.add):
    """Neighbours first, each sum rounded to the values' type."""
    values = np.append(values, np.zeros(max(2 - len(values), 0), values.dtype))
    while len(values) > 1:
        values = np.append(values, np.zeros(len(values) % 2, values.dtype))
        values = add(values[::2], values[1::2])
    return values[0]
