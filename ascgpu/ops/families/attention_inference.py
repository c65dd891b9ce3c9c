"""What the inference operators share: caches of keys and values, and sequences of any length."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from .. import rules, xp
from ..lazy.tensor import Tensor
from .attention_batches import (
    DEFAULT_MASK,
    Attention,
    Run,
    Sparsity,
    by_heads,
    in_layout,
    lengths_of,
    require_matching,
    runs_of,
)
from .optionals import given


class Pages(NamedTuple):
    name: str
    table: Tensor
    """The blocks of each sequence, in order."""
    size: int


class Cache(NamedTuple):
    keys: list[Tensor]
    values: list[Tensor]
    heads: int
    """0 for as many as the query has."""
    lengths_name: str
    lengths: Sequence[int] | None
    pages: Pages | None = None


def pages_of(name: str, table: Tensor | None, block_size: int) -> Pages | None:
    if (table := given(table)) is None:
        return None
    rules.has_rank(name, table, 2)
    rules.at_least("block_size", block_size, 1)
    return Pages(name, table, block_size)


def is_one_token(query: Tensor, layout: str) -> bool:
    layout = layout.partition("_")[0]
    rules.has_rank("query", query, len(layout))
    return "S" in layout and query.shape[layout.index("S")] == 1


def prompt_sparsity(mask: Tensor | None, mode: int, pre_tokens: int, next_tokens: int) -> Sparsity:
    mask = given(mask)
    rules.one_of("sparse_mode", mode, range(5))
    rules.require(
        mask is not None or mode == DEFAULT_MASK, f"`atten_mask` is needed when `sparse_mode` is {mode}"
    )
    return Sparsity(mask, mode, pre_tokens, next_tokens)


def token_sparsity(mask: Tensor | None) -> Sparsity:
    """Here a mask of two axes has a row for each sequence."""
    if (mask := given(mask)) is None:
        return Sparsity(None)
    rules.require(
        mask.ndim < 3 or mask.shape[-2] == 1,
        f"`atten_mask` has shape {list(mask.shape)}, and must have one row for a single token,"
        " to which no sparse mode applies",
    )
    return Sparsity(mask[:, None] if mask.ndim == 2 else mask)


def _packed_spans(name: str, ends: Sequence[int] | None, total: int) -> list[slice]:
    """Where sequences lie that are packed end to end."""
    spans = [slice(*each) for each in pairwise([0, *(ends or ())])]
    rules.require(spans, f"`{name}` is needed when sequences are packed end to end")
    rules.require(
        all(each.start <= each.stop <= total for each in spans),
        f"`{name}` must hold running totals, which never fall and are from 0 to {total}",
    )
    return spans


def _paged(key: Tensor, value: Tensor, cache: Cache, pages: Pages, batch: int) -> list[tuple[Tensor, Tensor]]:
    """Each sequence's keys and values, from [blocks, heads, block size, elements]."""
    (blocks, heads, size, _), (name, table, block_size) = key.shape, pages
    rules.require(size == block_size, f"`block_size` is {block_size}, and `key` has blocks of {size}")
    rules.require(table.shape[0] == batch, f"`{name}` has {table.shape[0]} rows, and must have {batch}")
    rules.require(cache.lengths, f"`{cache.lengths_name}` is needed with `{name}`")
    lengths = lengths_of(cache.lengths_name, cache.lengths, [table.shape[1] * size] * batch)
    used = [table[at, : -(-length // size)] for at, length in enumerate(lengths)]
    xp.require_within(name, xp.concat(used), 0, blocks - 1)

    def gathered(x: Tensor, numbers: Tensor, length: int) -> Tensor:
        if not length:
            return xp.full((1, heads, 0, x.shape[-1]), 0, x.dtype)
        picked = xp.pick(xp.moveaxis(x, 0, 1), {1: numbers[:, None, None]})
        return xp.reshape(picked, (1, heads, numbers.size * size, x.shape[-1]))[:, :, :length]

    return [(gathered(key, *each), gathered(value, *each)) for each in zip(used, lengths, strict=True)]


def _pairs(cache: Cache, query: Tensor, layout: str, batch: int) -> list[tuple[Tensor, Tensor]]:
    """Keys and values by heads: one pair for the batch, or one for each sequence."""
    heads, count = cache.heads or query.shape[1], len(cache.keys)
    rules.require(
        heads > 0 and query.shape[1] % heads == 0,
        f"`num_key_value_heads` is {heads}, and must divide `num_heads`, {query.shape[1]}",
    )
    rules.one_of("len(key)", count, [1] if cache.pages or "T" in layout else sorted({1, batch}))
    rules.one_of("len(value)", len(cache.values), [count])
    if cache.pages:
        layout = "BNSD" if cache.keys[0].ndim == 4 else "BSH"
    pairs = [
        (by_heads("key", key, layout, heads), by_heads("value", value, layout, heads))
        for key, value in zip(cache.keys, cache.values, strict=True)
    ]
    for key, value in pairs:
        require_matching(query, key, value, key.shape[0] if cache.pages else query.shape[0] // count)
    rules.require(
        len({value.shape[-1] for _, value in pairs}) == 1, "the tensors of `value` must have one head size"
    )
    return pairs


def _sequences(cache: Cache, query: Tensor, layout: str, batch: int) -> list[tuple[Tensor, Tensor]]:
    """Each sequence's own keys and values."""
    pairs = _pairs(cache, query, layout, batch)
    if cache.pages:
        return _paged(*pairs[0], cache, cache.pages, batch)
    if "T" in layout:
        spans = _packed_spans(cache.lengths_name, cache.lengths, pairs[0][0].shape[2])
        rules.one_of(f"len({cache.lengths_name})", len(spans), [batch])
        pairs *= batch
    else:
        lengths = lengths_of(cache.lengths_name, cache.lengths, [key.shape[2] for key, _ in pairs])
        spans = [slice(each) for each in lengths]
    return [(key[:, :, span], value[:, :, span]) for (key, value), span in zip(pairs, spans, strict=True)]


def _runs(query: Tensor, cache: Cache, layout: str, lengths: Sequence[int] | None) -> list[Run]:
    batch, _, total, _ = query.shape
    if "T" in layout:
        queries = [query[:, :, span] for span in _packed_spans("actual_seq_lengths", lengths, total)]
    else:
        rows = lengths_of("actual_seq_lengths", lengths, [total] * batch)
        if len(cache.keys) == 1 and not cache.pages:
            ((key, value),) = _pairs(cache, query, layout, batch)
            keys = lengths_of(cache.lengths_name, cache.lengths, [key.shape[2]] * batch)
            return runs_of(query, key, value, rows, keys, [0] * batch)
        queries = [query[at : at + 1, :, :length] for at, length in enumerate(rows)]
    pairs = _sequences(cache, query, layout, len(queries))
    return [Run(each, *pair) for each, pair in zip(queries, pairs, strict=True)]


def attend(
    attention: Attention, query: Tensor, cache: Cache, layouts: str, heads: int, lengths: Sequence[int] | None
) -> tuple[Tensor, Tensor | None]:
    """The result, and the logarithm of each row's total if `attention` asks for statistics.

    `layouts` is the inputs', and then after an underscore the output's if that differs.
    """
    layout, out_layout = layouts.partition("_")[0], layouts.rpartition("_")[2]
    rules.at_least("num_heads", heads, 1)
    query, packed = by_heads("query", query, layout, heads), "T" in layout
    joined = attention.packed if packed else attention.padded
    out, *statistics = joined(_runs(query, cache, layout, lengths), query.shape[2])
    if not statistics:
        return in_layout(out, out_layout), None
    peak, total = statistics
    return in_layout(out, out_layout), in_layout(peak + xp.log(total), "TND" if packed else "BNSD")
