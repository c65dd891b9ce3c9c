"""The matrix that a feature map unfolds into, so that a convolution is a matrix product.

Row `y * width + x` is the window at that output pixel. Its columns run through the channel groups, then the
filter's rows, then its columns, then a group's channels. A group is a block, but the last may be narrower.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ...check.require import require
from ...chips import BLOCK, SIDE
from ...dtypes import DType, int32, int64, uint32, uint64
from ...ir.access import ONE, ZERO, Access
from ...ir.arithmetic import all_of, cast, maximum, where
from ...ir.builder import let, load, store
from ...ir.control import branch, count
from ...ir.expr import Expr, Lane, Value
from ..define import wide
from ..tensors import LocalTensor
from .transfer import Axis, extents, transfer


class Side(NamedTuple):
    """The width or the height of a map, and how the filter moves along it. All are int64."""

    size: Expr
    before: Expr
    after: Expr
    taps: Expr
    stride: Expr
    dilation: Expr

    def windows(self, name: str) -> Expr:
        padded, window = wide(self.before + self.size + self.after), wide((self.taps - 1) * self.dilation + 1)
        require(
            (padded >= window) | (self.size == 0),
            "param-range",
            lambda length, least: (
                f"With its padding `{name}` is {length}, and the dilated filter needs {least}."
            ),
            *(padded, window),
        )
        return wide((padded - window) // self.stride + 1)

    def place(self, window: Expr, tap: Expr) -> Expr:
        """Where in the map, as int32, a window has a tap."""
        return window * _narrow(self.stride) + _narrow(tap * self.dilation - self.before)

    def is_untouched(self) -> Expr:
        return all_of(self.taps == 1, self.stride == 1, self.before == 0, self.after == 0)


class Tile(NamedTuple):
    """A rectangle of the matrix. Its rows come in bands, each of which a fractal could hold."""

    first_row: Value
    first_byte: Value
    """Within a row."""
    bands: Value
    blocks: Value
    band_height: int = SIDE


class Pitches(NamedTuple):
    """Where a tile goes: the bytes from one row, band or block to the next."""

    row: Value
    band: Value
    block: Value


def _narrow(value: Value) -> Expr:
    narrowed = cast(value, int32)
    return narrowed if narrowed.varying else let(narrowed)


@dataclass
class Unfolded:
    src: LocalTensor
    across: Side
    down: Side
    groups: Expr
    """How many channel groups are whole blocks."""
    last_group: Expr
    """The bytes of a pixel in a narrower group after those, or 0."""
    padding: Expr
    """The pad value's bits."""
    boundary: Expr
    """In bytes, or 0."""

    def __post_init__(self) -> None:
        self.out_w, self.out_h = self.across.windows("l1_w"), self.down.windows("l1_h")
        self.taps, self.pixels = (
            wide(self.across.taps * self.down.taps),
            wide(self.across.size * self.down.size),
        )

    def copy(self, tile: Tile, dst: LocalTensor, pitches: Pitches) -> None:
        """Anything past the matrix's edges is padding."""
        first_row, first_byte, bands, blocks = map(wide, tile[:4])
        tile = Tile(first_row, first_byte, bands, blocks, tile.band_height)

        def as_it_lies() -> None:
            transfer(
                dst,
                self.src,
                Axis(blocks, pitches.block, self.pixels * BLOCK),
                Axis(bands, pitches.band, tile.band_height * BLOCK),
                Axis(tile.band_height, pitches.row, BLOCK),
                Axis(BLOCK),
                src_at=first_byte * self.pixels + first_row * BLOCK,
            )

        def one_block(block: Expr, _: object) -> None:
            self._copy_block(tile, wide(first_byte + block * BLOCK), dst, pitches, block * pitches.block)

        # This is how a plain matrix is moved, and needs no index.
        is_plain = all_of(
            self.across.is_untouched(),
            self.down.is_untouched(),
            self.boundary == 0,
            first_row + bands * tile.band_height <= self.pixels,
            first_byte + blocks * BLOCK <= self.groups * BLOCK,
        )
        branch(is_plain, as_it_lies, lambda: count(ZERO, blocks, ONE, one_block, "block"))

    def _copy_block(self, tile: Tile, byte: Expr, dst: LocalTensor, pitches: Pitches, at: Expr) -> None:
        def copy(word: DType, group: Expr, tap: Expr, pixel_bytes: Value, within: Expr, real: Expr) -> None:
            """The lanes are (band, row, word). `within` is each one's word of its pixel."""
            pixel, inside = self._pixel(_narrow(tile.first_row) + Lane(0) * tile.band_height + Lane(1), tap)
            inside &= real
            index = cast(pixel, int64) * (wide(pixel_bytes) // word.size) + cast(within, int64)
            padding = let(cast(self.padding, word) * (word.limits[1] // self.padding.dtype.limits[1]))
            strides = [wide(pitch) // word.size for pitch in (pitches.band, pitches.row, word.size)]
            target = dst.access("dst", strides, dtype=word, at=at)
            shape = extents([tile.bands, tile.band_height, BLOCK // word.size])
            self._read(
                word,
                wide(group * self.pixels * BLOCK),
                index,
                inside,
                lambda source: store(shape, (target, where(inside, load(source), padding))),
            )

        def from_whole_group() -> None:
            group, tap = wide(byte // BLOCK // self.taps), wide(byte // BLOCK % self.taps)
            copy(uint64, group, tap, BLOCK, Lane(2), let(group < self.groups))

        def from_last_group() -> None:
            word = (byte - in_whole_groups) // uint32.size + cast(Lane(2), int64)
            per_pixel = wide(self.last_group // uint32.size)
            tap = word // per_pixel
            copy(uint32, self.groups, tap, self.last_group, word % per_pixel, tap < self.taps)

        in_whole_groups = wide(self.groups * self.taps * BLOCK)
        branch((self.last_group > 0) & (byte >= in_whole_groups), from_last_group, from_whole_group)

    def _pixel(self, window: Expr, tap: Expr) -> tuple[Expr, Expr]:
        """The number of the pixel that a window has at a tap, and whether there is one."""
        row = window // _narrow(maximum(self.out_w, 1))
        y = self.down.place(row, tap // self.across.taps)
        x = self.across.place(window - row * _narrow(self.out_w), tap % self.across.taps)
        height, width = _narrow(self.down.size), _narrow(self.across.size)
        return y * width + x, all_of(row < _narrow(self.out_h), y >= 0, y < height, x >= 0, x < width)

    def _read(self, word: DType, at: Expr, index: Expr, mask: Expr, use: Callable[[Access], None]) -> None:
        src = self.src

        def straight() -> None:
            use(src.access("src", [0] * 3, dtype=word, at=at, index=index, mask=mask))

        def wrapped() -> None:
            address = (wide((src.start + at) // word.size) + index) % wide(self.boundary // word.size)
            use(
                src.access(
                    "src", [0] * 3, dtype=word, at=-src.start, index=address, mask=mask, confined=False
                )
            )

        branch(self.boundary == 0, straight, wrapped)
