"""Formats: what they say about a tensor's axes, and conversion between them."""

from __future__ import annotations

from collections.abc import Sequence

from ...dtypes import ALL
from .. import rules, xp
from ..lazy.strides import replaced
from ..lazy.tensor import Tensor
from ..parameters import Ints
from . import op_type

IMAGES = ("NCHW", "NHWC")
ORDERS = (*IMAGES, "HWCN")
ROW_MAJOR = ("ND", *ORDERS)
_BLOCKED = ("NC1HWC0", "FRACTAL_NZ")
_FRACTAL_ROWS = 16
_C0 = {1: (32,), 2: (16,), 4: (16, 8)}
"""For each element size, the widths that a block can have. The first is the usual one."""


def reordered(x: Tensor, source: str, target: str) -> Tensor:
    """Each order has a letter for each axis."""
    return xp.permute_dims(x, [source.index(letter) for letter in target])


def image_order(x: Tensor, formats: str, if_nd: str | None = None) -> str:
    """The order of the axes of the first input, which `y` shares. Only `if_nd` gives ND a meaning."""
    first, *others = formats.split()
    rules.has_rank("x", x, 4)
    rules.one_of("x.format", first, [*IMAGES, *["ND"] * bool(if_nd)])
    order = rules.one_of("data_format", if_nd or "", IMAGES) if first == "ND" else first
    rules.one_of("y.format", others[-1], [order, "ND"])
    require_row_major(others)
    return order


def require_row_major(formats: Sequence[str]) -> None:
    for each in formats:
        rules.one_of("format", each, ROW_MAJOR)


def _split(x: Tensor, axis: int, width: int) -> Tensor:
    """An axis becomes two: whole blocks, the last filled up with zeros, and the places in one."""
    count = -(-x.shape[axis] // width)
    padded = xp.pad(x, axis, 0, count * width - x.shape[axis], 0)
    return xp.reshape(padded, replaced(x.shape, axis, count, width))


def _merged(x: Tensor, axis: int, length: int | None) -> Tensor:
    """The reverse of `_split`. With no length the padding stays."""
    count, width = x.shape[axis : axis + 2]
    rules.require(
        length is None or -(-length // width) == count,
        f"`dst` has a dimension of {length}, which does not take the {count} blocks of {width} in `src`",
    )
    whole = xp.reshape(x, (*x.shape[:axis], count * width, *x.shape[axis + 2 :]))
    return xp.narrow(whole, axis, slice(length))


def _block_width(name: str, x: Tensor, shape: Sequence[int] | None) -> int:
    rules.require(x.dtype.size in _C0, f"`src` is {x.dtype}; blocked formats hold elements of up to 4 bytes")
    widths = _C0[x.dtype.size]
    return rules.one_of(f"{name}.shape[-1]", shape[-1], widths) if shape else widths[0]


def _lengths(out_shape: Sequence[int] | None, rank: int) -> Sequence[int | None]:
    if out_shape is None:
        return [None] * rank
    rules.one_of("dst.ndim", len(out_shape), [rank])
    return out_shape


def _blocked(src: Tensor, source: str, target: str, width: int) -> Tensor:
    if target == "FRACTAL_NZ":
        rules.at_least("src.ndim", src.ndim, 2)
        return xp.moveaxis(_split(_split(src, src.ndim - 1, width), src.ndim - 2, _FRACTAL_ROWS), -2, -4)
    rules.has_rank("src", src, 4)
    channels_first = reordered(src, rules.one_of("src_format", source, IMAGES), "NCHW")
    return xp.moveaxis(_split(channels_first, 1, width), 2, -1)


def _unblocked(src: Tensor, source: str, target: str, out_shape: Sequence[int] | None) -> Tensor:
    _block_width("src", src, src.shape)
    if source == "FRACTAL_NZ":
        rules.at_least("src.ndim", src.ndim, 4)
        rules.one_of("src.shape[-2]", src.shape[-2], [_FRACTAL_ROWS])
        *_, rows, columns = _lengths(out_shape, src.ndim - 2)
        return _merged(_merged(xp.moveaxis(src, -4, -2), src.ndim - 2, columns), src.ndim - 4, rows)
    rules.has_rank("src", src, 5)
    channels = _lengths(out_shape, 4)[rules.one_of("dst_format", target, IMAGES).index("C")]
    return reordered(_merged(xp.moveaxis(src, -1, 2), 1, channels), "NCHW", target)


@op_type("TransData", ALL, 1, outputs=["dst"])
def trans_data(
    src: Tensor,
    src_format: str,
    dst_format: str,
    formats: str,
    src_subformat: int = 0,
    dst_subformat: int = 0,
    groups: int = 1,
    out_shape: Ints | None = None,
) -> Tensor:
    """ND does not say which axis holds the channels, so it has no conversion to or from NC1HWC0."""
    named = {"src_format": src_format, "dst_format": dst_format}
    for (name, value), described in zip(named.items(), formats.split(), strict=True):
        rules.one_of(name, value, ROW_MAJOR + _BLOCKED)
        rules.require(value == described, f"`{name}` is {value!r}, but that tensor's format is {described}")
    rules.one_of("src_subformat", src_subformat, [0])
    rules.one_of("dst_subformat", dst_subformat, [0])
    rules.one_of("groups", groups, [1])
    if src_format == dst_format:
        return src
    if src_format in _BLOCKED:
        return _unblocked(src, src_format, rules.one_of("dst_format", dst_format, ROW_MAJOR), out_shape)
    if dst_format in _BLOCKED:
        return _blocked(src, src_format, dst_format, _block_width("dst", src, out_shape))
    rules.has_rank("src", src, 4)
    return src if "ND" in named.values() else reordered(src, src_format, dst_format)
