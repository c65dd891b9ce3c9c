"""Tensors, scalars, their lists, arrays and data buffers. None of them owns the memory that it points at."""

from __future__ import annotations

import enum
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..dtypes import DType, bool_, float32
from ..errors import AclError
from ..memory.arrays import dense_strides
from ..status import Status
from .arguments import Handle, each_of, held, integer, invalid, live, member
from .constants import DTYPES, aclDataType, aclFormat

__all__ = [
    "aclCreateBoolArray",
    "aclCreateDataBuffer",
    "aclCreateFloatArray",
    "aclCreateIntArray",
    "aclCreateScalar",
    "aclCreateScalarList",
    "aclCreateTensor",
    "aclCreateTensorList",
    "aclDataTypeSize",
    "aclDestroyBoolArray",
    "aclDestroyDataBuffer",
    "aclDestroyFloatArray",
    "aclDestroyIntArray",
    "aclDestroyScalar",
    "aclDestroyScalarList",
    "aclDestroyTensor",
    "aclDestroyTensorList",
    "aclGetBoolArraySize",
    "aclGetDataBufferAddr",
    "aclGetDataBufferSize",
    "aclGetDataBufferSizeV2",
    "aclGetDataType",
    "aclGetFloatArraySize",
    "aclGetFormat",
    "aclGetIntArraySize",
    "aclGetRawTensorAddr",
    "aclGetScalarListSize",
    "aclGetStorageShape",
    "aclGetTensorListSize",
    "aclGetViewOffset",
    "aclGetViewShape",
    "aclGetViewStrides",
    "aclInitTensor",
    "aclSetRawTensorAddr",
    "aclUpdateDataBuffer",
]

_INVALID = Status.ACLNN_ERR_PARAM_INVALID


@dataclass(eq=False)
class aclTensor(Handle):
    shape: tuple[int, ...]
    data_type: enum.IntEnum
    strides: tuple[int, ...]
    offset: int
    format: enum.IntEnum
    storage_shape: tuple[int, ...]
    address: int | None

    @property
    def dtype(self) -> DType:
        return DTYPES[self.data_type]


@dataclass(eq=False)
class aclScalar(Handle):
    value: bool | int | float | complex
    dtype: DType


@dataclass(eq=False)
class aclIntArray(Handle):
    values: tuple[int, ...]


@dataclass(eq=False)
class aclFloatArray(Handle):
    values: tuple[float, ...]


@dataclass(eq=False)
class aclBoolArray(Handle):
    values: tuple[bool, ...]


@dataclass(eq=False)
class aclTensorList(Handle):
    tensors: tuple[aclTensor | None, ...]


@dataclass(eq=False)
class aclScalarList(Handle):
    scalars: tuple[aclScalar, ...]


@dataclass(eq=False)
class aclDataBuffer(Handle):
    data: Any
    size: int


def _data_type(dataType: int) -> enum.IntEnum:
    chosen = member("dataType", dataType, aclDataType)
    if chosen not in DTYPES:
        raise AclError(Status.ACL_ERROR_FEATURE_UNSUPPORTED, f"{chosen.name} is not implemented")
    return chosen


def _dims(name: str, values: Iterable[int]) -> tuple[int, ...]:
    return each_of(name, values, integer)


def _address(name: str, address: int | None) -> int | None:
    return None if address is None else integer(name, address) or None


def aclDataTypeSize(dataType: int) -> int:
    return DTYPES[_data_type(dataType)].size


def aclCreateTensor(
    viewDims: Iterable[int],
    dataType: int,
    stride: Iterable[int] | None,
    offset: int,
    format: int,
    storageDims: Iterable[int] | None,
    tensorData: int | None,
) -> aclTensor:
    """Strides and the offset count elements. None stands for dense strides, and for the view's own dims."""
    shape = _dims("viewDims", viewDims)
    strides = dense_strides(shape) if stride is None else _dims("stride", stride)
    if len(strides) != len(shape):
        raise invalid(f"`stride` has {len(strides)} entries, and `viewDims` has {len(shape)}")
    storage = shape if storageDims is None else _dims("storageDims", storageDims)
    address = _address("tensorData", tensorData)
    layout = member("format", format, aclFormat)
    return aclTensor(
        shape, _data_type(dataType), strides, integer("offset", offset), layout, storage, address
    )


def _tensor(tensor: aclTensor) -> aclTensor:
    return live("tensor", tensor, aclTensor, _INVALID)


def aclInitTensor(
    tensor: aclTensor,
    viewDims: Iterable[int],
    dataType: int,
    stride: Iterable[int] | None,
    offset: int,
    format: int,
    storageDims: Iterable[int] | None,
    tensorDataAddr: int | None,
) -> None:
    """Rewrite every field, as `aclCreateTensor` would set it."""
    fields = vars(_tensor(tensor))
    fields.update(
        vars(aclCreateTensor(viewDims, dataType, stride, offset, format, storageDims, tensorDataAddr))
    )


def aclSetRawTensorAddr(tensor: aclTensor, addr: int | None) -> None:
    _tensor(tensor).address = _address("addr", addr)


def aclDestroyTensor(tensor: aclTensor) -> None:
    _tensor(tensor).destroyed = True


def aclGetViewShape(tensor: aclTensor) -> list[int]:
    return list(_tensor(tensor).shape)


def aclGetViewStrides(tensor: aclTensor) -> list[int]:
    return list(_tensor(tensor).strides)


def aclGetViewOffset(tensor: aclTensor) -> int:
    return _tensor(tensor).offset


def aclGetStorageShape(tensor: aclTensor) -> list[int]:
    return list(_tensor(tensor).storage_shape)


def aclGetDataType(tensor: aclTensor) -> int:
    return _tensor(tensor).data_type


def aclGetFormat(tensor: aclTensor) -> int:
    return _tensor(tensor).format


def aclGetRawTensorAddr(tensor: aclTensor) -> int | None:
    return _tensor(tensor).address


def aclCreateScalar(value: Any, dataType: int) -> aclScalar:
    """The value is rounded to a float type; an integer type must hold it exactly."""
    dtype = DTYPES[_data_type(dataType)]
    return aclScalar(held("value", value, dtype), dtype)


def aclDestroyScalar(scalar: aclScalar) -> None:
    live("scalar", scalar, aclScalar, _INVALID).destroyed = True


def aclCreateIntArray(value: Iterable[int]) -> aclIntArray:
    return aclIntArray(each_of("value", value, partial(integer, low=-(1 << 63))))


def aclGetIntArraySize(array: aclIntArray) -> int:
    return len(live("array", array, aclIntArray, _INVALID).values)


def aclDestroyIntArray(array: aclIntArray) -> None:
    live("array", array, aclIntArray, _INVALID).destroyed = True


def aclCreateFloatArray(value: Iterable[float]) -> aclFloatArray:
    return aclFloatArray(each_of("value", value, partial(held, dtype=float32)))


def aclGetFloatArraySize(array: aclFloatArray) -> int:
    return len(live("array", array, aclFloatArray, _INVALID).values)


def aclDestroyFloatArray(array: aclFloatArray) -> None:
    live("array", array, aclFloatArray, _INVALID).destroyed = True


def aclCreateBoolArray(value: Iterable[bool]) -> aclBoolArray:
    return aclBoolArray(each_of("value", value, partial(held, dtype=bool_)))


def aclGetBoolArraySize(array: aclBoolArray) -> int:
    return len(live("array", array, aclBoolArray, _INVALID).values)


def aclDestroyBoolArray(array: aclBoolArray) -> None:
    live("array", array, aclBoolArray, _INVALID).destroyed = True


def _tensor_or_none(name: str, tensor: Any) -> aclTensor | None:
    return None if tensor is None else live(name, tensor, aclTensor, _INVALID)


def _scalar(name: str, scalar: Any) -> aclScalar:
    return live(name, scalar, aclScalar, _INVALID)


def _destroy(*handles: Handle | None) -> None:
    for handle in filter(None, handles):
        handle.destroyed = True


def aclCreateTensorList(value: Iterable[aclTensor | None]) -> aclTensorList:
    return aclTensorList(each_of("value", value, _tensor_or_none))


def aclGetTensorListSize(tensorList: aclTensorList) -> int:
    return len(live("tensorList", tensorList, aclTensorList, _INVALID).tensors)


def aclDestroyTensorList(array: aclTensorList) -> None:
    """It destroys the tensors too."""
    _destroy(array, *each_of("array", live("array", array, aclTensorList, _INVALID).tensors, _tensor_or_none))


def aclCreateScalarList(value: Iterable[aclScalar]) -> aclScalarList:
    return aclScalarList(each_of("value", value, _scalar))


def aclGetScalarListSize(scalarList: aclScalarList) -> int:
    return len(live("scalarList", scalarList, aclScalarList, _INVALID).scalars)


def aclDestroyScalarList(array: aclScalarList) -> None:
    """It destroys the scalars too."""
    _destroy(array, *each_of("array", live("array", array, aclScalarList, _INVALID).scalars, _scalar))


def aclCreateDataBuffer(data: Any, size: int) -> aclDataBuffer:
    buffer = aclDataBuffer(None, 0)
    aclUpdateDataBuffer(buffer, data, size)
    return buffer


def aclUpdateDataBuffer(dataBuffer: aclDataBuffer, data: Any, size: int) -> None:
    buffer, size = live("dataBuffer", dataBuffer, aclDataBuffer), integer("size", size)
    if data is None and size:
        raise invalid(f"`data` is None, so `size` must be 0, not {size}")
    buffer.data, buffer.size = data, size


def aclGetDataBufferAddr(dataBuffer: aclDataBuffer) -> Any:
    return live("dataBuffer", dataBuffer, aclDataBuffer).data


def aclGetDataBufferSizeV2(dataBuffer: aclDataBuffer) -> int:
    return live("dataBuffer", dataBuffer, aclDataBuffer).size


def aclGetDataBufferSize(dataBuffer: aclDataBuffer) -> int:
    """The deprecated form, which gives the low 32 bits."""
    return aclGetDataBufferSizeV2(dataBuffer) & 0xFFFF_FFFF


def aclDestroyDataBuffer(dataBuffer: aclDataBuffer) -> None:
    live("dataBuffer", dataBuffer, aclDataBuffer).destroyed = True
