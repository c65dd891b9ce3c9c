"""From jobs to steps: what runs together, in what order, and where scratch memory lies."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from ...ir.expr import Expr, walk
from ...ir.sweep import Element, Fold, Sweep
from .storage import TRACE, Buffer, Calling, Job, Writing, trimmed
from .strides import dense_strides

_ALIGNMENT = 256
_MAX_WRITES = 4


class Task(NamedTuple):
    work: Sweep | Calling
    operands: Sequence[Element]
    written: Sequence[Element]


class _Group:
    """Writings that go in one sweep because they share work."""

    def __init__(self, writing: Writing) -> None:
        self.domain, self.writes = writing.domain, list(writing.writes)
        nodes = walk(root for each in self.writes for root in (each.value, *each.target.operands))
        self.shared: set[Expr] = {node for node in nodes if isinstance(node, Element | Fold)}
        self.scratch = {
            each.buffer for each in self.shared if isinstance(each, Element) and each.buffer.nbytes
        }
        self.closed = any(each.target.index is not None for each in self.writes)

    def absorb(self, other: _Group) -> bool:
        """Blocks of one job read different scratch, and stay apart so that it can be used again."""
        plain, folded = sorted((self.domain, other.domain), key=lambda domain: len(domain.folded))
        fits = plain == folded or (not plain.folded and plain.shape == folded.shape)
        alike = self.scratch <= other.scratch or other.scratch <= self.scratch
        room = len(self.writes) + len(other.writes) <= _MAX_WRITES and not (self.closed or other.closed)
        if not (fits and alike and room and not self.shared.isdisjoint(other.shared)):
            return False
        self.domain, self.writes = folded, self.writes + other.writes
        self.shared |= other.shared
        self.scratch |= other.scratch
        return True


def _tasks(jobs: Iterable[Job]) -> list[Task]:
    groups: list[_Group | Calling] = []
    sharing: dict[Expr, _Group] = {}
    for job in jobs:
        group = _Group(job) if isinstance(job, Writing) else job
        if isinstance(group, _Group):
            earlier = sorted({sharing[node] for node in group.shared if node in sharing}, key=groups.index)
            if any(each.absorb(group) for each in earlier):
                continue
            sharing |= dict.fromkeys(group.shared, group)
        groups.append(group)
    return [
        Task(each, each.operands, each.operands[:1]) if isinstance(each, Calling) else _sweep(each)
        for each in groups
    ]


def _sweep(group: _Group) -> Task:
    shape, folded = group.domain
    trace = TRACE.get()
    few = trace.library.few if trace.backend.parallel else 0  # NumPy would only turn the axes back
    sweep = Sweep(shape, [axis + len(shape) for axis in folded], group.writes, trace.library.short, few)
    return Task(sweep, sweep.elements, [each.target for each in group.writes])


def _moved_in(writing: Writing, filled: Container[Buffer]) -> Calling | None:
    """Scratch memory that would only be copied to an output is that part of the output instead.

    What a check has `filled` stays where it is, because a failure must leave the outputs alone.
    """
    (target, value, _), *others = writing.writes
    shape = trimmed(writing.domain.shape)
    if others or not isinstance(value, Element) or value.index is not None or value.buffer.slot is not None:
        return None
    buffer: Buffer = value.buffer
    dense, size = dense_strides(shape), value.dtype.size
    whole = buffer.nbytes == size * (shape[0] * dense[0] if shape else 1)
    if buffer in filled or not (whole and value.along(len(shape)) == target.along(len(shape)) == dense):
        return None
    buffer.slot, buffer.start = target.buffer.slot, target.offset * size
    return Calling(_nothing, [value])


def in_order(checks: Sequence[Calling], writings: Sequence[Writing]) -> list[Task]:
    """Scratch memory is filled just before it is first read, and nothing else is."""
    ordered: list[Task] = []
    filled: set[Buffer] = set()

    def fill(buffer: Buffer) -> None:
        if buffer not in filled:
            filled.add(buffer)
            for task in _tasks(buffer.jobs):
                add(task)

    def add(task: Task) -> None:
        for operand in task.operands:
            fill(operand.buffer)
        ordered.append(task)

    for check in checks:
        add(Task(check, check.operands, ()))
    for task in _tasks(_moved_in(each, filled) or each for each in writings):
        add(task)
    return [task for task in ordered if isinstance(task.work, Sweep) or task.work.call is not _nothing]


def _nothing(addresses: Sequence[int], stream: object) -> None:
    """The call of a job that only has its operand filled."""


def place_scratch(tasks: Sequence[Task], slot: int) -> int:
    """Put each scratch buffer at the lowest place that is free while it lives. Give the workspace size."""
    last = {each.buffer: turn for turn, task in enumerate(tasks) for each in task.operands}
    live: list[Buffer] = []
    size = 0
    for turn, task in enumerate(tasks):
        for buffer in (each.buffer for each in task.operands):
            if buffer.slot is None:
                for other in sorted(live, key=lambda each: each.start):
                    if buffer.start + buffer.nbytes <= other.start:
                        break
                    buffer.start = -(-(other.start + other.nbytes) // _ALIGNMENT) * _ALIGNMENT
                buffer.slot, size = slot, max(size, buffer.start + buffer.nbytes)
                live.append(buffer)
        live = [each for each in live if last[each] > turn]
    return size
