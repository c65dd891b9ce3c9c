"""The pass that follows undefined bits through a program, and finds where they come to matter.

Each local memory and variable that they can reach gets a shadow, and each statement a twin that works on
shadows. It runs after the bounds pass, whose tests are branches on every address, index and length. So the
only uses to look for are branches, atomic steps and stores to GM.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ..dtypes import float32, uint32, unsigned
from ..errors import Location
from ..ir.access import GLOBAL, ONE, Access, Load, Memory
from ..ir.arithmetic import Arbitrary, any_of, cast, const
from ..ir.builder import Builder, current, emit, let, reduce, store
from ..ir.control import branch, choose
from ..ir.expr import Expr, Input, Var, known, walk
from ..ir.rewrite import rebuilt
from ..ir.statements import (
    GROUP,
    Assign,
    If,
    Instruction,
    Map,
    Product,
    Program,
    Reduce,
    Report,
    Statement,
    Store,
    descend,
    shape_of,
)
from .findings import bytes_of
from .ordering import VECTOR_FUNCTION
from .planes import Output, Plane, Planes, Trail, in_any_lane
from .races import is_race_check
from .require import report
from .shadows import Shadows, shadow_type, spread

ADVICE = "Write the memory before reading it, or keep its padding out with a count, a mask or a pad value."


class Followed(NamedTuple):
    program: Program
    outputs: Sequence[Output]
    trail: Trail


def follow_undefined(
    program: Program, visible: Collection[Memory], arguments: Sequence[str], system_workspace: Input
) -> Followed:
    """`visible` are the local memories that the kernel can see, and `arguments` its parameters' names."""
    bases = (each.base for each in program.accesses if each.memory is GLOBAL)
    fixed = [each for each in bases if isinstance(each, Input)]
    fixed += [system_workspace] * (system_workspace in program.inputs)
    with Builder().active() as builder:
        trail = Trail(arguments)
        planes = Planes(list(dict.fromkeys(fixed)), system_workspace, program.rank, program.subcores, trail)
        builder.body.extend(_Pass(program, visible, arguments, planes).body(program.body))
    return Followed(replace(program, body=builder.body), planes.outputs, trail)


def _own_statements(body: list[Statement]) -> Iterator[Statement]:
    for statement in body:
        if not is_race_check(statement):
            yield statement
            for nested in statement.bodies.values():
                yield from _own_statements(nested)


def _reach(program: Program) -> set[object]:
    """The variables and memories that undefined bits can get to. The simulator's own take no part."""
    apart = {memory for each in program.procedures for memory in each.memories}
    flows: defaultdict[object, list[object]] = defaultdict(list)
    for statement in _own_statements(program.body):
        targets: list[object] = [
            each.memory for each in statement.writes if not (each.memory.is_global or each.memory in apart)
        ]
        targets += [statement.target] if isinstance(statement, Assign | Reduce) else []
        for node in walk(statement.expressions if targets else ()):
            if isinstance(node, Load | Var | Arbitrary):
                source = node.access.memory if isinstance(node, Load) else node
                flows[GLOBAL if isinstance(node, Arbitrary) else source] += targets
    reached: set[object] = set()
    pending: list[object] = [GLOBAL]
    while pending:
        reached.add(pending[-1])
        pending.extend(flows.pop(pending.pop(), ()))
    return reached


def _finding_of(statement: If) -> Report | None:
    """What a branch reports, if it is only a check."""
    inside = list(descend(statement.then))
    reports = (each for each in inside if isinstance(each, Report))
    return next(reports, None) if statement.rare and not any(each.writes for each in inside) else None


class _Pass:
    def __init__(
        self, program: Program, visible: Collection[Memory], arguments: Sequence[str], planes: Planes
    ) -> None:
        reached = _reach(program)
        self._memories = {each: replace(each) for each in program.memories if each in reached}
        self._variables: dict[Expr, Var] = {
            each: Var(f"{each.name}_shadow", shadow_type(each.dtype))
            for each in program.variables
            if each in reached
        }
        self._rank, self._visible, self._arguments = program.rank, visible, arguments
        self._planes, self._trail = planes, planes.trail
        self._instruction: Instruction | None = None
        self._latest = current().location
        self._loaded_at: dict[Expr, Location] = {}
        """A branch has no line of its own, so it is given that of a load that it depends on."""

    def body(self, body: list[Statement]) -> list[Statement]:
        return rebuilt(body, self._visit)

    def _visit(self, statement: Statement) -> None:
        builder = current()
        outer = self._instruction, builder.location, builder.pipe
        if isinstance(statement, Instruction):
            self._instruction, builder.pipe = statement, statement.pipe
            self._latest = builder.location = statement.location
        self._before(statement)
        goes_in = statement.bodies and not is_race_check(statement)
        emit(statement.with_bodies(self.body) if goes_in else statement)
        self._instruction, builder.location, builder.pipe = outer

    def _before(self, statement: Statement) -> None:
        """A twin goes first, because a statement may overwrite the values that it looks at."""
        match statement:
            case Assign(target) if target is self._rank:
                self._trail.forget()
            case Assign(target) | Reduce(target) if target in self._variables:
                self._with_shadows(statement, partial(self._assign, statement))
            case Map() if any(each.memory in self._memories for each in statement.writes):
                self._with_shadows(statement, partial(self._map, statement))
            case Product() if statement.target.memory in self._memories:
                self._product(statement)
            case If():
                self._branch(statement)

    def _local(self, access: Access) -> Access:
        word = unsigned(access.dtype.size)
        return replace(access, memory=self._memories[access.memory], dtype=word, bounds=None)

    def _with_shadows(self, statement: Statement, action: Callable[[Shadows], None]) -> None:
        """Emit a twin: for each load from GM, one for when its plane is marked and one for when it is not."""
        shape, from_gm = shape_of(statement), [each for each in statement.reads if each.memory is GLOBAL]
        if isinstance(statement, Map) and statement.atomic:
            while from_gm:
                self._planes.updating(from_gm.pop(), shape, self._report_atomic)

        def twin(undecided: list[Access], marked: dict[Access, Plane]) -> None:
            def held(access: Access) -> Expr | None:
                if access.memory is GLOBAL:
                    return marked[access].shadow(access) if access in marked else None
                return Load(self._local(access)) if access.memory in self._memories else None

            def with_plane() -> None:
                self._planes.loading(plane, access, shape)
                twin(others, marked | {access: plane})

            if undecided:
                access, *others = undecided
                plane = self._planes.of(access)
                branch(plane.is_marked(), with_plane, lambda: twin(others, marked))
            else:
                action(Shadows(self._variables.get, held))

        twin(from_gm, {})

    def _assign(self, statement: Assign | Reduce, shadows: Shadows) -> None:
        target, value, shape = statement.target, statement.value, shape_of(statement)
        bits = shadows.of(value)
        if isinstance(statement, Reduce) and known(bits) != 0:
            found = reduce("any", shape, shadows.undefined(value))
            if statement.how == "any":  # one lane that surely holds settles it
                found = choose(found, lambda: let(~reduce("any", shape, value & ~bits)), lambda: found)
            bits = spread(found, target.dtype)
        bits = let(bits, "shadow")
        emit(Assign(self._variables[target], bits))
        sources = (self._loaded_at.get(each) for each in walk([value]))
        if location := current().location if statement.reads else next(filter(None, sources), None):
            self._loaded_at[target] = location
        seen = [each for each in statement.reads if each.memory in self._visible and each.bounds]
        if seen and seen[0].index is None:
            low, high = (seen[0].offset + each for each in seen[0].reach(shape))
            branch(bits != 0, lambda: self._trail.note(seen[0], low, high), rare=True)

    def _map(self, statement: Map, shadows: Shadows) -> None:
        twins = []
        for each in statement.stores:
            access, word = each.access, unsigned(each.access.dtype.size)
            if access.memory not in self._memories:
                continue
            unsure = shadows.undefined(access.mask)
            bits = cast(shadows.of(each.value), word) | spread(shadows.astray(access) | unsure, word)
            if access.memory is GLOBAL:
                sources = {read.memory.name for read in statement.reads if read.memory in self._visible}
                whole_blocks = bool(access.bounds and access.bounds.whole_blocks)
                output = Output(current().location, current().pipe, sorted(sources), whole_blocks)
                self._planes.storing(access, statement.shape, bits, output, statement.atomic)
                continue
            twin = self._local(access)
            if access.mask is not None and access.index is None and known(unsure) is not False:
                # A lane that might have been written is undefined too, though no check has kept it in bounds.
                offset = access.lane_offset()
                inside = (offset >= 0) & (offset <= access.memory.size - word.size)
                twin = replace(twin, mask=access.mask | unsure & inside)
            twins.append(Store(twin, bits))
        if twins:
            emit(Map(statement.shape, tuple(twins)))

    def _product(self, statement: Product) -> None:
        """As a float, a word of ones is NaN, which a product of the shadows takes to just the right sums."""
        rows, groups, group, depth = statement.shape
        target, left, right = (replace(self._local(each), dtype=float32) for each in statement.matrices)
        sums = [rows, groups, group], replace(target, dtype=uint32, strides=target.strides[:3])
        factors = [
            ([rows, depth], replace(left, dtype=uint32, strides=(left.strides[0], ONE))),
            ([depth, groups * GROUP], replace(right, dtype=uint32, strides=(right.strides[3], ONE))),
        ]

        def fill_out(shape: list[Expr], words: Access) -> None:
            store(shape, (words, spread(Load(words) != 0, uint32)))

        def multiply() -> None:
            for each in (*factors, sums):
                fill_out(*each)
            emit(replace(statement, target=target, left=left, right=right))
            fill_out(*sums)

        def clear() -> None:
            branch(~statement.adds, lambda: store(sums[0], (sums[1], const(0, uint32))))

        branch(any_of(*(in_any_lane(shape, Load(words) != 0) for shape, words in factors)), multiply, clear)

    def _branch(self, statement: If) -> None:
        undefined = Shadows(self._variables.get, lambda _: None).undefined(statement.condition)
        if known(undefined) is False:
            return
        builder, finding, around = current(), _finding_of(statement), self._instruction
        if around and around.name != VECTOR_FUNCTION:
            if not finding:
                return  # it only picks the instruction's way to its result
            subject = f"An address, an index, a length or another parameter of {around.name}"
        elif finding:
            subject, builder.location, builder.pipe = "This value", finding.site.location, "S"
        else:
            sources = (self._loaded_at.get(each) for each in walk([statement.condition]))
            subject = "A branch, a loop or an address that goes by what is read here"
            builder.location, builder.pipe = next(filter(None, sources), self._latest), "S"

        def explain(*trail: int) -> str:
            return (
                f"{subject} depends on bytes that nothing has written.{self._trail.explain(*trail)}\n{ADVICE}"
            )

        branch(undefined, lambda: report("uninit-read", explain, *self._trail.values()), rare=True)

    def _report_atomic(self, *values: Expr) -> None:
        def explain(low: int, high: int, argument: int) -> str:
            place = bytes_of(low, high, GLOBAL, argument, self._arguments)
            return (
                f"This builds on {place}, which nothing has written.\nZero them first, as with aclrtMemset."
            )

        report("uninit-read", explain, *values)
