"""GELU in registers, on dav-3510.

With memory-vector instructions each of the formula's seven steps would make a round trip through UB. A vector
function loads 64 elements once, keeps every intermediate value in a register, and stores them once.

The tanh form, 0.5x(1 + tanh(u)) with u = sqrt(2/pi)(x + 0.044715x^3), equals x / (1 + exp(-2u)). That needs
no tanh, and is right at both ends: an exponential that overflows gives -0, and one that vanishes gives x.
"""

import math

import ml_dtypes
import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.asc import reg
from ascgpu.testing import assert_close

LINEAR = -2 * math.sqrt(2 / math.pi)
CUBIC = 0.044715 * LINEAR
CORES = 64
TILE_BYTES = 16 * 1024
LANES = 64
"""float32s in a register."""
EVEN_SLOTS = reg.CastTrait(
    reg.RegLayout.ZERO, reg.SatMode.NO_SAT, reg.MaskMergeMode.ZEROING, asc.RoundMode.CAST_RINT
)
"""UNPACK loads put a 16-bit element in the low half of a 32-bit lane, and PACK stores find it there."""


@asc.reg.vf
def load_as_float(value, src, mask):
    if src.dtype is asc.float32:
        reg.load_align(value, src)
    else:
        narrow = reg.RegTensor(src.dtype)
        reg.load_align(narrow, src, dist=reg.LoadDist.DIST_UNPACK_B16)
        reg.cast(value, narrow, mask, trait=EVEN_SLOTS)


@asc.reg.vf
def store_from_float(dst, value, mask):
    if dst.dtype is asc.float32:
        reg.store_align(dst, value, mask)
    else:
        narrow = reg.RegTensor(dst.dtype)
        reg.cast(narrow, value, mask, trait=EVEN_SLOTS)
        reg.store_align(dst, narrow, mask, dist=reg.StoreDist.DIST_PACK_B32)


@asc.reg.vf
def gelu_tile(dst, src, count: int):
    x, t = reg.RegTensor(asc.float32), reg.RegTensor(asc.float32)
    for turn in range(asc.ceildiv(count, LANES)):
        mask, count = reg.update_mask(asc.float32, count)
        load_as_float(x, src[turn * LANES :], mask)
        reg.mul(t, x, x, mask)
        reg.muls(t, t, CUBIC, mask)
        reg.adds(t, t, LINEAR, mask)
        reg.mul(t, t, x, mask)
        reg.exp(t, t, mask)
        reg.adds(t, t, 1.0, mask)
        reg.div(t, x, t, mask)
        store_from_float(dst[turn * LANES :], t, mask)


@asc.jit
def gelu(x: asc.GlobalAddress, y: asc.GlobalAddress, length: int):
    """Each core takes a run of tiles. Two buffers a queue let the copies overlap the arithmetic."""
    pipe, inputs, outputs = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 2), asc.TQue(asc.TPosition.VECOUT, 2)
    pipe.init_buffer(inputs, 2, TILE_BYTES)
    pipe.init_buffer(outputs, 2, TILE_BYTES)
    tile = TILE_BYTES // x.dtype.sizeof()
    share = asc.ceildiv(asc.ceildiv(length, asc.get_block_num()), LANES) * LANES
    first = asc.get_block_idx() * share
    last = min(first + share, length)
    for offset in range(first, last, tile):
        count = min(tile, last - offset)
        piece = asc.DataCopyExtParams(1, count * x.dtype.sizeof(), 0, 0, 0)
        src = inputs.alloc_tensor(x.dtype)
        asc.data_copy_pad(
            src, asc.GlobalTensor(x + offset), piece, asc.DataCopyPadExtParams(x.dtype, False, 0, 0, 0)
        )
        inputs.enque(src)

        src, dst = inputs.deque(x.dtype), outputs.alloc_tensor(y.dtype)
        gelu_tile(dst, src, count)
        inputs.free_tensor(src)
        outputs.enque(dst)

        dst = outputs.deque(y.dtype)
        asc.data_copy_pad(asc.GlobalTensor(y + offset), dst, piece)
        outputs.free_tensor(dst)


def launch(x, y, length):
    """y = gelu(x) over `length` elements. Each is an array or an `asc.GlobalAddress`."""
    gelu[CORES](x, y, length)


def with_numpy(x):
    wide = x.astype(np.float32, copy=False)
    with np.errstate(over="ignore"):
        return (wide / (1 + np.exp((wide * wide * CUBIC + LINEAR) * wide))).astype(x.dtype, copy=False)


def main():
    values = np.random.default_rng(0).standard_normal(100_003) * 4
    for dtype in (np.float32, np.float16, ml_dtypes.bfloat16):
        x = values.astype(dtype)
        y, exact = np.zeros_like(x), x.astype(np.float64)
        with ascgpu.configure(chip="dav-3510"):
            launch(x, y, x.size)
        expected = 0.5 * exact * (1 + np.tanh(math.sqrt(2 / math.pi) * (exact + 0.044715 * exact**3)))
        assert_close(y, expected.astype(dtype))
        assert_close(y, with_numpy(x))
        print(f"dav-3510: gelu of {x.size} {x.dtype}: ok")


if __name__ == "__main__":
    raise SystemExit(main())
