"""`trans_data_to_5hd`, which transposes 16 blocks that may lie anywhere in UB into 16 others."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from ...check.require import require
from ...chips import BLOCK
from ...dtypes import DType, bfloat16, int64, uint8, uint16, uint64, unsigned
from ...errors import CompileError
from ...ir.access import ONE, ZERO, Access
from ...ir.arithmetic import all_of, cast, minimum, where
from ...ir.builder import let, load, stateful, store
from ...ir.control import branch, count
from ...ir.expr import Expr, Lane, Value, same
from ...ir.overlap import may_interfere
from ..core import this_core
from ..define import forms, in_memory, runs_on, same_dtype, supported, wide
from ..descriptors import Descriptor, bits
from ..enums import TPosition
from ..signatures import Integer
from ..tensors import LocalTensor, scratch
from .placement import are_distinct, in_order
from .trees import unchecked
from .types import COMMON

_ENTRIES = 16
_OLDER = tuple(each for each in COMMON if each is not bfloat16)
TRANSPOSABLE = {2002: _OLDER, 2201: _OLDER, 3510: COMMON}


@stateful
class TransDataTo5HDParams(Descriptor):
    """The halves are those of a block of 8-bit elements. The strides are in blocks.

    A single repeat starts one stride on from the lists' addresses; the first of several starts at them.
    """

    dst_high_half: Integer = bits(uint8)
    src_high_half: Integer = bits(uint8)
    repeat_times: Integer = bits(uint8, 1)
    dst_rep_stride: Integer = bits(uint16)
    src_rep_stride: Integer = bits(uint16)


class _List(NamedTuple):
    name: str
    within: LocalTensor
    """What holds all the blocks. It starts at address 0."""
    addresses: Sequence[Expr]
    room: Expr | None = None
    """If they are in different tensors, the fewest bytes from an address to its tensor's end."""


def _table() -> LocalTensor:
    return scratch(int64, "entries", 2 * _ENTRIES * int64.size)


def _of_addresses(name: str, addresses: Sequence[Value], room: Expr | None = None) -> _List:
    if len(addresses) != _ENTRIES:
        raise CompileError(f"`{name}` must have {_ENTRIES} entries, not {len(addresses)}.")
    return _List(name, LocalTensor(uint8, TPosition.VECCALC, 0), [wide(each) for each in addresses], room)


def _of_tensors(name: str, tensors: Sequence[LocalTensor]) -> _List:
    blocks = _of_addresses(name, [each.start for each in tensors])
    first = tensors[0]
    if all(same(each.low, first.low) and same(each.end, first.end) for each in tensors):
        return blocks._replace(within=first.moved(-first.start))
    return blocks._replace(room=wide(reduce(minimum, (each.end - each.start for each in tensors))))


class _Side:
    """A list as the lanes (half, row of the result, column) meet it. Only b32 has two halves."""

    def __init__(
        self, blocks: _List, unit: DType, entry_strides: Sequence[int], high_half: Value, stride: Value
    ):
        """`entry_strides` says how each axis moves through the list. One of the last two stays in a block."""
        self.blocks, self.unit, self.entry_strides = blocks, unit, entry_strides
        self.along = 1 if entry_strides[1] == 0 else 2
        self.skip = where(wide(high_half) != 0, wide(BLOCK // 2), 0) if unit.size == 1 else ZERO
        self.step = wide(stride * BLOCK)
        first = blocks.addresses[0]
        self.pitches = [wide(blocks.addresses[each] - first) for each in entry_strides]

    def check(self, last_repeat: Expr, runs: Expr) -> None:
        name, _, addresses, room = self.blocks
        aligned = reduce(operator.or_, addresses) & (BLOCK - 1) == 0
        require(
            aligned | ~runs, "misaligned-address", f"An entry of `{name}` is no multiple of {BLOCK} bytes."
        )
        if room is not None:
            require(
                (last_repeat * self.step + BLOCK <= room) | ~runs,
                "local-out-of-bounds",
                lambda needed, left: f"Each entry of `{name}` needs {needed} bytes, but one has {left}.",
                *(last_repeat * self.step + BLOCK, room),
            )

    def is_even(self) -> Expr:
        """Whether the addresses follow the pitches."""
        addresses = self.blocks.addresses
        steps = sorted(zip(self.entry_strides, self.pitches, strict=True), key=lambda pair: -pair[0])

        def follows(entry: int) -> Expr:
            stride, pitch = next(each for each in steps if each[0] <= entry)
            return addresses[entry] - addresses[entry - stride] == pitch

        return all_of(*map(follows, range(1, _ENTRIES)))

    def strided(self, repeat: Expr) -> Access:
        strides: list[Value] = [each // self.unit.size for each in (self.step, *self.pitches)]
        strides[1 + self.along] = 1
        at = self.blocks.addresses[0] + repeat * self.step + self.skip
        return self.blocks.within.access(self.blocks.name, strides, dtype=self.unit, at=at)

    def tabulate(self, table: LocalTensor) -> None:
        for entry, address in enumerate(self.blocks.addresses):
            store((), (unchecked(table, (), entry), address // self.unit.size))

    def indexed(self, table: LocalTensor, repeat: Expr) -> Access:
        index = load(unchecked(table, self.entry_strides)) + cast(Lane(self.along), int64)
        at = repeat * self.step + self.skip
        return self.blocks.within.access(self.blocks.name, [0] * 3, dtype=self.unit, at=at, index=index)


def _transpose(dst_list: _List, src_list: _List, params: TransDataTo5HDParams, dtype: DType) -> None:
    supported(dtype, TRANSPOSABLE)
    params, unit, in_halves = params.read(), unsigned(dtype.size), dtype.size == 4
    shape = (2, 8, 8) if in_halves else (1, _ENTRIES, _ENTRIES)
    dst = _Side(
        dst_list, unit, (1, 2, 0) if in_halves else (0, 1, 0), params.dst_high_half, params.dst_rep_stride
    )
    src = _Side(
        src_list, unit, (8, 0, 1) if in_halves else (0, 0, 1), params.src_high_half, params.src_rep_stride
    )
    repeats = wide(params.repeat_times)
    start = wide(repeats == 1)
    for side in (dst, src):
        side.check(start + repeats - 1, repeats > 0)
    blocks = list(zip(shape[:2], dst.pitches[:2], strict=True))

    def evenly() -> None:
        extents = [wide(each) for each in (repeats, *shape)]
        apart = are_distinct((repeats, dst.step), *blocks)
        in_order(
            repeats,
            apart & ~may_interfere(dst.strided(start), src.strided(start), extents),
            lambda first, many: store(
                [many, *shape], (dst.strided(start + first), load(src.strided(start + first)))
            ),
        )

    def by_table() -> None:
        to, at = _table(), _table()[_ENTRIES:]
        dst.tabulate(to)
        src.tabulate(at)
        count(
            start,
            start + repeats,
            ONE,
            lambda repeat, _: store(shape, (dst.indexed(to, repeat), load(src.indexed(at, repeat)))),
            "repeat",
        )

    branch(let(~all_of(dst.is_even(), src.is_even(), are_distinct(*blocks))), by_table, evenly, rare=True)


def _by_tensors(
    dst_list: Sequence[LocalTensor], src_list: Sequence[LocalTensor], params: TransDataTo5HDParams
) -> None:
    """Element j of source block i becomes element i of destination block j.

    For b32 that is of blocks 2j and 2j + 1, and for b8 it is within the halves that `params` picks.
    """
    lists = {"dst_list": dst_list, "src_list": src_list}
    named = {
        f"{name}[{entry}]": each for name, tensors in lists.items() for entry, each in enumerate(tensors)
    }
    in_memory("UB", **named)
    dst, src = (_of_tensors(name, tensors) for name, tensors in lists.items())
    _transpose(dst, src, params, same_dtype(**named))


def _addressed_type() -> DType:
    """An address has no type, but the tensors that the kernel has taken addresses of do."""
    sizes = this_core().addressed_sizes
    if len(sizes) != 1:
        raise CompileError("trans_data_to_5hd cannot tell what these are the addresses of; pass `dtype`.")
    return unsigned(*sizes)


def _by_addresses(
    dst_list: Sequence[Integer],
    src_list: Sequence[Integer],
    params: TransDataTo5HDParams,
    *,
    dtype: DType | None = None,
) -> None:
    """Addresses come from `get_phy_addr`. `dtype` is needed if that was asked of types of several sizes."""
    runs_on("vector")
    _transpose(
        _of_addresses("dst_list", dst_list),
        _of_addresses("src_list", src_list),
        params,
        dtype or _addressed_type(),
    )


def _by_stored_addresses(
    dst: LocalTensor, src: LocalTensor, params: TransDataTo5HDParams, *, dtype: DType | None = None
) -> None:
    """Or each list is the first 16 elements of a uint64 tensor."""
    in_memory("UB", dst=dst, src=src)
    supported(same_dtype(dst=dst, src=src), (uint64,))

    def stored(name: str, tensor: LocalTensor) -> _List:
        copy = _table()
        store([_ENTRIES], (unchecked(copy, [1]), load(tensor.access(name, [1], dtype=int64))))
        return _of_addresses(name, [load(unchecked(copy, (), entry)) for entry in range(_ENTRIES)])

    _transpose(stored("dst", dst), stored("src", src), params, dtype or _addressed_type())


trans_data_to_5hd = forms("trans_data_to_5hd", "V", _by_tensors, _by_addresses, _by_stored_addresses)
