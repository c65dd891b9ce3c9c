"""Each `Map` and `Reduce` becomes a function of its scalars, so that look-alikes share one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from math import prod

from ...dtypes import int32
from ...ir.access import Access, Load, Memory
from ...ir.expr import Const, Expr, Lane, known
from ...ir.statements import Map, Program, Reduce
from .syntax import Writer, c_type, literal, temporary

NAME = "NAME"
"""Stands for the function's name in its text, until it is known to be new."""


class LaneFunction:
    """The parts of such a function that C and CUDA share."""

    def __init__(
        self,
        statement: Map | Reduce,
        scalar: Callable[[Expr], str],
        address: Callable[[Access], str],
        private: Collection[Memory],
        rare: bool,
        may_inline: bool,
    ) -> None:
        self.statement, self.private, self.rare, self.may_inline = statement, private, rare, may_inline
        self.accesses = tuple(dict.fromkeys((*statement.reads, *statement.writes)))
        self._scalar, self._address = scalar, address
        self._parameters: dict[object, tuple[str, str, str]] = {}
        self.extents = [self._uniform(extent, "n") for extent in statement.shape]
        self.lanes = [f"i{axis}" for axis in range(len(statement.shape))]

    @property
    def size(self) -> int | None:
        """The number of lanes, if it is constant."""
        extents = [known(extent) for extent in self.statement.shape]
        return None if None in extents else prod(extents)

    @property
    def result(self) -> str:
        return c_type(self.statement.target.dtype) if isinstance(self.statement, Reduce) else "void"

    def parameters(self) -> list[str]:
        return [f"{kind}{name}" for kind, name, _ in self._parameters.values()]

    def names(self) -> list[str]:
        return [name for _, name, _ in self._parameters.values()]

    def arguments(self) -> list[str]:
        return [argument for _, _, argument in self._parameters.values()]

    def pointer(self, access: Access) -> str:
        kind = f"{c_type(access.dtype)} *"
        return self._parameter(access, kind, "p", lambda: f"({kind})({self._address(access)})")

    def stride(self, access: Access, axis: int) -> str:
        return self._uniform(access.strides[axis], "s")

    def element(self, access: Access, write: Writer | None = None) -> str:
        """The element that the current lane touches."""
        if access.memory in self.private:
            return f"{self.pointer(access)}[turn]"
        if access.index is not None and write:
            # Local memories are small, and 32-bit indices are what vector units gather by.
            return f"{self.pointer(access)}[{'(i32)' * (not access.memory.is_global)}{write(access.index)}]"
        terms = [
            lane if known(access.strides[axis]) == 1 else f"{lane} * {self.stride(access, axis)}"
            for axis, lane in enumerate(self.lanes)
            if known(access.strides[axis]) != 0
        ]
        return f"{self.pointer(access)}[{' + '.join(terms) or 0}]"

    def _writer(
        self, roots: tuple[Expr, ...], elements: Mapping[Access, str], staged: Mapping[Expr, str]
    ) -> tuple[Writer, list[str]]:
        """A writer for one lane, and the lines that it names values in."""
        lines: list[str] = []

        def define(node: Expr, text: str) -> str:
            lines.append(temporary(node, f"t{len(lines)}", text))
            return f"t{len(lines) - 1}"

        def special(write: Writer, node: Expr) -> str | None:
            if node in staged:
                return staged[node]
            if isinstance(node, Load):
                element, mask = (
                    elements.get(node.access) or self.element(node.access, write),
                    node.access.mask,
                )
                return element if mask is None else f"({write(mask)} ? {element} : 0)"
            if isinstance(node, Lane):
                return self.lanes[node.axis]
            return None if node.varying else self._uniform(node, "a")

        return Writer(roots, special, define), lines

    def assign(
        self, target: str, value: Expr, elements: Mapping[Access, str], staged: Mapping[Expr, str]
    ) -> list[str]:
        """Work out a part of one lane's value."""
        write, lines = self._writer((value,), elements, staged)
        text = write(value)
        return [*lines, f"{target} = {text};"]

    def lane(
        self,
        elements: Mapping[Access, str] = {},
        store: str = "{element} = {value};",
        staged: Mapping[Expr, str] = {},
    ) -> list[str]:
        """What one lane does. `elements` and `staged` put other text in place of some accesses and nodes."""
        statement = self.statement
        write, lines = self._writer(statement.expressions, elements, staged)
        if isinstance(statement, Reduce):
            value = write(statement.value)
            if statement.how == "any":
                return [*lines, f"result |= {value};"]
            value = write.define(statement.value, value)
            return [*lines, f"result = {statement.how[:3].upper()}(result, {value});"]
        stores = []
        for each in statement.stores:
            value = (
                write(each.value)
                if len(statement.stores) == 1
                else write.define(each.value, write(each.value))
            )
            guard = "" if each.access.mask is None else f"if ({write(each.access.mask)}) "
            element = elements.get(each.access) or self.element(each.access, write)
            stores.append(guard + store.format(element=element, value=value))
        return [*lines, *stores]

    def declare_result(self) -> list[str]:
        statement = self.statement
        if isinstance(statement, Map):
            return []
        dtype = (
            int32 if statement.how == "any" else statement.target.dtype
        )  # loops over bool do not vectorise
        return [f"{c_type(dtype)} result = {literal(Const(dtype.storage.type(statement.identity), dtype))};"]

    def _uniform(self, node: Expr, prefix: str) -> str:
        if isinstance(node, Const):
            return literal(node)
        return self._parameter(node, f"{c_type(node.dtype)} ", prefix, lambda: self._scalar(node))

    def _parameter(self, key: object, kind: str, prefix: str, argument: Callable[[], str]) -> str:
        if key not in self._parameters:
            self._parameters[key] = (kind, f"{prefix}{len(self._parameters)}", argument())
        return self._parameters[key][1]


@dataclass(frozen=True)
class Dialect:
    suffix: str
    define_function: Callable[[LaneFunction], list[str]]
    product_loops: Callable[[str], list[str]]
    """The body of a `Product` of one C type."""
    private_registers: Callable[[Program], Mapping[Memory, Access]] = lambda _: {}
    """The registers of which each thread holds only its own lanes, with one access to each."""
    prepare: Callable[[Program, Collection[Memory]], Program] = lambda program, _: program
    """The last pass, which is given the private registers."""
    declarations: Callable[[Program], list[str]] = lambda _: []
