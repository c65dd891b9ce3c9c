"""Reductions of all the elements to one, and the registers that keep their results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ...check.require import require
from ...chips import VECTOR
from ...dtypes import DType, int16, int32, int64, uint16, uint32, uint64, unsigned
from ...errors import CompileError
from ...ir.access import ONE, ZERO
from ...ir.arithmetic import all_ones, bitcast, cast, const, maximum, minimum, where
from ...ir.builder import current, let, load, reduce, stateful, store
from ...ir.control import branch, choose, count
from ...ir.expr import Expr, Lane, Value
from ...ir.keys import key_of, number_of
from ..core import CoreState, this_core
from ..define import checked_count, fit, forms, in_memory, instruction, same_dtype, supported, within
from ..signatures import Flag, Integer
from ..tensors import SCRATCH_BYTES, LocalTensor, scratch
from .reduced_repeats import Repeats
from .repeats import Mask, VectorMask
from .trees import MAX, MIN, SATURATING_SUM, Fold, fold_rows, require_room, rows_of, unchecked
from .types import HALF_FLOAT, Types, everywhere

EXTREME_TYPES = everywhere(HALF_FLOAT, int16, uint16, int32, uint32)
_SUM_TYPES = everywhere(HALF_FLOAT, int32, uint32)
_SHORT_BYTES = 1024
"""On dav-3510 a count of no more than this is summed down its columns first."""


@stateful
class _Results(CoreState):
    """The bits of the latest results."""

    total: Expr = const(0, uint32)
    extreme: Expr = const(0, uint32)
    place: Expr = const(0, uint32)


def _bits(value: Expr) -> Expr:
    return let(cast(bitcast(value, unsigned(value.dtype.size)), uint32), "bits")


def _read(bits: Expr, dtype: DType, absent_on: int) -> Expr:
    chip = this_core().chip
    require(chip.arch != absent_on, "param-range", f"{chip} does not keep this result.")
    if dtype not in HALF_FLOAT:
        raise CompileError(f"`dtype` must be float16 or float32, not {dtype}.")
    return bitcast(cast(bits, unsigned(dtype.size)), dtype)


@instruction("S")
def get_reduce_repeat_sum_spr(dtype: DType) -> Expr:
    """The result of the latest `reduce_sum` by count. Older manuals call it GetAccVal."""
    return _read(_Results.of_core().total, dtype, absent_on=2002)


@instruction("S")
def get_reduce_repeat_max_min_spr(dtype: DType) -> tuple[Expr, Expr]:
    """The extreme over all repeats of the latest max or min, and its index in the bits of a `dtype`."""
    results = _Results.of_core()
    return _read(results.extreme, dtype, absent_on=3510), _read(results.place, dtype, absent_on=3510)


def _check(types: Types, counts: bool, dst: LocalTensor, src: LocalTensor, tmp: LocalTensor) -> None:
    in_memory("UB", dst=dst, src=src, shared_tmp_buffer=tmp)
    types = {**types, 3510: (*types[3510], int64, uint64)} if counts else types
    supported(same_dtype(dst=dst, src=src, shared_tmp_buffer=tmp), types)


def _elements(number: Integer) -> Expr:
    elements = checked_count(number)
    VectorMask.of_core().initialise()
    return elements


def _repeats(src: LocalTensor, mask: Mask, repeat_time: Integer, src_rep_stride: Integer) -> Repeats:
    repeats = fit("repeat_time", repeat_time, int32, "repeat-overflow")
    within("repeat_time", repeats, 0, int32.limits[1])
    return Repeats(src, mask, repeats, 1, src_rep_stride)


def _whole_repeats(elements: Expr, dtype: DType) -> Expr:
    """What the manual sizes the temporary buffer by."""
    return maximum(elements // (VECTOR // dtype.size), 1)


def _spoil(tmp: LocalTensor, elements: Expr) -> None:
    """The chip leaves a result for each repeat here, which no kernel may rely on."""
    store([elements], (tmp.access("shared_tmp_buffer", [1]), all_ones(tmp.dtype)))


def _tree_sum(src: LocalTensor, elements: Value) -> Expr:
    return load(unchecked(fold_rows(SATURATING_SUM, rows_of(src, "src", 0), 1, elements), []))


def _sum_in_turn(src: LocalTensor, elements: Expr) -> Expr:
    """A tree within each repeat, and then one repeat after another."""
    per_repeat, builder, total = VECTOR // src.dtype.size, current(), (object(), "total")
    sums = fold_rows(SATURATING_SUM, rows_of(src, "src", 0), 1, elements, group=per_repeat)

    def add(repeat: Expr, _: object) -> None:
        builder.set(total, let(SATURATING_SUM.combine(builder.get(total), load(unchecked(sums, [], repeat)))))

    builder.set(total, load(unchecked(sums, [])))
    count(ONE, (elements + (per_repeat - 1)) // per_repeat, ONE, add, "repeat")
    return let(builder.get(total))


def _sum_by_columns(src: LocalTensor, elements: Expr, pitch: Value) -> Expr:
    """The repeats are added to the first in turn, and then comes its tree."""
    per_repeat, columns = VECTOR // src.dtype.size, scratch(src.dtype)
    row = unchecked(columns, [1])

    def add(repeat: Expr, _: object) -> None:
        more = load(src.access("src", [1], at=repeat * pitch * src.dtype.size))
        left = minimum(elements - repeat * per_repeat, per_repeat)
        store([left], (row, SATURATING_SUM.combine(load(row), more)))

    require_room(elements <= SCRATCH_BYTES)
    store([per_repeat], (row, const(0, src.dtype)))
    count(ZERO, (elements + (per_repeat - 1)) // per_repeat, ONE, add, "repeat")
    return _tree_sum(columns, per_repeat)


def _goes_by_columns(elements: Expr, dtype: DType) -> Expr:
    nbytes = elements * dtype.size
    return (((nbytes > VECTOR) & (nbytes <= _SHORT_BYTES)) | (dtype.size == 8)) & (
        this_core().chip.arch == 3510
    )


def _sum_count(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    count: Integer,
    cal_index: Flag = False,
) -> None:
    """Sum elements into `dst[0]`, in the chip's order. A sum has no index, so `cal_index` changes nothing."""
    _check(_SUM_TYPES, True, dst, src, shared_tmp_buffer)
    elements = _elements(count)

    def by_trees() -> Expr:
        if this_core().chip.arch == 2201:
            return _sum_in_turn(src, elements)
        total = _tree_sum(src, elements)
        _spoil(shared_tmp_buffer, _whole_repeats(elements, src.dtype))
        return total

    def run() -> None:
        by_columns = partial(_sum_by_columns, src, elements, VECTOR // src.dtype.size)
        total = choose(_goes_by_columns(elements, src.dtype), by_columns, by_trees)
        store((), (dst.access("dst", align=1), total))
        _Results.of_core().total = _bits(total)

    branch(elements > 0, run)


def _sum_repeats(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    mask: Mask,
    repeat_time: Integer,
    src_rep_stride: Integer,
    cal_index: Flag = False,
) -> None:
    _check(_SUM_TYPES, False, dst, src, shared_tmp_buffer)
    repeats = _repeats(src, mask, repeat_time, src_rep_stride)

    def by_trees() -> Expr:
        sums, copy = repeats.fold(SATURATING_SUM), scratch(src.dtype)
        store([repeats.count], (unchecked(copy, [1]), load(unchecked(sums, [1]))))
        _spoil(shared_tmp_buffer, repeats.count)
        return _tree_sum(copy, repeats.count)

    def run() -> None:
        by_columns = partial(_sum_by_columns, src, repeats.end, repeats.pitch)
        total = choose(repeats.counted & _goes_by_columns(repeats.end, src.dtype), by_columns, by_trees)
        store((), (dst.access("dst", align=1), total))

    branch(repeats.count > 0, run)


def _find(
    fold: Fold, shape: Sequence[Value], values: Expr, places: Expr, active: Value = True
) -> tuple[Expr, Expr]:
    """The extreme, and its first place, which costs nothing unless it is used."""
    keys = cast(key_of(values, fold.direction), int64 if values.dtype.size == 8 else int32)
    key = reduce(
        "maximum" if fold is MAX else "minimum", shape, where(active, keys, fold.identity(keys.dtype))
    )
    place = reduce("minimum", shape, where((keys == key) & active, places, int32.limits[1]))
    value = let(number_of(key, values.dtype), "extreme")
    results = _Results.of_core()
    results.extreme, results.place = _bits(value), _bits(place)
    return value, place


def find_extreme(fold: Fold, repeats: Repeats) -> tuple[Expr, Expr]:
    """Over all the repeats. Places count elements from the start of the source."""
    start = Lane(0) * cast(repeats.pitch, int32)

    def plainly() -> tuple[Expr, Expr]:
        values = rows_of(repeats.src, "src", repeats.pitch)(0, 1)
        return _find(fold, [repeats.count, repeats.leading], values, start + Lane(1))

    def masked() -> tuple[Expr, Expr]:
        shape, values, element, active = repeats.lanes()
        return _find(fold, shape, values, start + element, active)

    found: tuple[Expr, Expr] = choose(repeats.plain, plainly, masked)
    return found


def _extreme(name: str, fold: Fold) -> Callable[..., None]:
    def finish(dst: LocalTensor, tmp: LocalTensor, repeats: Expr, value: Expr, place: Expr | None) -> None:
        size, word = dst.dtype.size, unsigned(dst.dtype.size)
        if this_core().chip.arch != 3510:
            _spoil(tmp, repeats * 2)
        store((), (dst.access("dst", align=size if place is None else 2 * size), value))
        if place is not None:
            index = cast(fit("index", place, word), word)
            store((), (dst.access("dst", dtype=word, at=size, align=1), index))

    def by_count(
        dst: LocalTensor,
        src: LocalTensor,
        shared_tmp_buffer: LocalTensor,
        count: Integer,
        cal_index: Flag = False,
    ) -> None:
        """The extreme goes to `dst[0]`. With `cal_index`, the bits of `dst[1]` are where it first is."""
        _check(EXTREME_TYPES, True, dst, src, shared_tmp_buffer)
        elements = _elements(count)

        def run() -> None:
            value, place = _find(fold, [elements], load(src.access("src", [1])), Lane(0))
            finish(
                dst,
                shared_tmp_buffer,
                _whole_repeats(elements, src.dtype),
                value,
                place if cal_index else None,
            )

        branch(elements > 0, run)

    def by_repeats(
        dst: LocalTensor,
        src: LocalTensor,
        shared_tmp_buffer: LocalTensor,
        mask: Mask,
        repeat_time: Integer,
        src_rep_stride: Integer,
        cal_index: Flag = False,
    ) -> None:
        _check(EXTREME_TYPES, False, dst, src, shared_tmp_buffer)
        repeats = _repeats(src, mask, repeat_time, src_rep_stride)

        def run() -> None:
            value, place = find_extreme(fold, repeats)
            finish(dst, shared_tmp_buffer, repeats.count, value, place if cal_index else None)

        branch(repeats.count > 0, run)

    return forms(name, "V", by_count, by_repeats)


reduce_sum = forms("reduce_sum", "V", _sum_count, _sum_repeats)
reduce_max = _extreme("reduce_max", MAX)
reduce_min = _extreme("reduce_min", MIN)
