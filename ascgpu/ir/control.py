"""Structured control flow. Names and fields that differ between paths become variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..errors import CompileError
from . import merge
from .arithmetic import as_expr, cast
from .builder import current, let, snapshot
from .expr import Expr, Value, Var, known
from .merge import Key, Pattern, Sample, State
from .statements import Assign, Block, Break, If, Label, Loop, Statement

_MAX_TRACES = 200


@dataclass
class _Edge:
    body: list[Statement]
    state: State
    jumps: bool


class Junction:
    """A point where paths meet."""

    def __init__(self) -> None:
        self.label = Label()
        self.edges: list[_Edge] = []
        self._first_change = len(current().changed)

    def jump(self) -> None:
        """End the current path by going to this junction."""
        self.arrive(jumps=True)
        current().state = dict(current().state)  # what is traced after the jump must not reach its edge

    def arrive(self, jumps: bool = False) -> None:
        builder = current()
        if builder.reachable:
            self.edges.append(_Edge(builder.body, builder.state, jumps))
        builder.reachable = False

    def join(self) -> None:
        """Carry on from here, in the state that the arriving paths share."""
        builder = current()
        builder.reachable = bool(self.edges)
        if not self.edges:
            return
        builder.state = dict(self.edges[0].state)
        for key in dict.fromkeys(builder.changed[self._first_change :]) if self.edges[1:] else ():
            samples = [(merge.lookup(edge.state, key), edge.state) for edge in self.edges]
            pattern = merge.unify(samples)
            variables = _variables_for(pattern, key)
            for edge, sample in zip(self.edges, samples, strict=True):
                edge.body.extend(_moves(variables, pattern, sample))
            builder.state[key] = merge.rebuild(pattern, iter(variables))
        for edge in self.edges:
            if edge.jumps:
                edge.body.append(Break(self.label))


def _variables_for(pattern: Pattern, key: Key) -> list[Var]:
    return [Var(str(key[1]), dtype) for dtype in merge.variable_types(pattern)]


def _moves(variables: list[Var], pattern: Pattern, sample: Sample) -> list[Statement]:
    pairs = zip(variables, merge.leaves(pattern, sample), strict=True)
    return [Assign(variable, cast(value, variable.dtype)) for variable, value in pairs]


@contextmanager
def block() -> Iterator[Junction]:
    """A body that can be left early, by jumping to the junction at its end."""
    builder = current()
    end = Junction()
    with builder.nested() as body:
        yield end
        if end.edges and end.edges[-1].body is body:
            end.edges[-1].jumps = False  # a jump from the very end is a fall-through
        end.arrive()
    end.join()
    # With no way out, the body ends in a jump to an outer junction, which has yet to add to it.
    if len(end.edges) != 1 or any(edge.jumps for edge in end.edges):
        builder.body.append(Block(body, end.label))
    else:
        builder.body.extend(body)


def branch(
    condition: Value,
    then: Callable[[], object],
    otherwise: Callable[[], object] = lambda: None,
    *,
    rare: bool = False,
) -> None:
    """Trace both arms, or only one if the condition is known."""
    if known(condition) is not None:
        (then if known(condition) else otherwise)()
        return
    builder = current()
    if not builder.reachable:
        return
    entry, end, arms = builder.state, Junction(), []
    for arm in (then, otherwise):
        builder.state, builder.reachable = dict(entry), True
        with builder.nested() as body:
            arm()
            end.arrive()
        arms.append(body)
    builder.body.append(If(as_expr(condition), arms[0], arms[1], rare))
    end.join()


def choose(condition: Value, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    """The value of whichever arm runs."""
    builder, key = current(), (object(), "result")
    branch(condition, lambda: builder.set(key, then()), lambda: builder.set(key, otherwise()))
    return builder.get(key)


def loop(trace: Callable[[Junction], object]) -> None:
    """Repeat a body until it jumps to the junction that it is given.

    The body is traced again whenever it turns out to change something that the last trace took as fixed.
    """
    builder = current()
    if not builder.reachable:
        return
    with block() as end:
        entry, size = builder.state, builder.size
        samples: dict[Key, list[Sample]] = {}
        for _ in range(_MAX_TRACES):
            builder.state, builder.reachable, builder.size = dict(entry), True, size
            end.edges.clear()
            patterns = {key: merge.unify(each) for key, each in samples.items()}
            variables = {key: _variables_for(pattern, key) for key, pattern in patterns.items()}
            with builder.nested() as body:
                for key, pattern in patterns.items():
                    builder.set(key, merge.rebuild(pattern, map(snapshot, variables[key])))
                head, first_change = dict(builder.state), len(builder.changed)
                trace(end)
            if not builder.reachable or _settled(samples, patterns, entry, head, first_change):
                break
        else:
            raise CompileError("What this loop changes does not settle into a fixed set of values.")
        for key, pattern in patterns.items():
            builder.body.extend(_moves(variables[key], pattern, samples[key][0]))
            if builder.reachable:
                body.extend(_moves(variables[key], pattern, samples[key][-1]))
        builder.body.append(Loop(body))
        builder.reachable = False


def _settled(
    samples: dict[Key, list[Sample]],
    patterns: dict[Key, Pattern],
    entry: State,
    head: State,
    first_change: int,
) -> bool:
    """Note what the body leaves for its next turn; say whether `patterns` already allowed for it."""
    builder = current()
    settled = True
    for key in dict.fromkeys([*patterns, *builder.changed[first_change:]]):
        before = merge.lookup(entry, key)
        if before is merge.UNSET:
            continue
        each = samples.setdefault(key, [(before, entry)])
        each.append((merge.lookup(builder.state, key), builder.state))
        expected = patterns.get(key, merge.Fixed(merge.lookup(head, key)))
        settled &= merge.outline(merge.unify(each)) == merge.outline(expected)
    return settled


def count(
    start: Expr, stop: Expr, step: Expr, body: Callable[[Expr, Junction], object], name: str = "i"
) -> None:
    """Python's `for i in range(start, stop, step)`, for a step that is not zero. It never wraps."""
    builder, key = current(), (object(), name)
    start, stop, step = let(start, "start"), let(stop, "stop"), let(step, "step")
    upward = step > 0
    builder.set(key, start)

    def before_stop(index: Expr) -> Expr:
        return (upward & (index < stop)) | (~upward & (index > stop))

    def turn(end: Junction) -> None:
        index = builder.get(key)
        branch(~before_stop(index), end.jump)
        body(index, end)
        following = let(index + step, name)
        if known(step) not in (1, -1):
            branch((following > index) ^ upward, end.jump, rare=True)  # it wrapped past the stop
        builder.set(key, following)

    if known(before_stop(start)) is not False:
        loop(turn)
