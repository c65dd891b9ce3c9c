"""Attention in blocks of heads and of query rows, which pass over the keys that a band hides."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import inf
from typing import NamedTuple

from ...dtypes import bool_, float32
from .. import xp
from ..lazy.tensor import Tensor

UNLIMITED = (1 << 31) - 1
ROWS = 3
"""The axis of queries in [batch, key heads, queries that share one, rows, columns]."""

_BAND_STRIPS, _LEAST_STRIP = 8, 128
"""More strips follow a band more closely, but make smaller products."""


class Band(NamedTuple):
    """Query `i` sees the keys from `i + low` to `i + high`, and the first `prefix` besides."""

    low: int = -UNLIMITED
    high: int = UNLIMITED
    prefix: int = 0

    def seen(self, rows: range, keys: int) -> range:
        """By any of some rows."""
        return range(keys)[max(0, rows.start + self.low) : max(0, rows.stop + self.high, self.prefix)]

    def hidden(self, rows: range, keys: range) -> Tensor | None:
        """None if each of the rows sees all of the keys."""
        if not (rows and keys):
            return None
        grid = (1, 1, 1, len(rows), len(keys))
        key = xp.indices(grid, -1) + keys.start
        ahead = key - (xp.indices(grid, ROWS) + rows.start)
        early = ahead < self.low if keys[0] - rows[-1] < self.low else None
        if keys[-1] - rows[0] <= self.high:
            return early
        late = (ahead > self.high) & (key >= self.prefix) if self.prefix else ahead > self.high
        return late if early is None else early | late


def corner(x: Tensor, *cuts: tuple[int, range]) -> Tensor:
    """Ranges of some axes, but for those that broadcast."""
    for axis, span in cuts:
        x = x if x.shape[axis] == 1 else xp.narrow(x, axis, slice(span.start, span.stop))
    return x


def _block(
    query: Tensor, key: Tensor, value: Tensor, *terms: Tensor, scale: float, statistics: bool
) -> list[Tensor]:
    *heads, sharers, rows, _ = query.shape

    def product(left: Tensor, right: Tensor) -> Tensor:
        """Heads that share their keys make one tall matrix."""
        tall = xp.reshape(left, (*heads, sharers * rows, left.shape[-1]))
        return xp.reshape(xp.matmul(tall, right), (*heads, sharers, rows, right.shape[-1])).lanes

    scores = product(query, key.mT) * scale
    for term in terms:
        scores = xp.where(term, -inf, scores) if term.dtype is bool_ else scores + term
    peak = xp.max(scores, -1, keepdims=True)
    # Statistics that the result has needed are already stored, so the scores need not be kept for them.
    peak = peak.stored if statistics else peak
    exact = xp.exp(scores - xp.maximum(peak, -float32.largest))
    weights = xp.astype(exact, query.dtype).stored
    total = xp.sum(exact if statistics else weights, -1, keepdims=True).stored
    out = product(weights, value) / xp.maximum(total, 1)  # only a row that sees nothing has less
    return [out, peak, total] if statistics else [out]


def attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    terms: Sequence[Tensor],
    band: Band,
    scale: float,
    statistics: bool,
) -> list[Tensor]:
    """`softmax(scale * query @ key.mT + terms) @ value`, and with `statistics` each row's peak and total.

    Keys and values lack the query's third axis. A bool term hides the keys where it is true, and a row that
    sees no key gives zeros.
    """
    (sharers, count), keys = query.shape[2:4], key.shape[-2]
    step = max(1, xp.block_size() // max(1, 2 * sharers * keys))
    if band.low > 1 - count or band.high < keys - 1:
        step = min(step, max(_LEAST_STRIP, -(-count // _BAND_STRIPS)))

    def strip(rows: range) -> list[Tensor]:
        seen = band.seen(rows, keys)
        cut, hidden = slice(seen.start, seen.stop), band.hidden(rows, seen)
        tensors = [query[..., rows.start : rows.stop, :], key[..., cut, :], value[..., cut, :]]
        tensors += [corner(each, (ROWS, rows), (-1, seen)) for each in terms]
        tensors += [] if hidden is None else [hidden]
        cost = 2 * sharers * len(rows) * (len(seen) + value.shape[-1])
        return xp.in_blocks(partial(_block, scale=scale, statistics=statistics), tensors, 2, cost)

    strips = [strip(range(count)[start : start + step]) for start in range(0, max(count, 1), step)]
    return [xp.concat(parts, ROWS) for parts in zip(*strips, strict=True)]
