"""The rules that every backend may rely on. Breaking one is a fault in ascgpu, not in a kernel."""

from __future__ import annotations

from collections.abc import Iterator

from ..dtypes import bool_, int32, int64, uint32
from .access import GLOBAL, Access, Load
from .expr import SLOT, SLOTS, SUBCORE, Expr, Input, Lane, Var, known, walk
from .printer import describe
from .statements import (
    MAX_REPORTED_VALUES,
    Assign,
    Block,
    Break,
    If,
    Label,
    Map,
    Program,
    Reduce,
    Report,
    Statement,
    Suspend,
    shape_of,
)


class InvalidProgram(AssertionError):
    pass


def verify(program: Program) -> None:
    defined: set[Expr] = {SLOT, SLOTS, SUBCORE, *program.parameters, *program.variables}

    def visit(body: list[Statement], labels: frozenset[Label]) -> None:
        for statement in body:
            for holds, rule in _rules(statement, defined, labels):
                if not holds:
                    raise InvalidProgram(
                        f"{program.name} breaks the rule that {rule}:\n{describe(statement)}"
                    )
            for nested in statement.bodies.values():
                visit(nested, labels | {statement.label} if isinstance(statement, Block) else labels)

    visit(program.body, frozenset())
    for procedure in program.procedures:
        verify(procedure)
    for site in program.sites:
        site.explain(
            *[0] * MAX_REPORTED_VALUES
        )  # a message that cannot be made must not wait for a fault to show


def _rules(statement: Statement, defined: set[Expr], labels: frozenset[Label]) -> Iterator[tuple[bool, str]]:
    shape = shape_of(statement)
    for node in statement.nodes:
        yield not isinstance(node, Var | Input) or node in defined, "names are defined"
        yield not isinstance(node, Lane) or node.axis < len(shape), "lanes are those of the shape"
        if isinstance(node, Load) and not node.varying:
            yield isinstance(statement, Assign) or not shape, "a scalar is loaded ahead of the lanes"
    yield all(each.dtype is int32 and not each.varying for each in shape), "extents are int32 scalars"
    for access in (*statement.reads, *statement.writes):
        yield from _access_rules(access, len(shape))
    match statement:
        case Assign(target, value):
            yield target.dtype is value.dtype, "a variable keeps its type"
        case Reduce(target, how, _, value):
            allowed = (bool_,) if how == "any" else (int32, uint32, int64)
            yield target.dtype is value.dtype and value.dtype in allowed, "reductions are typed"
        case Map(_, stores, atomic):
            yield all(each.access.dtype is each.value.dtype for each in stores), "stores do not convert"
            yield len(stores) == 1 or all(each.access.index is None for each in stores), "scatters are alone"
            steering = [
                part for each in statement.writes for part in (each.index, each.mask) if part is not None
            ]
            steered_by = {node.access.memory for node in walk(steering) if isinstance(node, Load)}
            yield (
                not any(each.memory in steered_by for each in statement.writes),
                "a store does not move its own lanes",
            )
            both = all(
                GLOBAL in {each.memory for each in side} for side in (statement.reads, statement.writes)
            )
            yield atomic or not both, "GM is not mapped onto GM"
        case If(condition):
            yield condition.dtype is bool_, "conditions are boolean"
        case Break(label):
            yield label in labels, "a break leaves an enclosing block"
        case Report(_, values) | Suspend(_, values):
            yield len(values) <= MAX_REPORTED_VALUES, "a report fits its record"
            yield all(value.dtype is int64 for value in values), "reported values are int64"


def _access_rules(access: Access, rank: int) -> Iterator[tuple[bool, str]]:
    scalars = (access.base, access.offset, *access.strides)
    yield all(each.dtype is int64 and not each.varying for each in scalars), "addresses are int64 scalars"
    yield len(access.strides) == rank, "an access has one stride per axis"
    yield access.mask is None or access.mask.dtype is bool_, "masks are boolean"
    if access.index is not None:
        yield all(known(stride) == 0 for stride in access.strides), "an indexed access has no strides"
