"""Statements and programs. Every core runs the whole program; effects happen in program order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal

from ..errors import Location
from .access import Access, Load, Memory
from .expr import Expr, Input, Var, record, walk

MAX_REPORTED_VALUES = 7
GROUP = 16
"""Columns of a `Product` that lie together."""


@record
class Site:
    """A place where a kernel can be faulted. Generated code knows it only by its number."""

    kind: str
    explain: Callable[..., str]
    """Makes the message from the values that were reported."""
    location: Location
    pipe: str | None
    fatal: bool
    classify: Callable[..., str] | None = None
    """Gives the kind from the values, where only they can tell."""


class Label:
    """The name of a `Block`, for `Break`."""


class Statement:
    _nodes: tuple[Expr, ...] | None = None

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return ()

    @property
    def bodies(self) -> dict[str, list[Statement]]:
        """The nested statement lists, by field name."""
        return {}

    def with_bodies(self, change: Callable[[list[Statement]], list[Statement]]) -> Statement:
        changed: Statement = object.__new__(type(self))  # several times quicker than `replace`
        vars(changed).update(vars(self), **{name: change(body) for name, body in self.bodies.items()})
        return changed

    @property
    def writes(self) -> tuple[Access, ...]:
        return ()

    @property
    def nodes(self) -> tuple[Expr, ...]:
        """Of its expressions, operands first. Every pass asks for them."""
        if self._nodes is None:
            vars(self)["_nodes"] = tuple(walk(self.expressions))
        return self._nodes or ()

    @property
    def reads(self) -> tuple[Access, ...]:
        return tuple([node.access for node in self.nodes if isinstance(node, Load)])


@record
class Assign(Statement):
    target: Var
    value: Expr

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return (self.value,)


@record
class Store:
    access: Access
    value: Expr


@record
class Map(Statement):
    """Store values over a grid of lanes. All lanes read before any writes.

    Strided stores never give two lanes one address. Where indexed ones do, the last lane wins.
    """

    shape: tuple[Expr, ...]
    stores: tuple[Store, ...]
    atomic: bool = False
    """Whether it is one step to every other atomic `Map` on the device. A lane may then read its target."""

    @property
    def expressions(self) -> tuple[Expr, ...]:
        parts = (part for store in self.stores for part in (store.value, *store.access.operands))
        return (*self.shape, *parts)

    @property
    def writes(self) -> tuple[Access, ...]:
        return tuple(store.access for store in self.stores)


@record
class Reduce(Statement):
    """Combine a value over a grid of lanes into a variable."""

    target: Var
    how: Literal["any", "minimum", "maximum"]
    shape: tuple[Expr, ...]
    value: Expr

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return (*self.shape, self.value)

    @property
    def identity(self) -> int:
        return 0 if self.how == "any" else self.target.dtype.limits[self.how == "minimum"]


@record
class Product(Statement):
    """A matrix product of float32s or int32s, whose sums may be taken in any order and fused.

    Columns come in groups of 16, each contiguous. `left` and `right` are row-major, and apart from the
    target. Each group starts on 16 bytes, and there is room for the rows to be rounded up to 16. The target's
    extra rows may be overwritten.
    """

    shape: tuple[Expr, ...]
    """Rows, groups, the 16 columns of a group, and depth. Each access has a stride for all four."""
    target: Access
    left: Access
    right: Access
    adds: Expr
    """Whether the product is added to what the target holds."""

    @property
    def pitches(self) -> tuple[Expr, ...]:
        """Elements from one row to the next, in each matrix; then between the target's groups."""
        return self.target.strides[0], self.left.strides[0], self.right.strides[3], self.target.strides[1]

    @property
    def matrices(self) -> tuple[Access, ...]:
        return self.target, self.left, self.right

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return (*self.shape, self.adds, *map(Load, self.matrices))

    @property
    def writes(self) -> tuple[Access, ...]:
        return (self.target,)


@record
class Call(Statement):
    """Run a procedure, which is a program whose `rank` is its result. See `procedures.procedure`."""

    target: Var
    procedure: Program
    arguments: tuple[Expr, ...]

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return self.arguments


@record
class Note(Statement):
    """Something that an instruction tells a pass. The simplifier drops it, so no backend sees it."""

    what: object
    values: tuple[Expr, ...] = ()

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return self.values


@record
class If(Statement):
    condition: Expr
    then: list[Statement]
    otherwise: list[Statement]
    rare: bool = False
    """A hint that `then` seldom runs."""

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return (self.condition,)

    @property
    def bodies(self) -> dict[str, list[Statement]]:
        return {"then": self.then, "otherwise": self.otherwise}


@record
class Region(Statement):
    body: list[Statement]

    @property
    def bodies(self) -> dict[str, list[Statement]]:
        return {"body": self.body}


@record
class Block(Region):
    """A body that a `Break` can leave."""

    label: Label


@record
class Loop(Region):
    """A body that repeats until it breaks out of an enclosing `Block`."""


@record
class Instruction(Region):
    """The statements of one instruction. Passes use its pipe, its place and the accesses inside."""

    name: str
    pipe: str | None
    location: Location


@record
class Break(Statement):
    label: Label


@record
class Report(Statement):
    """Record a finding, the first time that this core gets here. A fatal one stops the core."""

    site: Site
    values: tuple[Expr, ...]

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return self.values


@record
class Signal(Statement):
    """Set an int64 counter that only this core writes, once all its earlier effects can be seen."""

    counter: Access
    value: Expr

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return (self.value, *self.counter.operands)

    @property
    def writes(self) -> tuple[Access, ...]:
        return (self.counter,)


@record
class Observe(Statement):
    """Read a counter. What its writer did before signalling that value can then be seen."""

    target: Var
    counter: Access

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return (Load(self.counter),)


@record
class Suspend(Statement):
    """Let other cores run. If none of them signals anything, `site` is reported instead."""

    site: Site
    values: tuple[Expr, ...]

    @property
    def expressions(self) -> tuple[Expr, ...]:
        return self.values


@record
class Barrier(Statement):
    """Where lanes are threads, wait for all of them. It means nothing to the program itself."""


Assigning = Assign | Reduce | Observe | Call


def shape_of(statement: Statement) -> tuple[Expr, ...]:
    return statement.shape if isinstance(statement, Map | Reduce | Product) else ()


def descend(body: Iterable[Statement]) -> list[Statement]:
    """Every statement, nested ones included, in program order."""
    found = []
    for statement in body:
        found.append(statement)
        if isinstance(statement, If):
            found += descend(statement.then) + descend(statement.otherwise)
        elif isinstance(statement, Region):
            found += descend(statement.body)
    return found


def outermost(body: Iterable[Statement]) -> Iterator[Instruction]:
    """The instructions that are not inside another."""
    for statement in body:
        if isinstance(statement, Instruction):
            yield statement
        else:
            for nested in statement.bodies.values():
                yield from outermost(nested)


@record
class Program:
    name: str
    parameters: Sequence[Input]
    body: list[Statement]
    rank: Var | Input
    """Names the work that a core is doing. Findings carry it, and a fault halts the higher ranks."""
    core_names: tuple[str, ...] = ("core",)
    """What to call each of a slot's cores."""

    @property
    def subcores(self) -> int:
        return len(self.core_names)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(descend(self.body))

    @cached_property
    def accesses(self) -> tuple[Access, ...]:
        return tuple(access for each in self.statements for access in (*each.reads, *each.writes))

    @cached_property
    def memories(self) -> tuple[Memory, ...]:
        theirs = (memory for each in self.procedures for memory in each.memories)
        return tuple(dict.fromkeys((*(access.memory for access in self.accesses), *theirs)))

    @cached_property
    def procedures(self) -> tuple[Program, ...]:
        return tuple(dict.fromkeys(each.procedure for each in self.statements if isinstance(each, Call)))

    @cached_property
    def inputs(self) -> frozenset[Input]:
        """Those that it uses."""
        return frozenset(node for each in self.statements for node in each.nodes if isinstance(node, Input))

    @cached_property
    def variables(self) -> tuple[Var, ...]:
        targets = (each.target for each in self.statements if isinstance(each, Assigning))
        return tuple(dict.fromkeys(targets))

    @cached_property
    def sites(self) -> tuple[Site, ...]:
        return tuple(
            dict.fromkeys(each.site for each in self.statements if isinstance(each, Report | Suspend))
        )

    @cached_property
    def waits(self) -> bool:
        return any(isinstance(each, Suspend) for each in self.statements)
