"""The enhanced form of `data_copy`, which on dav-2002 converts on the way from L0C to UB."""

from __future__ import annotations

import enum

from ...chips import BLOCK, SIDE
from ...dtypes import DType, float16, float32, int8, int16, int32, uint8, uint16, uint32, uint64
from ...errors import CompileError
from ...formulas import quantisation
from ...ir.arithmetic import bitcast, cast, where
from ...ir.builder import let, load, stateful, store
from ...ir.expr import Expr
from ..core import this_core
from ..define import Refusal, round_up, wide
from ..descriptors import Descriptor, bits
from ..enums import TPosition
from ..signatures import Integer, check_argument
from ..tensors import LocalTensor, Tensor
from .copy_blocks import DataCopyParams, by_pieces
from .transfer import extents, take_path

_SHIFTS_FIRST, _RELU = 1 << 4, 1 << 15
"""Bits of a scale word's high half."""


class BlockMode(enum.IntEnum):
    BLOCK_MODE_NORMAL = 0
    BLOCK_MODE_MATRIX = 1
    BLOCK_MODE_VECTOR = 2
    BLOCK_MODE_SMALL_CHANNEL = 3
    BLOCK_MODE_DEPTHWISE = 4


class DeqScale(enum.IntEnum):
    """A mode that starts with V has a scale for each of the 16 columns."""

    DEQ_NONE = 0
    DEQ = 1
    VDEQ = 2
    DEQ8 = 3
    VDEQ8 = 4
    DEQ16 = 5
    VDEQ16 = 6


class pad_t(enum.IntEnum):
    PAD_NONE = 0
    PAD_MODE1 = 1
    PAD_MODE2 = 2
    PAD_MODE3 = 3
    PAD_MODE4 = 4
    PAD_MODE5 = 5
    PAD_MODE6 = 6
    PAD_MODE7 = 7
    PAD_MODE8 = 8


@stateful
class DataCopyEnhancedParams(Descriptor):
    """`sid_store_mode_in` gives a row of bytes the first half of a block (0) or the second (1); 2 packs.

    `deq_tensor_addr`, which PyAsc lacks, is the byte of UB at which a V mode's scales start.
    """

    block_mode: BlockMode = BlockMode.BLOCK_MODE_NORMAL
    deq_scale: DeqScale = DeqScale.DEQ_NONE
    deq_value_in: Integer = bits(uint64)
    sid_store_mode_in: Integer = bits(uint8, high=2)
    is_relu_in: Integer = bits(uint8)
    pad_mode_in: pad_t = pad_t.PAD_NONE
    pad_value_in: Integer = bits(uint64)
    deq_tensor_addr: Integer = bits(uint64)


_ROWS = {BlockMode.BLOCK_MODE_MATRIX: SIDE, BlockMode.BLOCK_MODE_VECTOR: 1}
"""The rows of 16 elements that a unit of `block_len` has."""
_CONVERSIONS: dict[DeqScale, list[tuple[DType, DType]]] = {
    DeqScale.DEQ_NONE: [
        (float32, float16),
        *((each, each) for each in (float16, int16, uint16, float32, int32, uint32)),
    ],
    DeqScale.DEQ: [(int32, float16), (float16, float16)],
    DeqScale.VDEQ: [(int32, float16)],
    **{mode: [(int32, int8), (int32, uint8)] for mode in (DeqScale.DEQ8, DeqScale.VDEQ8)},
    **{mode: [(int32, float16), (int32, int16)] for mode in (DeqScale.DEQ16, DeqScale.VDEQ16)},
}


def enhanced(
    dst: Tensor, src: Tensor, intri_params: DataCopyParams, enhanced_params: DataCopyEnhancedParams
) -> None:
    """From L0C to UB on dav-2002, in units that the block mode gives. Elsewhere it is the plain copy."""
    if (src.where, this_core().chip.arch) != ("L0C", 2002):
        by_pieces(dst, src, intri_params)
        return
    take_path(dst, src, "L0C UB")
    params, options = intri_params.read(), enhanced_params.read()
    _check_modes(options, src.dtype, dst.dtype)
    rows, size = wide(params.block_len * _ROWS[options.block_mode]), dst.dtype.size
    row, first = wide(SIDE), wide(0)
    if size == 1:
        row = wide(where(options.sid_store_mode_in == 2, row, BLOCK))
        first = wide(where(options.sid_store_mode_in == 1, wide(SIDE), 0))
    pitch = (round_up(rows * row * size, BLOCK) + params.dst_stride * BLOCK) // size
    x = load(src.access("src", [(rows + params.src_stride * SIDE) * SIDE, SIDE, 1]))
    target = dst.access("dst", [pitch, row, 1], at=first)
    store(extents([params.block_count, rows, SIDE]), (target, _converted(x, dst.dtype, options)))


def _check_modes(options: DataCopyEnhancedParams, source: DType, target: DType) -> None:
    if check_argument("block_mode", options.block_mode, BlockMode) not in _ROWS:
        raise Refusal("param-range", "from L0C, `block_mode` must be BLOCK_MODE_MATRIX or BLOCK_MODE_VECTOR.")
    if check_argument("pad_mode_in", options.pad_mode_in, pad_t) is not pad_t.PAD_NONE:
        raise Refusal("param-range", "`pad_mode_in` is reserved, and must be PAD_NONE.")
    mode = check_argument("deq_scale", options.deq_scale, DeqScale)
    if (source, target) not in _CONVERSIONS[mode]:
        listing = ", ".join(f"{one} into {other}" for one, other in _CONVERSIONS[mode])
        raise CompileError(f"{mode.name} turns {listing}; not {source} into {target}.")


def _scale_word(options: DataCopyEnhancedParams, dtype: DType, byte: int = 0) -> Expr:
    """The part of each lane's scale word that starts at a byte."""
    if not options.deq_scale.name.startswith("V"):
        return let(cast(wide(options.deq_value_in) >> 8 * byte, dtype))
    table = LocalTensor(dtype, TPosition.VECCALC, 0).moved(options.deq_tensor_addr)
    strides = [0, 0, 1] if options.deq_scale is DeqScale.VDEQ else [2 * SIDE, 0, 2]
    return load(table.access("the scales", strides, at=byte))


def _converted(x: Expr, dtype: DType, options: DataCopyEnhancedParams) -> Expr:
    mode, relu = options.deq_scale, wide(options.is_relu_in) != 0
    if mode in (DeqScale.DEQ8, DeqScale.DEQ16):
        relu |= _scale_word(options, uint32, 4) & _RELU != 0

    def rectified(y: Expr) -> Expr:
        return where(relu & (y < 0), 0, y)

    if mode is DeqScale.DEQ_NONE:
        return cast(rectified(x), dtype)
    if mode in (DeqScale.DEQ, DeqScale.VDEQ):
        scale = cast(bitcast(_scale_word(options, uint16), float16), float32)
        return cast(quantisation.to_half(rectified(cast(x, float32) * scale)), dtype)
    high = _scale_word(options, uint32, 4)
    if dtype is int16:
        return cast(rectified(quantisation.narrowed_first(x, high | _SHIFTS_FIRST)), dtype)
    narrowed = cast(quantisation.narrowed_first(x, high), float32)
    y = rectified(narrowed * bitcast(_scale_word(options, uint32), float32))
    return cast(quantisation.to_half(y) if dtype is float16 else quantisation.to_byte(y, high), dtype)
