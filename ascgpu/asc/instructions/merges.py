"""Merging up to four sorted lists."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate

from ...check.require import require
from ...chips import BLOCK
from ...dtypes import DType, int32, uint16
from ...errors import CompileError
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import all_of, any_of, cast, const, where
from ...ir.builder import let, reduce, stateful
from ...ir.control import branch, choose
from ...ir.expr import Expr, Lane
from ..core import CoreState
from ..define import fit, in_memory, instruction, same_dtype, supported, wide, within
from ..descriptors import Descriptor, bits
from ..signatures import Integer, check_argument
from ..tensors import LocalTensor
from .sorting_network import WORD, Record, Sorter
from .types import HALF_FLOAT

_NAMES = ("src1", "src2", "src3", "src4")
_LONGEST = 4095


@stateful
class MrgSortSrcList(Descriptor):
    """Two to four lists of records, each by falling score. Their dtype may be given before them."""

    src1: LocalTensor | None
    src2: LocalTensor | None
    src3: LocalTensor | None
    src4: LocalTensor | None

    def __init__(
        self, *lists: DType | LocalTensor | None, dtype: DType | None = None, **named: LocalTensor
    ) -> None:
        if lists and isinstance(lists[0], DType):
            dtype, lists = lists[0], lists[1:]
        if len(lists) > len(_NAMES) or named.keys() - _NAMES[len(lists) :]:
            raise CompileError("MrgSortSrcList takes a dtype and then src1 to src4, each at most once.")
        given = dict(zip(_NAMES, lists, strict=False)) | named
        for name in _NAMES:
            tensor = check_argument(name, given.get(name), LocalTensor | None)
            if tensor is not None and dtype not in (None, tensor.dtype):
                raise CompileError(f"`{name}` is {tensor.dtype}, but `dtype` is {dtype}.")
            setattr(self, name, tensor and tensor[0:])


@stateful
class MrgSort4Info(Descriptor):
    """Lengths count records. `valid_bit` has a bit for each list, and a repeat moves on by all four."""

    element_lengths: Sequence[Integer] = (0, 0, 0, 0)
    if_exhausted_suspension: Integer = False
    """Whether to stop as soon as one list runs out."""
    valid_bit: Integer = bits(uint16, 15)
    repeat_times: Integer = bits(uint16, 1, high=255)


@stateful
class _Taken(CoreState):
    counts: tuple[Expr, ...] = (const(0, uint16),) * len(_NAMES)


@instruction("S")
def get_mrg_sort_result() -> tuple[Expr, ...]:
    """How many records the latest merge took from each of its four lists."""
    return _Taken.of_core().counts


def _lengths(params: MrgSort4Info, lists: dict[str, LocalTensor]) -> list[Expr]:
    """Those of all four lists, and 0 for one that is not valid."""
    given = check_argument("element_lengths", params.element_lengths, Sequence[Integer])
    if len(given) != len(_NAMES):
        raise CompileError(f"A merge takes four lengths, not {len(given)}.")
    valid_bit, lengths = wide(params.valid_bit), []
    require(
        any_of(*(valid_bit == each for each in (3, 7, 15))),
        "param-range",
        lambda found: f"`valid_bit` is {found}, and must be 3, 7 or 15.",
        valid_bit,
    )
    for number, name in enumerate(_NAMES):
        valid, label = (valid_bit >> number) & 1 != 0, f"element_lengths[{number}]"
        length = fit(label, where(valid, wide(given[number]), 0), uint16)
        within(label, length, 0, _LONGEST)
        require(
            (length == 0) | (name in lists), "param-range", f"`{name}` is to be merged, but is not given."
        )
        lengths.append(length if name in lists else ZERO)
    return lengths


def merge(record: Record, dst: LocalTensor, src: MrgSortSrcList, params: MrgSort4Info) -> tuple[Expr, ...]:
    """Gives how many records came from each list."""
    named = ((name, getattr(src, name)) for name in _NAMES)
    lists = {name: tensor for name, tensor in named if tensor is not None and tensor.memory is not None}
    in_memory("UB", dst=dst, **lists)
    supported(same_dtype(dst=dst, **lists), HALF_FLOAT)
    params = params.read()
    stops = wide(check_argument("if_exhausted_suspension", params.if_exhausted_suspension, Integer)) != 0
    lengths = _lengths(params, lists)
    *firsts, total = map(wide, accumulate(lengths, initial=ZERO))
    can_repeat = all_of(
        len(lists) == len(_NAMES),
        ~stops,
        *(length == lengths[0] for length in lengths),
        *(
            tensor.start == next(iter(lists.values())).start + first * record.size
            for tensor, first in zip(lists.values(), firsts, strict=False)
        ),
    )
    repeats = wide(params.repeat_times)
    message = "A merge can only repeat over four valid lists of one length, end to end, with no suspension."
    require((repeats <= 1) | can_repeat, "param-range", message)

    def run() -> None:
        sorter = Sorter(record, where(can_repeat, repeats, ONE), total)
        for name, first, length in zip(_NAMES, firsts, lengths, strict=True):
            if name in lists:
                sorter.take(lists[name], name, first, length, record.size)
        sorter.merge(lengths)
        taken = choose(stops, lambda: _until_one_runs_out(sorter, firsts, lengths), lambda: lengths)
        sorter.write(dst, wide(sum(taken, ZERO)), BLOCK if record.size == WORD else record.size)
        _Taken.of_core().counts = tuple(let(cast(each, uint16), "taken") for each in taken)

    _Taken.of_core().counts = (const(0, uint16),) * len(_NAMES)
    branch((repeats > 0) & (total > 0), run)
    return _Taken.of_core().counts


def _until_one_runs_out(sorter: Sorter, firsts: Sequence[Expr], lengths: Sequence[Expr]) -> list[Expr]:
    """How many records come from each list. One that is empty from the start stops nothing."""
    place, spans = (
        sorter.places([1]),
        [(cast(a, int32), cast(a + n, int32)) for a, n in zip(firsts, lengths, strict=True)],
    )
    is_last = any_of(*(place + 1 == end for _, end in spans))
    written = reduce("minimum", [sorter.length], where(is_last, Lane(0) + 1, int32.limits[1]))
    return [
        wide(reduce("maximum", [written], where((place >= first) & (place < end), place - first + 1, 0)))
        for first, end in spans
    ]
