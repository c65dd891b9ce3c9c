"""Rotary position embedding: pairs of a head's elements are turned through angles that go by position."""

from __future__ import annotations

from .. import rules, xp
from ..lazy.tensor import Tensor
from ..table import CHIP_FLOATS, Typing, operator

HALF, INTERLEAVE, QUARTER, INTERLEAVE_HALF = range(4)
_BSND = 1


def _pairs(x: Tensor, mode: int) -> tuple[Tensor, Tensor]:
    """The first and the second of each pair, as [..., runs, 1, pairs in a run]."""
    *outer, width = x.shape
    runs = {HALF: 1, INTERLEAVE: width // 2, QUARTER: 2}[mode]
    x = xp.reshape(x, (*outer, runs, 2, width // (2 * runs)))
    return x[..., :1, :], x[..., 1:, :]


def _rotated(name: str, x: Tensor, cos: Tensor, sin: Tensor, mode: int) -> Tensor:
    rules.has_rank(name, x, 4)
    if not x.size:
        return x
    width, multiple = x.shape[-1], 4 if mode == QUARTER else 2
    rules.require(
        width % multiple == 0, f"`{name}` has heads of {width}, which must be a multiple of {multiple}"
    )
    rules.has_rank("cos", cos, 4)
    rules.require(
        cos.shape[-1] == width
        and all(it in (1, extent) for it, extent in zip(cos.shape, x.shape, strict=True)),
        f"`cos` has shape {list(cos.shape)}; it must have that of `{name}`, {list(x.shape)},"
        " or 1 in any of the first three axes",
    )
    rules.has_shape("sin", sin, cos.shape)
    if mode == INTERLEAVE_HALF:
        (a, b), mode = (xp.moveaxis(each, -3, -1) for each in _pairs(x, INTERLEAVE)), HALF
    else:
        a, b = _pairs(x, mode)
    (cos_a, cos_b), (sin_a, sin_b) = _pairs(cos, mode), _pairs(sin, mode)
    return xp.reshape(xp.concat([a * cos_a - b * sin_a, b * cos_b + a * sin_b], -2), x.shape)


@operator("RotaryPositionEmbedding", CHIP_FLOATS, Typing.SAME)
def rotary_position_embedding(x: Tensor, cos: Tensor, sin: Tensor, mode: int = HALF) -> Tensor:
    """`x * cos + rotate(x) * sin`, where `rotate` makes each pair `(a, b)` of the last axis `(-b, a)`.

    `mode` 0 pairs the two halves, 1 neighbours, and 2 the quarters of each half. 3 pairs neighbours, and
    gives the results in halves.
    """
    return _rotated("x", x, cos, sin, rules.one_of("mode", mode, range(4)))


@operator("ApplyRotaryPosEmb", CHIP_FLOATS, Typing.SAME, outputs=["query", "key"])
def apply_rotary_pos_emb(
    query: Tensor, key: Tensor, cos: Tensor, sin: Tensor, layout: int = _BSND
) -> tuple[Tensor, Tensor]:
    """Rotary embedding, by halves, of `query` and `key` in place.

    The one `layout` is 1: batch, sequence, heads, and a head's elements.
    """
    rules.one_of("layout", layout, [_BSND])
    return _rotated("query", query, cos, sin, HALF), _rotated("key", key, cos, sin, HALF)
