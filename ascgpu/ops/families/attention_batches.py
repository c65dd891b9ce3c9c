"""From the layouts, lengths and masks of the attention operators to calls of their one core."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import inf
from typing import NamedTuple

from ...dtypes import bool_
from .. import rules, xp
from ..lazy.tensor import Tensor
from .attention_core import ROWS, UNLIMITED, Band, attend, corner

DEFAULT_MASK, ALL_MASK, LEFT_UP_CAUSAL, RIGHT_DOWN_CAUSAL, BAND, PREFIX, COMPRESSED_PREFIX = range(7)
_COMPRESSED = dict.fromkeys([LEFT_UP_CAUSAL, RIGHT_DOWN_CAUSAL, BAND], (2048, 2048)) | {
    COMPRESSED_PREFIX: (3072, 2048)
}
"""The shape of the fixed pattern that a sparse mode takes as its mask. The mode says all that it does."""
_BLANKS = (0, -inf, 0)
"""The result, peak and total of a query that sees nothing."""


def _spelt_out(layout: str) -> str:
    """Sequences that are packed end to end are a batch of one."""
    return layout.replace("H", "ND") if "T" not in layout else "B" + layout.replace("T", "S")


def by_heads(name: str, x: Tensor, layout: str, heads: int) -> Tensor:
    """As [batch, heads, sequence, elements]."""
    rules.has_rank(name, x, len(layout))
    if "H" in layout:
        rules.require(
            x.shape[-1] % heads == 0, f"`{name}` has rows of {x.shape[-1]}, which {heads} heads do not divide"
        )
        x = xp.reshape(x, (*x.shape[:-1], heads, x.shape[-1] // heads))
    x = xp.permute_dims(x[None] if "T" in layout else x, [_spelt_out(layout).index(each) for each in "BNSD"])
    rules.require(
        x.shape[1] == heads, f"`{name}` has {x.shape[1]} heads in layout {layout}, and must have {heads}"
    )
    return x


def in_layout(x: Tensor, layout: str) -> Tensor:
    """From the core's five axes."""
    batch, key_heads, sharers, rows, width = x.shape
    heads = key_heads * sharers
    extents = {"B": batch, "N": heads, "S": rows, "T": rows, "D": width, "H": heads * width}
    x = xp.permute_dims(x, ["BNGSD".index(each) for each in _spelt_out(layout).replace("N", "NG")])
    return xp.reshape(x, [extents[each] for each in layout])


def lengths_of(name: str, given: Sequence[int] | None, limits: Sequence[int]) -> Sequence[int]:
    """One for each sequence, from one for all, or from at least as many as there are."""
    if not given:
        return limits
    rules.require(
        len(given) == 1 or len(given) >= len(limits),
        f"`{name}` has {len(given)} values, and must have 1 or at least {len(limits)}",
    )
    lengths = [*given] * len(limits) if len(given) == 1 else given[: len(limits)]
    for length, limit in zip(lengths, limits, strict=True):
        rules.require(0 <= length <= limit, f"`{name}` holds {length}, which must be from 0 to {limit}")
    return lengths


class Sparsity(NamedTuple):
    mask: Tensor | None
    mode: int = ALL_MASK
    pre_tokens: int = UNLIMITED
    next_tokens: int = UNLIMITED

    def band(self, rows: int, keys: int, prefix: int) -> Band:
        if self.mask is None or self.mode == ALL_MASK:
            return Band()
        diagonal = 0 if self.mode in (DEFAULT_MASK, LEFT_UP_CAUSAL) else keys - rows
        if self.mode in (DEFAULT_MASK, BAND):
            return Band(diagonal - self.pre_tokens, diagonal + self.next_tokens)
        return Band(high=diagonal, prefix=prefix)

    def explicit_mask(self) -> Tensor | None:
        if self.mask is None:
            return None
        rules.require(
            self.mode not in (DEFAULT_MASK, BAND) or self.pre_tokens + self.next_tokens >= 0,
            f"`pre_tokens` is {self.pre_tokens} and `next_tokens` is {self.next_tokens};"
            " their sum must be at least 0",
        )
        if self.mode not in _COMPRESSED:
            return xp.astype(self.mask, bool_)
        rules.has_shape(
            "atten_mask", self.mask, *((*(1,) * ones, *_COMPRESSED[self.mode]) for ones in range(3))
        )
        return None


class Run(NamedTuple):
    """Neighbouring sequences that are alike in their lengths, by heads and without padding."""

    query: Tensor
    key: Tensor
    value: Tensor
    prefix: int = 0


def runs_of(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    rows: Sequence[int],
    keys: Sequence[int],
    prefixes: Sequence[int],
) -> list[Run]:
    runs, start = [], 0
    for (down, across, prefix), members in groupby(zip(rows, keys, prefixes, strict=True)):
        batch = slice(start, start := start + len(list(members)))
        runs.append(Run(query[batch, :, :down], key[batch, :, :across], value[batch, :, :across], prefix))
    return runs or [Run(query, key, value)]


def require_matching(query: Tensor, key: Tensor, value: Tensor, batch: int) -> None:
    """Of tensors by heads."""
    for name, x, wanted in (
        ("key", key, (batch, *key.shape[1:3], query.shape[-1])),
        ("value", value, (*key.shape[:3], value.shape[-1])),
    ):
        rules.require(
            x.shape == wanted,
            f"`{name}` has batch, heads, length and head size {list(x.shape)}, and must have {list(wanted)}",
        )


@dataclass(frozen=True)
class Attention:
    scale: float
    sparsity: Sparsity
    bias_name: str
    bias: Tensor | None
    statistics: bool

    def padded(self, runs: Sequence[Run], rows: int) -> list[Tensor]:
        """The core's results, with each sequence made up to `rows`."""
        results = [_filled(each, rows) for each in self._results(runs)]
        return [xp.concat(parts, 0) for parts in zip(*results, strict=True)]

    def packed(self, runs: Sequence[Run], rows: int) -> list[Tensor]:
        """The core's results end to end, made up to `rows` in all."""
        return _filled([xp.concat(parts, ROWS) for parts in zip(*self._results(runs), strict=True)], rows)

    def _results(self, runs: Sequence[Run]) -> list[list[Tensor]]:
        named = {self.bias_name: self.bias, "atten_mask": self.sparsity.explicit_mask()}
        terms = [_term(name, each, runs) for name, each in named.items() if each is not None]
        results, start = [], 0
        for query, key, value, prefix in runs:
            (count, heads, rows, width), (key_heads, keys) = query.shape, key.shape[1:3]
            batch = range(start, start := start + count)
            query = xp.reshape(query, (count, key_heads, heads // key_heads, rows, width))
            own = [corner(each, (0, batch)) for each in terms]
            band = self.sparsity.band(rows, keys, prefix)
            results.append(attend(query, key, value, own, band, self.scale, self.statistics))
        return results


def _filled(results: Sequence[Tensor], rows: int) -> list[Tensor]:
    return [
        xp.pad(x, ROWS, 0, rows - x.shape[ROWS], blank) for x, blank in zip(results, _BLANKS, strict=False)
    ]


def _term(name: str, x: Tensor, runs: Sequence[Run]) -> Tensor:
    """A bias or mask in the core's five axes. It may have more rows and columns than are used."""
    rules.has_rank(name, x, 2, 3, 4)
    batch, heads, key_heads = (
        sum(each.query.shape[0] for each in runs),
        runs[0].query.shape[1],
        runs[0].key.shape[1],
    )
    rows, keys = max(each.query.shape[2] for each in runs), max(each.key.shape[2] for each in runs)
    whole = x[None, None] if x.ndim == 2 else x[:, None] if x.ndim == 3 else x
    count, own_heads, down, across = whole.shape
    rules.require(
        count in (1, batch) and own_heads in (1, heads) and (down == 1 or down >= rows) and across >= keys,
        f"`{name}` has shape {list(x.shape)}, which must cover the scores, {[batch, heads, rows, keys]}",
    )
    sharing = (1, 1) if own_heads == 1 else (key_heads, heads // key_heads)
    return xp.reshape(whole, (count, *sharing, down, across))
