"""Printing and asserting."""

from __future__ import annotations

import sys
from math import prod
from typing import Any

import numpy as np

from ...check.ordering import ALL
from ...check.require import require
from ...dtypes import DType, uint8, uint32
from ...errors import CompileError
from ...ir.expr import Value
from ...ir.statements import MAX_REPORTED_VALUES
from .. import log
from ..define import Refusal, fit, instruction, runs_on, wide
from ..frontend.scalars import truth
from ..shapes import ShapeInfo
from ..signatures import Integer, Number
from ..tensors import Tensor
from ..text import Text, from_format
from .watchpoints import CheckLocalMemoryIAParam, check_local_memory_ia

__all__ = [
    "CheckLocalMemoryIAParam",
    "ascendc_assert",
    "check_local_memory_ia",
    "dump_acc_chk_point",
    "dump_tensor",
    "printf",
    "trap",
]


@instruction("S", where="anywhere")
def printf(desc: str | Text, *params: Any) -> None:
    """Print as C does, or print an f-string. It appears when the launch ends, in order of block."""
    text = from_format(desc, params)
    log.append(lambda content: text.render(*np.frombuffer(content, np.int64).tolist()), text.words)


@instruction(ALL)
def dump_tensor(
    tensor: Tensor, desc: Integer, dump_size: Integer, shape_info: ShapeInfo | None = None
) -> None:
    """Print a tensor's first `dump_size` elements, with the number `desc` to tell it by."""
    where, dtype, shape = tensor.where, tensor.dtype, shape_info.extents if shape_info else ()
    if where not in ("GM", "UB", "L1", "L0C"):
        raise Refusal("wrong-position", f"a tensor in {where} cannot be dumped.")
    if where != "GM":
        runs_on("vector" if where == "UB" else "cube")
    data = tensor.access("tensor", [1], dtype=uint8), wide(fit("dump_size", dump_size, uint32) * dtype.size)
    words = [wide(each) for each in (desc, tensor.start, *shape)]
    log.append(lambda content: _describe(content, len(words), dtype, where), words, data)


@instruction(ALL)
def dump_acc_chk_point(tensor: Tensor, index: Integer, count_off: Integer, dump_size: Integer) -> None:
    """As `dump_tensor`, from element `count_off` on."""
    dump_tensor(tensor[fit("count_off", count_off, uint32)], fit("index", index, uint32), dump_size)


def _describe(content: bytes, count: int, dtype: DType, where: str) -> str:
    desc, start, *shape = np.frombuffer(content, np.int64, count).tolist()
    elements = np.frombuffer(content, dtype.numpy, offset=8 * count)
    if shape and min(shape) >= 0 and prod(shape) == len(elements):
        elements = elements.reshape(shape)
    shown = np.array2string(elements, 120, separator=", ", threshold=sys.maxsize, formatter={"all": str})
    return f"DumpTensor: desc={desc}, addr={start}, data_type={dtype}, position={where}\n{shown}\n"


def assert_that(holds: Value, message: Any = None) -> None:
    text = message if isinstance(message, Text) else Text(() if message is None else (str(message),))
    if len(text.words) > MAX_REPORTED_VALUES:
        raise CompileError(f"An assertion's message can show at most {MAX_REPORTED_VALUES} run-time values.")
    heading = "The assertion failed" + (": " if text.pieces else ".")
    require(holds, "assertion", lambda *words: heading + text.render(*words).rstrip("\n"), *text.words)


@instruction("S", where="anywhere")
def ascendc_assert(condition: Number, message: str | Text | None = None, *params: Any) -> None:
    """As `assert`, with a message in the manner of `printf`."""
    assert_that(truth(condition), None if message is None else from_format(message, params))


@instruction("S", where="anywhere")
def trap() -> None:
    require(False, "assertion", "The kernel called trap.")
