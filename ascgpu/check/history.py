"""What a core remembers in order to find races between its pipes. Its size is fixed when it is compiled.

Time counts the core's instructions. Each pipe and each flag has a clock: for every pipe, the time up to which
that pipe's work is known to be done. Each operand in the kernel's text keeps its latest few footprints, and
evenly spaced ones that nothing could have come between count as one.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import Literal

from ..dtypes import int64
from ..ir.access import ONE, ZERO, Access, Load, Memory, Scope
from ..ir.arithmetic import all_of, any_of, cast, const, maximum, minimum, where
from ..ir.builder import current, let, load, reduce, store
from ..ir.control import Junction, branch, loop
from ..ir.expr import SUBCORE, Expr, Lane, Value
from ..ir.procedures import procedure
from .footprints import FAR, Footprint

KEPT = 8
"""Footprints of each operand. A queue has at most this many buffers."""
WIDTH = 8
"""Columns of a clock. The pipes' own clocks are the first rows."""
_VECTOR = 16
EVERY_PIPE, NO_PIPE = WIDTH - 1, -1
_GLANCE = ("latest time", "latest kind", "latest low", "latest high", "older time", "older low", "older high")
"""What rules most operands out at once: their newest footprint, and a bound on the others.

With two buffers, the former is elsewhere and the latter are ordered.
"""
_FIELDS = ("time", "kind", "high", *Footprint._fields)


def _best(how: Literal["minimum", "maximum"], rows: Expr, picked: Expr, value: Expr, none: int) -> Expr:
    """It reads whole vectors, because a loop's last few lanes would cost more than all the rest."""
    counts = picked & (cast(Lane(0), int64) < rows)
    return reduce(how, [(rows + _VECTOR - 1) & -_VECTOR], where(counts, value, none))


class History:
    """A footprint's `kind` is a number below 64, whose low three bits are its pipe."""

    def __init__(self, operands: int, clocks: int, subcores: int, pipes: Collection[int]) -> None:
        self._pipes = pipes
        sizes = {
            **dict.fromkeys(_FIELDS, operands * KEPT),
            "clocks": clocks * WIDTH,
            "passing": WIDTH,
            "released": WIDTH,
            "newest": operands,
            "found": 3,
            **dict.fromkeys(_GLANCE, operands),
            "slack": _VECTOR,
        }
        self._starts, self._words = {}, 0
        for name, size in sizes.items():
            self._starts[name], self._words = self._words, self._words + size + -size % WIDTH
        self._memory = Memory("history", Scope.SLOT, self._words * int64.size, subcores)
        self.clear = procedure(self._clear)
        self.hand_over = procedure(self._hand_over)
        self.visit: Callable[..., Expr] = procedure(self._visit)

    def found(self) -> list[Expr]:
        """After a visit that gave 1: the other operand's number, and where the common bytes start and end."""
        return [Load(self._at("found", index)) for index in range(3)]

    def _at(self, name: str, word: Value, *strides: int) -> Access:
        offset = (cast(word, int64) + self._starts[name]) * int64.size
        steps = tuple(const(each, int64) for each in strides)
        return Access(self._memory, int64, cast(SUBCORE, int64), offset, steps)

    def _clear(self) -> None:
        store([self._words], (self._at(_FIELDS[0], 0, 1), ZERO))

    def _hand_over(self, source: Expr, target: Expr, pipe: Expr, now: Expr) -> None:
        """Raise one clock to another, in which a pipe's work so far counts as done."""
        released, is_done = self._at("released", 0, 1), (cast(Lane(0), int64) == pipe) | (pipe == EVERY_PIPE)
        passing = where(is_done, now, load(self._at("clocks", source * WIDTH, 1)))
        store([WIDTH], (self._at("passing", 0, 1), passing), (released, where(is_done, now, load(released))))
        clocks = self._at("clocks", target * WIDTH, WIDTH, 1)
        raised = maximum(load(clocks), load(self._at("passing", 0, 0, 1)))
        store([where(target == 0, WIDTH * ONE, ONE), WIDTH], (clocks, raised))  # S issues every pipe's work

    def _visit(
        self,
        operand: Expr,
        kind: Expr,
        now: Expr,
        first_rival: Expr,
        rivals_end: Expr,
        rival_kinds: Expr,
        awaited_kinds: Expr,
        low: Expr,
        length: Expr,
        runs: Expr,
        run_stride: Expr,
        groups: Expr,
        group_stride: Expr,
    ) -> Expr:
        """Remember a footprint, and give whether it races with one of some operands, of some kinds.

        A rival of an awaited kind is no race: S waits for its pipe instead, as the compiler would have it.
        """
        builder, key, pipe = current(), (object(), "search"), let(kind & WIDTH - 1)
        new = Footprint(low, length, runs, run_stride, groups, group_stride)
        high, lane = let(new.high, "high"), cast(Lane(0), int64)
        builder.set(key, (ZERO, ZERO))

        def suspects(start: Expr, *prefixes: str) -> tuple[Expr, Expr]:
            """For the rows from one on: whether each is an unordered rival near by, and its pipe."""

            def field(name: str) -> Expr:
                return load(self._at(name, start, 1))

            old_kind = field(f"{prefixes[0]}kind")
            old_pipe, done = old_kind & WIDTH - 1, ZERO
            for each in self._pipes:  # which is several times faster than a gather
                done = where(old_pipe == each, load(self._at("clocks", pipe * WIDTH + each, 0)), done)
            is_rival = (rival_kinds >> (old_kind & 63)) & 1 != 0
            is_near = (
                all_of(field(f"{each}time") > done, field(f"{each}low") < high, low < field(f"{each}high"))
                for each in prefixes
            )
            return is_rival & any_of(*is_near), old_pipe

        def search(start: Expr, end: Expr, finish: Junction) -> None:
            (earliest, _), (suspect, old_pipe) = builder.get(key), suspects(start, "")
            suspect &= load(self._at("time", start, 1)) < now
            # The pipe's own come last: the event that another pipe lacks would often order them too.
            turn = start + lane + where(old_pipe == pipe, end, 0)
            turn = _best("minimum", end - start, suspect & (turn >= earliest), turn, FAR)
            branch(turn >= FAR, finish.jump)
            row = let(where(turn < end, turn, turn - end), "row")
            old, its_kind = self._footprint(row), load(self._at("kind", row))
            builder.set(key, (let(turn + 1), ZERO))

            def record_race() -> None:
                common = (row // KEPT, maximum(low, old.low), minimum(high, old.high))
                store((), *((self._at("found", index), each) for index, each in enumerate(common)))
                builder.set(key, (row, ONE))
                finish.jump()

            branch(
                (awaited_kinds >> its_kind) & 1 != 0,
                lambda: self._hand_over(let(its_kind % WIDTH), ZERO, let(its_kind % WIDTH), now - 1),
                lambda: branch(new.meets(old), record_race),
            )

        def look() -> None:
            suspect, _ = suspects(first_rival, "latest ", "older ")
            last = _best("maximum", rivals_end - first_rival, suspect, first_rival + lane, -1)
            branch(last >= 0, lambda: loop(partial(search, let(first_rival * KEPT), let((last + 1) * KEPT))))
            self._remember(operand, kind, now, new)

        branch(length > 0, look)
        found: Expr = builder.get(key)[1]
        return found

    def _footprint(self, row: Expr) -> Footprint:
        return Footprint(*(load(self._at(name, row)) for name in Footprint._fields))

    def _remember(self, operand: Expr, kind: Expr, now: Expr, new: Footprint) -> None:
        newest = load(self._at("newest", operand))
        row = let(operand * KEPT + newest, "row")
        last, last_time = self._footprint(row), load(self._at("time", row))
        is_open = last_time > load(self._at("released", kind % WIDTH))
        stride = let(where(last.runs == 1, new.low - last.low, last.run_stride), "stride")
        alike = all_of(last.groups == 1, new.groups == 1, new.runs == 1, new.length == last.length)
        again = let(alike & (last.runs == 1) & (stride == 0))
        follows = let(alike & is_open & (stride > 0) & (new.low == last.low + last.runs * stride))
        longer = last._replace(runs=last.runs + 1, run_stride=stride)
        kept = Footprint(*(let(where(follows, *pair)) for pair in zip(longer, new, strict=True)))
        newest = let(where(again | follows, newest, (newest + 1) % KEPT))
        fields = zip(_FIELDS, (now, kind, end := let(kept.high), *kept), strict=True)
        places = ((self._at(name, operand * KEPT + newest), value) for name, value in fields)
        time, low, high = (load(self._at(name, operand)) for name in _GLANCE[-3:])
        hull = where(high == 0, new.low, minimum(low, new.low)), maximum(high, new.high)
        glance = now, kind, kept.low, end, where(again | follows, time, last_time), *hull
        summary = ((self._at(name, operand), value) for name, value in zip(_GLANCE, glance, strict=True))
        store((), (self._at("newest", operand), newest), *places, *summary)
