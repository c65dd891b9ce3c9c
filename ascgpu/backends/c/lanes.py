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
    ) -> None:
        self.statement, self.private, self.rare = statement, private, rare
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

    def lane(self, elements: Mapping[Access, str] = {}, store: str = "{element} = {value};") -> list[str]:
        """What one lane does. `elements` puts other text in place of some accesses' elements."""
        lines: list[str] = []

        def define(node: Expr, text: str) -> str:
            lines.append(temporary(node, f"t{len(lines)}", text))
            return f"t{len(lines) - 1}"

        def element(access: Access) -> str:
            return elements.get(access) or self.element(access, write)

        def special(write: Writer, node: Expr) -> str | None:
            if isinstance(node, Load):
                mask = node.access.mask
                return (
                    element(node.access) if mask is None else f"({write(mask)} ? {element(node.access)} : 0)"
                )
            if isinstance(node, Lane):
                return self.lanes[node.axis]
            return None if node.varying else self._uniform(node, "a")

        statement = self.statement
        write = Writer(statement.expressions, special, define)
        if isinstance(statement, Reduce):
            value = write(statement.value)
            if statement.how == "any":
                return [*lines, f"result |= {value};"]
            value = define(statement.value, value)
            return [*lines, f"result = {statement.how[:3].upper()}(result, {value});"]
        stores = []
        for each in statement.stores:
            value = write(each.value) if len(statement.stores) == 1 else define(each.value, write(each.value))
            guard = "" if each.access.mask is None else f"if ({write(each.access.mask)}) "
            stores.append(guard + store.format(element=element(each.access), value=value))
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
    synchronize: Callable[[Program, Collection[Memory]], Program] = lambda program, _: program
