"""The steps of softmax and of the norms. The folds between them are the caller's to take."""

from __future__ import annotations

from .basic import Array, namespace


def softmax_weight(x: Array, peak: Array) -> Array:
    """`exp(x)` relative to that of its row's highest element, so that it cannot overflow."""
    return namespace(x).exp(x - peak)


def reciprocal_deviation(variance: Array, epsilon: Array) -> Array:
    """What a norm multiplies a row by. For an RMS norm the variance is the mean square."""
    return 1 / namespace(variance).sqrt(variance + epsilon)
