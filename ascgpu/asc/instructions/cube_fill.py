"""Filling the cube's input memories with one value."""

from __future__ import annotations

from ...chips import BLOCK, FRACTAL
from ...dtypes import float16, int16, uint16
from ...ir.builder import current, let, stateful
from ..core import this_core
from ..define import Refusal, instruction, runs_on, supported, wide, within
from ..descriptors import Descriptor, bits
from ..signatures import Integer, Number, check_argument
from ..tensors import LocalTensor
from .transfer import Axis, bits_of, fill
from .types import B16_B32


@stateful
class InitConstValueParams(Descriptor):
    """`block_num` and `dst_gap` count 32 bytes in L1 and 512 in L0. On dav-2002 a repeat is 512 bytes."""

    repeat_times: Integer = bits(uint16, high=32767)
    block_num: Integer = bits(uint16, high=32767)
    dst_gap: Integer = bits(uint16, high=32767)
    init_value: Number = 0


@instruction(None)
def init_const_value(dst: LocalTensor, init_const_value_params: InitConstValueParams) -> None:
    """Fill pieces of L1, or before dav-3510 of L0A or L0B."""
    arch = this_core().chip.arch
    memories = ("L1",) if arch == 3510 else ("L1", "L0A", "L0B")
    if dst.where not in memories:
        raise Refusal("wrong-position", f"`dst` is in {dst.where}, and must be in {' or '.join(memories)}.")
    runs_on("cube")
    current().pipe = "MTE2" if dst.where == "L1" else "MTE1"
    supported(dst.dtype, {2002: (int16, uint16, float16), 2201: B16_B32, 3510: B16_B32})
    params, size = init_const_value_params.read(), dst.dtype.size
    value = let(bits_of(check_argument("init_value", params.init_value, Number), dst.dtype))
    if arch == 2002:
        within("repeat_times", wide(params.repeat_times), 0, 255)
        fill(dst, value, Axis(params.repeat_times * (FRACTAL // size)))
        return
    unit = (BLOCK if dst.where == "L1" else FRACTAL) // size
    pieces = Axis(params.repeat_times, (params.block_num + params.dst_gap) * unit)
    fill(dst, value, pieces, Axis(params.block_num * unit))
