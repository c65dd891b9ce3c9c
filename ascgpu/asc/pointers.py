"""Pointers to global memory."""

from __future__ import annotations

import operator
from typing import Any

from .. import dtypes
from ..dtypes import DType
from ..errors import CompileError, type_name
from ..ir.access import LOADED
from ..ir.builder import let, stateful
from ..ir.expr import Expr, Value
from ..ir.merge import Stateful
from .address_table import Region, resolve
from .define import checked, in_bytes, wide
from .signatures import Integer, check_argument


@stateful
class GlobalAddress(Stateful):
    """A typed pointer. `GlobalAddress(address, dtype)` passes device memory to a kernel.

    Inside a kernel, `GlobalAddress(pointer, dtype)` retypes a pointer, and `pointer + n` moves n elements
    on. The address can also be an integer that the kernel has loaded.
    """

    dtype: DType
    region: Region | None
    """None on the host."""
    offset: Any
    """In bytes from the region's base; on the host, the device address."""

    def __init__(
        self, address: GlobalAddress | Expr | int | None, dtype: Any, argument: Value = LOADED
    ) -> None:
        self.dtype = dtypes.of(dtype)
        if self.dtype.kind == "complex":
            raise TypeError(f"kernels do not take {self.dtype}")
        if isinstance(address, GlobalAddress):
            self.region, self.offset = address.region, address.offset
            return
        if isinstance(address, Expr):
            self.region, self.offset = resolve(check_argument("address", address, Integer), argument)
            return
        try:
            self.region, self.offset = None, operator.index(address or 0)
        except (TypeError, ValueError):
            raise TypeError(
                f"an address must be an int or a GlobalAddress, not {type_name(address)}"
            ) from None

    @classmethod
    def into(cls, region: Region, offset: Expr, dtype: DType) -> GlobalAddress:
        pointer = cls(None, dtype)
        pointer.region, pointer.offset = region, let(offset, "offset")
        return pointer

    def placed(self) -> Region:
        if self.region is None:
            raise CompileError("A device address must come into a kernel as an argument.")
        return self.region

    @checked
    def __add__(self, elements: Integer) -> GlobalAddress:
        if self.region is None and isinstance(elements, int):
            return GlobalAddress(self.offset + elements * self.dtype.size, self.dtype)
        return self.into(self.placed(), self.offset + in_bytes(elements, self.dtype), self.dtype)

    __radd__ = __add__

    @checked
    def __sub__(self, elements: Integer) -> GlobalAddress:
        return self + (-elements if isinstance(elements, int) else -wide(elements))
