"""A function's source: its syntax tree, and the places in it."""

from __future__ import annotations

import ast
import inspect
from functools import cached_property
from tokenize import TokenError
from types import FunctionType

from ...errors import CompileError, Location

_SUPPORTED = (
    *(ast.AnnAssign, ast.Assert, ast.Assign, ast.AugAssign, ast.Break, ast.Continue, ast.Expr, ast.For),
    *(ast.If, ast.Pass, ast.Return, ast.While, ast.With),
    *(
        ast.Attribute,
        ast.BinOp,
        ast.BoolOp,
        ast.Call,
        ast.Compare,
        ast.Constant,
        ast.FormattedValue,
        ast.IfExp,
    ),
    *(ast.JoinedStr, ast.List, ast.Name, ast.Slice, ast.Starred, ast.Subscript, ast.Tuple, ast.UnaryOp),
)
_ADVICE: dict[type[ast.AST], str] = {
    **dict.fromkeys([ast.FunctionDef, ast.Lambda], "Define it outside the kernel, and mark it @asc.jit."),
    **dict.fromkeys([ast.ListComp, ast.GeneratorExp], "Write a loop over asc.static_range."),
    **dict.fromkeys([ast.Import, ast.ImportFrom], "Import it at the top of the file."),
    ast.Raise: "Use `assert`.",
}


class Source:
    """It is read when the function is defined, so that a later edit of the file cannot get in."""

    def __init__(self, function: FunctionType) -> None:
        self.name, self.filename = function.__name__, function.__code__.co_filename
        try:
            self._file, start = inspect.findsource(function)
        except OSError:
            self._file, start = [], 0
        self._first_line = start + 1

    @cached_property
    def _lines(self) -> list[str]:
        try:
            return inspect.getblock(self._file[self._first_line - 1 :])
        except (SyntaxError, TokenError):
            return []

    @cached_property
    def tree(self) -> ast.FunctionDef:
        # Under an `if`, an indented definition parses with its columns as they are.
        indented = "".join(self._lines[:1])[:1].isspace()
        try:
            found = ast.parse(("if 1:\n" if indented else "\n") + "".join(self._lines)).body[:1]
        except SyntaxError:
            found = []
        tree = found[0].body[0] if found and isinstance(found[0], ast.If) else next(iter(found), None)
        if not isinstance(tree, ast.FunctionDef) or tree.name != self.name:
            raise CompileError(
                f"The source of `{self.name}` cannot be read from {self.filename}. "
                "A kernel must be a plain `def` in a file, a notebook cell or the prompt of Python 3.13+."
            )
        for statement in tree.body:
            self._refuse_unsupported(statement)
        return tree

    def locate(self, node: ast.expr | ast.stmt, caller: Location | None = None) -> Location:
        line = self._lines[node.lineno - 2].rstrip()
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        start, stop = (len(line.encode()[:offset].decode()) for offset in (node.col_offset, end))
        return Location(
            self.filename, self._first_line + node.lineno - 2, self.name, line, start, stop, caller
        )

    def _refuse_unsupported(self, statement: ast.stmt) -> None:
        for node in ast.walk(statement):
            if isinstance(node, ast.expr | ast.stmt) and not isinstance(node, _SUPPORTED):
                message = (
                    f"A kernel cannot have this syntax ({type(node).__name__}). {_ADVICE.get(type(node), '')}"
                )
                raise CompileError(message.strip(), self.locate(node))
            if isinstance(node, ast.For | ast.While) and node.orelse:
                raise CompileError("A kernel's loop cannot have an `else`.", self.locate(node))
