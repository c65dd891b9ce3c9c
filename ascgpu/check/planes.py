"""The shadow of global memory, as a program sees it.

A region that a kernel may write, or that has unwritten bytes, gets a *plane*: a header, and a code for each
byte. An odd code is an undefined byte. Until its header says that it is marked, a plane is all zeros and is
not touched. A store of undefined bytes is no fault if it is to a workspace, which only a later load shows. So
it stamps all its bytes with its number and leaves a record, and the host judges it after the launch.
"""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..dtypes import DType, bool_, int32, int64, uint8, unsigned
from ..errors import Location
from ..ir.access import ONE, ZERO, Access, Load, Memory, Scope
from ..ir.arithmetic import cast, const, maximum, minimum, where
from ..ir.builder import Cell, current, let, load, reduce, store
from ..ir.control import branch
from ..ir.expr import SLOT, SUBCORE, Expr, Input, Lane, Value
from .findings import bytes_of
from .footprints import active_span

UNWRITTEN = 0xFF
STAMPS = 126
"""A stamp is a code without its lowest bit, from 1 to this. Any more stores than that share them."""
HEADER_BYTES = 64
MARKED, READ = 0, 1
"""Bytes of the header."""
SYSTEM_ROW = 1
"""The directory has three rows: regions' bases, their planes' bases, and where in those their codes start.

Its first entry is a plane that is never marked, for all other regions, and this is the system workspace's.
"""
INPUTS = tuple(Input(name, int64) for name in ("planes", "plane_count", "undefined_stores", "core_words"))
DIRECTORY, ENTRIES, RECORDS, CORE_WORDS = INPUTS
_CODES, _DIRECTORY, _RECORDS = (
    Memory(name, Scope.GLOBAL) for name in ("codes", "planes", "undefined_stores")
)


class Field(enum.IntEnum):
    """A core's records are a word for each stamp, set if it has loaded one, and then these for each store."""

    PLANE = 0
    START = enum.auto()
    BLOCK = enum.auto()
    ARGUMENT = enum.auto()
    LOW = enum.auto()
    HIGH = enum.auto()
    TRAIL = enum.auto()


RECORD_WORDS = Field.TRAIL + 4


def core_words(stores: int) -> int:
    return 1 + STAMPS + stores * RECORD_WORDS


def stamp_of(number: int) -> int:
    return 1 + number % STAMPS


def in_any_lane(shape: Sequence[Expr], flag: Expr, access: Access | None = None) -> Expr:
    flag = flag if access is None or access.mask is None else flag & access.mask
    return reduce("any", shape, flag) if shape else let(flag, "undefined")


def _span(shape: Sequence[Expr], flag: Expr, access: Access) -> tuple[Expr, Expr]:
    """The bytes from the first to the last active lane in which a flag holds."""
    if not shape:
        return access.offset, access.offset + access.dtype.size
    return active_span(access, shape, flag if access.mask is None else flag & access.mask)


def _argument(access: Access) -> Expr:
    assert access.bounds
    return access.bounds.argument


def _in_each_byte(byte: int, dtype: DType) -> Expr:
    return const(int.from_bytes(bytes([byte] * dtype.size), "little"), unsigned(dtype.size))


def _lowest_bits(bits: Expr) -> Expr:
    """1 in each byte that is not 0."""
    if bits.dtype.size == 1:
        return cast(bits != 0, uint8)
    for step in (4, 2, 1):
        bits = bits | bits >> step
    return bits & _in_each_byte(1, bits.dtype)


class Trail:
    """Where a core last read undefined bytes, as a hint for its findings."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self._arguments = arguments
        self._places: list[tuple[Location, Memory]] = []
        self._cells = [Cell(name, int64) for name in ("reader", "argument", "low", "high")]

    def forget(self) -> None:
        self._cells[0].set(ZERO)

    def note(self, access: Access, low: Expr, high: Expr) -> None:
        self._places.append((current().location, access.memory))
        reader = const(len(self._places), int64)
        for cell, value in zip(self._cells, (reader, _argument(access), low, high), strict=True):
            cell.set(value)

    def values(self) -> list[Expr]:
        return [cell.get() for cell in self._cells]

    def explain(self, reader: int, argument: int, low: int, high: int) -> str:
        if not reader:
            return ""
        location, memory = self._places[reader - 1]
        place = bytes_of(low, high, memory, argument, self._arguments)
        return f"\nThe core last read undefined data from {place}, at {location}."


class Plane(NamedTuple):
    base: Expr
    start: Expr

    def _flag(self, which: int) -> Access:
        return Access(_CODES, uint8, self.base, const(which, int64))

    def is_marked(self) -> Expr:
        return load(self._flag(MARKED)) != 0

    def set(self, which: int) -> None:
        store((), (self._flag(which), const(1, uint8)))

    def codes(self, access: Access) -> Access:
        word, offset = unsigned(access.dtype.size), let(self.start + access.offset)
        return replace(access, memory=_CODES, dtype=word, base=self.base, offset=offset, bounds=None)

    def shadow(self, access: Access) -> Expr:
        return (Load(self.codes(access)) & _in_each_byte(1, access.dtype)) * 0xFF


class Output(NamedTuple):
    """A store that may put undefined bytes in GM."""

    location: Location
    pipe: str | None
    sources: Sequence[str]
    """The memories that it copies from."""
    whole_blocks: bool


class Planes:
    """Emits what loads from GM, and stores to it, do to its shadow."""

    def __init__(self, bases: Sequence[Expr], system: Expr, block: Expr, subcores: int, trail: Trail) -> None:
        """It looks the planes of these bases up here, once."""
        self.outputs: list[Output] = []
        self.trail, self._block, self._system = trail, block, system if system in set(bases) else None
        self._core = cast(SLOT * subcores + SUBCORE, int64)
        self._known = {base: self._look_up(base) for base in bases}

    def of(self, access: Access) -> Plane:
        return self._known.get(access.base) or self._look_up(access.base)

    def _look_up(self, base: Expr) -> Plane:
        bases = Load(Access(_DIRECTORY, int64, DIRECTORY, strides=(ONE,)))
        entry = cast(reduce("maximum", [ENTRIES], where(bases == base, Lane(0), 0)), int64)
        if self._system is not None:
            entry = where(base == self._system, SYSTEM_ROW, entry)
        words = (Access(_DIRECTORY, int64, DIRECTORY, let((row * ENTRIES + entry) * 8)) for row in (1, 2))
        return Plane(*map(load, words))

    def _word(self, index: Value) -> Access:
        return Access(_RECORDS, int64, RECORDS, let((self._core * CORE_WORDS + index) * int64.size))

    def loading(self, plane: Plane, access: Access, shape: Sequence[Expr]) -> None:
        """Note what a load from a marked plane finds there."""
        plane.set(READ)
        codes = Load(plane.codes(access))

        def look_closer() -> None:
            stamp = cast(cast(codes, uint8), int32) >> 1
            fetched = replace(self._word(0), mask=stamp <= STAMPS)
            if shape:
                store(shape, (replace(fetched, strides=(ZERO,) * len(shape), index=stamp), ONE))
            else:
                store((), (self._word(cast(where(stamp <= STAMPS, stamp, 0), int64)), ONE))
            self._follow(access, shape, codes & _in_each_byte(1, access.dtype) != 0)

        branch(in_any_lane(shape, codes != 0), look_closer, rare=True)

    def updating(self, access: Access, shape: Sequence[Expr], fault: Callable[..., None]) -> None:
        """Call `fault` with the range and the argument, if an atomic step reads bytes that are unwritten."""
        plane = self.of(access)

        def look() -> None:
            plane.set(READ)
            unwritten = _lowest_bits(~Load(plane.codes(access))) != _in_each_byte(1, access.dtype)
            branch(
                in_any_lane(shape, unwritten, access),
                lambda: fault(*_span(shape, unwritten, access), _argument(access)),
                rare=True,
            )

        branch(plane.is_marked(), look)

    def _follow(self, access: Access, shape: Sequence[Expr], undefined: Expr) -> None:
        low, high = _span(shape, undefined, access)
        branch(low < high, lambda: self.trail.note(access, low, high))

    def storing(self, access: Access, shape: Sequence[Expr], bits: Expr, output: Output, adds: bool) -> None:
        """`bits` is the shadow of what is stored. If it `adds`, undefined bytes there stay so."""
        plane, number = self.of(access), len(self.outputs)
        codes, undefined = plane.codes(access), cast(bits, bool_)
        self.outputs.append(output)

        def stamp() -> None:
            value = _lowest_bits(bits) | _in_each_byte(2 * stamp_of(number), access.dtype)
            store(shape, (codes.masked(undefined if adds else None), value))
            plane.set(MARKED)
            self._record(number, plane, _argument(access), *_span(shape, undefined, access))

        def clear() -> None:
            if not adds:
                branch(plane.is_marked(), lambda: store(shape, (codes, const(0, codes.dtype))))

        branch(in_any_lane(shape, undefined, access) & (plane.start != 0), stamp, clear, rare=True)

    def _record(self, number: int, plane: Plane, argument: Expr, low: Expr, high: Expr) -> None:
        first = self._word(core_words(number))
        words = [replace(first, offset=first.offset + int64.size * each) for each in range(RECORD_WORDS)]
        lowest, highest, recorded = words[Field.LOW], words[Field.HIGH], load(words[Field.PLANE])

        def begin() -> None:
            values = (*plane, cast(self._block, int64), argument, low, high, *self.trail.values())
            store((), *zip(words, values, strict=True))

        def extend() -> None:
            store((), (lowest, minimum(load(lowest), low)), (highest, maximum(load(highest), high)))

        branch(recorded == 0, begin, lambda: branch(recorded == plane.base, extend))
