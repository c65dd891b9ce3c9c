"""Lists of tensors in global memory: made on the host, read in a kernel.

In 64-bit words: the byte offset of the addresses; for each tensor its rank and index, then its extents;
the addresses.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..check.kinds import Severity
from ..drivers import home_of
from ..dtypes import DType, float32, int64, uint32, uint64
from ..errors import CompileError, type_name
from ..ir.access import MEMBER, ONE, ZERO
from ..ir.arithmetic import cast
from ..ir.builder import current, stateful
from ..ir.control import Junction, branch, loop
from ..ir.expr import Expr
from ..ir.merge import Stateful
from ..memory.foreign import borrow_tensors
from .define import checked, instruction, wide, within
from .pointers import GlobalAddress
from .signatures import Integer
from .tensors import GlobalTensor

_UNCHECKED = uint32.limits[1]


class TensorList:
    """Pass it to a kernel, which reads it with `ListTensorDesc`.

    The tensors are arrays, or `GlobalAddress`es of device memory, whose `shapes` must then be given.
    """

    def __init__(self, tensors: Sequence[Any], shapes: Sequence[Sequence[int]] | None = None) -> None:
        self.tensors = list(tensors)
        self.tensors[:] = borrow_tensors(
            [f"tensors[{each}]" for each in range(len(self.tensors))], self.tensors
        )
        for index, tensor in enumerate(self.tensors):
            if home_of(tensor) is None and not (isinstance(tensor, GlobalAddress) and shapes is not None):
                problem = f"must be an array, or a GlobalAddress with `shapes` given, not {type_name(tensor)}"
                raise TypeError(f"tensor {index} {problem}")
        shapes = [tensor.shape for tensor in self.tensors] if shapes is None else shapes
        self.shapes = [tuple(map(operator.index, shape)) for shape in shapes]
        if len(self.shapes) != len(self.tensors) or any(min(shape, default=0) < 0 for shape in self.shapes):
            raise ValueError("`shapes` must have one shape for each tensor, with no negative extent")

    def words(self, addresses: Sequence[int] | None = None) -> NDArray[np.uint64]:
        """The list as it lies in memory. Unless addresses are given, its tensors must be in device memory."""
        if addresses is None:
            if not all(isinstance(tensor, GlobalAddress) for tensor in self.tensors):
                raise ValueError(
                    "an array has a device address only during a launch; pass the TensorList itself"
                )
            addresses = [tensor.offset for tensor in self.tensors]
        described = [
            word for index, shape in enumerate(self.shapes) for word in (len(shape) | index << 32, *shape)
        ]
        return np.array(
            [8 * (1 + len(described)), *described, *(each % (1 << 64) for each in addresses)], np.uint64
        )


@stateful
class TensorDesc(Stateful):
    """One tensor of a list, once `get_desc` has filled it in."""

    dtype: DType
    pointer: GlobalAddress
    words: GlobalTensor
    """From its rank and index on."""

    @checked
    def __init__(self, dtype: DType = float32) -> None:
        self.dtype = dtype

    def set_shape_addr(self, shape_ptr: Any) -> None:
        """Ascend C needs room for the extents; here they are read from the list itself."""

    def _word(self, index: Integer) -> Expr:
        try:
            return self.words.get_value(index)
        except CompileError:
            raise CompileError("This TensorDesc has not been filled in by get_desc.") from None

    def get_dim(self) -> Expr:
        return self._word(0) & _UNCHECKED

    def get_index(self) -> Expr:
        return self._word(0) >> 32

    @instruction("S")
    def get_shape(self, offset: Integer) -> Expr:
        within("offset", wide(offset), 0, wide(self.get_dim()) - 1)
        return self._word(1 + wide(offset))

    def get_data_ptr(self) -> GlobalAddress:
        return self.pointer

    def get_data_obj(self) -> GlobalTensor:
        return GlobalTensor(self.pointer)


@stateful
class ListTensorDesc(Stateful):
    words: GlobalTensor

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.words = GlobalTensor()
        if args or kwargs:
            self.init(*args, **kwargs)

    @instruction("S")
    def init(
        self, data: GlobalAddress, length: Integer = _UNCHECKED, shape_size: Integer = _UNCHECKED
    ) -> None:
        """Reads stay within `length` bytes; `shape_size`, if given, must be the number of tensors."""
        self.words = GlobalTensor(GlobalAddress(data, uint64), wide(length) // uint64.size)
        expected = wide(shape_size)

        def check_size() -> None:
            within("shape_size", expected, size := wide(self.get_size()), size)

        branch(expected != _UNCHECKED, check_size)

    def _walk(self, wanted: Integer) -> tuple[Expr, Expr]:
        """The number and the first word of a tensor's description, or of the one past the last."""
        builder, key, table = current(), (object(), "tensor"), wide(self.words.get_value(0)) // uint64.size
        builder.set(key, (ZERO, ONE))

        def step(end: Junction) -> None:
            index, word = builder.get(key)
            branch((index == wide(wanted)) | (word >= table), end.jump)
            builder.set(
                key, (wide(index + 1), wide(word + 1 + wide(self.words.get_value(word) & _UNCHECKED)))
            )

        loop(step)
        index, word = builder.get(key)
        return index, word

    def get_size(self) -> Expr:
        return cast(self._walk(-1)[0], uint32)

    @instruction("S")
    def get_data_ptr(self, index: Integer, dtype: DType) -> GlobalAddress:
        within("index", wide(index), 0, wide(self.get_size()) - 1, Severity.FATAL)
        address = self.words.get_value(wide(self.words.get_value(0)) // uint64.size + wide(index))
        listed = self.words.region.argument
        return GlobalAddress(address, dtype, wide((cast(index, int64) + 1) * MEMBER + listed % MEMBER))

    @instruction("S")
    def get_desc(self, desc: TensorDesc, index: Integer) -> None:
        desc.pointer = self.get_data_ptr(index, desc.dtype)
        desc.words = self.words[self._walk(index)[1]]
