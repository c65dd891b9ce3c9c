"""The IR as text, for people."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from .access import Access, Load
from .expr import Apply, Const, Expr, Input, Lane, Var, known, walk
from .statements import (
    Assign,
    Block,
    Break,
    Call,
    If,
    Instruction,
    Map,
    Observe,
    Product,
    Program,
    Reduce,
    Report,
    Signal,
    Statement,
    Suspend,
)


class Names:
    """Distinct identifiers that keep what they safely can of a hint, and are never reserved words."""

    def __init__(self) -> None:
        self._names: dict[object, str] = {}

    def __call__(self, thing: object, hint: str) -> str:
        if thing not in self._names:
            letters = re.sub("[^A-Za-z0-9]+", "_", hint).strip("_")[:32].lower()
            stem = letters if letters[:1].isalpha() else f"v{letters}"
            self._names[thing] = f"{stem}_{len(self._names)}"
        return self._names[thing]


def shared_nodes(roots: tuple[Expr, ...]) -> set[Expr]:
    """The computed nodes that are used more than once, and so deserve a name."""
    uses = Counter([*roots, *(operand for node in walk(roots) for operand in node.operands)])
    return {node for node, count in uses.items() if count > 1 and node.operands}


def describe(subject: Program | Statement) -> str:
    printer = _Printer()
    if isinstance(subject, Statement):
        return "\n".join(printer.lines([subject], ""))
    parameters = ", ".join(f"{printer.text(each)}: {each.dtype}" for each in subject.parameters)
    heading, procedures = f"program {subject.name}({parameters}):", map(describe, subject.procedures)
    return "\n".join([heading, *printer.lines(subject.body, "  "), "", *procedures])


class _Printer:
    def __init__(self) -> None:
        self.names = Names()
        self.unnamed: set[Expr] = set()
        self.named: set[Expr] = set()

    def lines(self, body: list[Statement], indent: str) -> Iterator[str]:
        for statement in body:
            self.unnamed, self.named = shared_nodes(statement.expressions), set()
            yield indent + self.heading(statement)
            for name, nested in statement.bodies.items():
                if name == "otherwise" and nested:
                    yield f"{indent}else:"
                yield from self.lines(nested, indent + "  ")

    def heading(self, statement: Statement) -> str:
        match statement:
            case Assign(target, value):
                return f"{self.text(target)} = {self.text(value)}"
            case Map(shape, stores, atomic):
                parts = (f"{self.access(each.access)} = {self.text(each.value)}" for each in stores)
                return f"{'atomic ' * atomic}map ({self.texts(shape)}): {'; '.join(parts)}"
            case Reduce(target, how, shape, value):
                return f"{self.text(target)} = {how} over ({self.texts(shape)}): {self.text(value)}"
            case If(condition, rare=rare):
                return f"if {'rarely ' * rare}{self.text(condition)}:"
            case Block(label=label):
                return f"{self.names(label, 'block')}:"
            case Break(label):
                return f"break {self.names(label, 'block')}"
            case Instruction(name=name, pipe=pipe, location=location):
                return f"{name}{f' on {pipe}' if pipe else ''}, line {location.lineno}:"
            case Report(site, values):
                return f"{'fault' if site.fatal else 'warn'} {site.kind}({self.texts(values)})"
            case Call(target, procedure, arguments):
                return f"{self.text(target)} = {procedure.name}({self.texts(arguments)})"
            case Signal(counter, value):
                return f"signal {self.access(counter)} = {self.text(value)}"
            case Observe(target, counter):
                return f"observe {self.text(target)} = {self.access(counter)}"
            case Suspend(site, values):
                return f"suspend, or fault {site.kind}({self.texts(values)})"
            case Product(shape, adds=adds):
                target_text, left, right = map(self.access, statement.matrices)
                heading = f"product ({self.texts(shape)}), adding if {self.text(adds)}"
                return f"{heading}: {target_text} = {left} @ {right}"
        return type(statement).__name__.lower() + ":" * bool(statement.bodies)

    def texts(self, nodes: tuple[Expr, ...]) -> str:
        return ", ".join(map(self.text, nodes))

    def text(self, node: Expr) -> str:
        if node in self.named:
            return self.names(node, "t")
        if node in self.unnamed:
            self.unnamed.remove(node)
            definition = self.text(node)
            self.named.add(node)
            return f"({self.names(node, 't')} := {definition})"
        match node:
            case Const():
                return str(known(node))
            case Var(name) | Input(name):
                return self.names(node, name)
            case Lane(axis):
                return f"lane{axis}"
            case Load(access):
                return self.access(access)
        assert isinstance(node, Apply)
        return f"{node.op.name}.{node.dtype}({self.texts(node.arguments)})"

    def access(self, access: Access) -> str:
        parts = {
            "base": self.text(access.base) if known(access.base) != 0 else "",
            "offset": self.text(access.offset),
            "strides": f"({self.texts(access.strides)})" if access.strides else "",
            "index": "" if access.index is None else self.text(access.index),
            "mask": "" if access.mask is None else self.text(access.mask),
        }
        described = ", ".join(f"{name}={text}" for name, text in parts.items() if text)
        return f"{self.names(access.memory, access.memory.name)}.{access.dtype}[{described}]"
