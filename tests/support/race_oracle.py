"""A slow, plain race check to hold the real one against: a clock for each byte, kept beside the interpreter.

It shares with the real one only what instructions say of flags and queues.
"""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ascgpu.asc import assembly
from ascgpu.backends.interpreter import machine
from ascgpu.backends.interpreter.script import formula
from ascgpu.backends.interpreter.storage import Here
from ascgpu.check.ordering import PIPES, Channel, HandOver
from ascgpu.ir import simplify
from ascgpu.ir import statements as ir

VISIBLE = {"GM", "UB", "L1", "L0A", "L0B", "L0C", "BIAS", "FIXBUF"}
S = PIPES.index("S")


class Race(AssertionError):
    pass


class _Core:
    def __init__(self):
        self.now, self.clocks, self.last = 0, defaultdict(lambda: np.zeros(len(PIPES), np.int32)), {}

    def known_to(self, pipe):
        return np.maximum(self.clocks[pipe], self.clocks["S"])

    def hand_over(self, source, target):
        news = self.known_to(source) if source in PIPES else self.clocks[source].copy()
        news[[source in (pipe, "ALL") for pipe in PIPES]] = self.now
        self.clocks[target] = np.maximum(self.clocks[target], news)

    def touch(self, memory, buffer, places, pipe, writes, rules):
        def times(pipe, wrote):
            return self.last.setdefault((id(buffer), pipe, wrote), np.zeros(len(buffer), np.int32))

        for _, other, wrote in [key for key in self.last if key[0] == id(buffer) and (writes or key[2])]:
            seen = times(other, wrote)[places]
            if not ((seen > self.known_to(pipe)[PIPES.index(other)]) & (seen < self.now)).any():
                continue
            scalar_store = memory.is_global and (writes if pipe == "S" else wrote)
            if pipe == other:
                ordered = pipe == "S" or (rules.orders_vector_pipe if pipe == "V" else not wrote)
            else:
                ordered = rules.auto_sync and "S" in (pipe, other) and not scalar_store
                if ordered and pipe == "S":
                    self.hand_over(other, "S")
            if not ordered:
                raise Race(f"{pipe} against {other} in {memory.name}")
        times(pipe, writes)[places] = self.now


def install(patch):
    """Until `patch` is undone, the interpreter raises `Race` for its launches' first and last cores."""
    simplify_statement, lay_out, make = (
        simplify._Simplifier._statement,
        machine._Assembler._lay_out,
        machine._Assembler._make,
    )
    owners = {}

    def mark(body, setting):
        def marked(statement):
            if isinstance(statement, ir.Instruction):
                return replace(statement, body=[ir.Note((statement.pipe, setting.rules)), *statement.body])
            return statement.with_bodies(lambda nested: list(map(marked, nested)))

        return list(map(marked, body))

    def keep_notes(self, statement):
        if isinstance(statement, ir.Note):
            return [replace(statement, values=tuple(map(self._expression, statement.values)))]
        return simplify_statement(self, statement)

    def note_owners(self, body):
        if body and isinstance(body[0], ir.Note) and type(body[0].what) is tuple:
            owners.update(dict.fromkeys(ir.descend(body), body[0].what))
        lay_out(self, body)

    def watched_step(self, here):
        item = self._items[here]
        step = (lambda run, group: here + 1) if isinstance(item, ir.Note) else make(self, here)
        if item not in owners or not isinstance(item, ir.Note | ir.Map | ir.Product | ir.Assign):
            return step

        def watched(run, group):
            cores = vars(run).setdefault("cores", defaultdict(_Core))
            last = run.program.subcores * int(group.values[assembly.SLOTS]) - 1
            for index in np.flatnonzero((group.cores < run.program.subcores) | (group.cores == last)):
                one = group.select(slice(index, index + 1))
                _watch(
                    item,
                    *owners[item],
                    cores[int(one.cores[0]), int(one.values[run.program.rank].flat[0])],
                    one,
                    run,
                )
            return step(run, group)

        return watched

    patch.setattr(assembly, "find_races", mark)
    patch.setattr(simplify._Simplifier, "_statement", keep_notes)
    patch.setattr(machine._Assembler, "_lay_out", note_owners)
    patch.setattr(machine._Assembler, "_make", watched_step)


def _numbers(expressions, group):
    return tuple(int(each.flat[0]) for each in formula(*expressions)(group.values, None))


def _watch(statement, pipe, rules, core, group, run):
    if isinstance(statement, ir.Note):
        if isinstance(statement.what, HandOver):
            flag = _numbers(statement.values, group)
            core.hand_over(*((end, *flag) if isinstance(end, Channel) else end for end in statement.what))
        elif type(statement.what) is tuple:
            core.now += 1
            if pipe == "ALL":
                core.hand_over("ALL", "S")
        return
    shape = _numbers(ir.shape_of(statement), group)
    if pipe not in PIPES or min(shape, default=1) <= 0:
        return
    for writes, accesses in ((False, statement.reads), (True, statement.writes)):
        for access in (each for each in accesses if each.memory.name in VISIBLE):
            still = [access.index is None and each == 0 for each in _numbers(access.strides, group)]
            extents = tuple(
                1 if flat and access.mask is None else each for flat, each in zip(still, shape, strict=True)
            )
            parts = formula(access.base, access.lane_offset(), *[access.mask] * (access.mask is not None))
            base, offsets, *mask = parts(group.values, Here(run.memories, group.cores, extents))
            buffer, start, spacing, sharing = run.memories.locate(access.memory, base)
            offsets, mask = np.broadcast_arrays(
                group.cores // sharing * spacing + start + offsets, *mask or [True]
            )
            places = offsets[mask][:, None] + np.arange(access.dtype.size)
            core.touch(access.memory, buffer, places, pipe, writes, rules)
