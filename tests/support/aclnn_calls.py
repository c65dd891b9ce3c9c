"""Making an aclnn call from the arguments of the `ops` function."""

import inspect

import numpy as np

from ascgpu import acl, dtypes, ops
from ascgpu.acl.aclnn import c_parameters
from ascgpu.acl.constants import DTYPES
from ascgpu.ops.parameters import Kind
from ascgpu.ops.table import Output

CODES = {dtype: code for code, dtype in DTYPES.items()}
_SCALARS = {bool: acl.ACL_BOOL, int: acl.ACL_INT64, float: acl.ACL_DOUBLE, complex: acl.ACL_COMPLEX128}
_OFFSET, _JUNK = 3, 0x5A


class OnDevice:
    """An array in device memory. If `awkward`, it is offset and transposed, with gaps that hold junk."""

    def __init__(self, array, awkward=False):
        padded = tuple(extent + awkward for extent in array.shape)
        self._memory = np.full(array.itemsize * (_OFFSET + int(np.prod(padded))), _JUNK, np.uint8)
        offset = _OFFSET * awkward
        whole = np.ndarray(padded, array.dtype, self._memory, offset * array.itemsize, order="CF"[awkward])
        self._view = whole[(*map(slice, array.shape), ...)]
        self._view[...] = array
        self.address = acl.aclrtMalloc(self._memory.nbytes, 0)
        self._copy(self.address, self._memory)
        strides = [stride // array.itemsize for stride in self._view.strides]
        code = CODES[dtypes.of(array.dtype)]
        self.tensor = acl.aclCreateTensor(
            array.shape, code, strides, offset, acl.ACL_FORMAT_ND, padded, self.address
        )

    def _copy(self, target, source):
        acl.aclrtMemcpy(target, self._memory.nbytes, source, self._memory.nbytes, acl.ACL_MEMCPY_DEFAULT)

    def get(self):
        self._copy(self._memory, self.address)
        array = self._view.copy()
        self._view.view(f"V{array.itemsize}")[...] = bytes([_JUNK] * array.itemsize)
        assert (self._memory == _JUNK).all(), "bytes outside the view were written"
        return array


def second_phase(name, size, executor, stream=None):
    workspace = acl.aclrtMalloc(size, 0) if size else None
    getattr(acl, f"aclnn{name}")(workspace, size, executor, stream)
    acl.aclrtSynchronizeStream(stream)
    if workspace:
        acl.aclrtFree(workspace)


def call_aclnn(operator, call, models):
    """Give each output, for which `models` has an array of its shape and type, a list of them, or None."""
    bound = call.to(inspect.signature(getattr(ops, operator.python_name)).bind)
    bound.apply_defaults()
    blanks = {
        each.name: nested(np.ones_like, model) for each, model in zip(operator.outputs, models, strict=True)
    }
    values, placed, arguments = (
        bound.arguments | {each.name: blanks[each.name] for each in operator.separate_outputs},
        {},
        [],
    )
    for each in c_parameters(operator):
        value = values[each.name]
        if isinstance(each, Output) or each.holds_tensors:
            value = placed[each.name] = nested(lambda array: OnDevice(array, awkward=True), value)
            value = nested(lambda it: it.tensor, value)
            value = acl.aclCreateTensorList(value) if isinstance(value, list) else value
        elif value is not None:
            value = _described(each.kind, each.plain(value))
        arguments.append(value)
    second_phase(operator.name, *getattr(acl, f"aclnn{operator.name}GetWorkspaceSize")(*arguments))
    return [nested(OnDevice.get, placed[each.name]) for each in operator.outputs]


def _described(kind, value):
    if kind is Kind.SCALAR:
        return acl.aclCreateScalar(value, _SCALARS[type(value)])
    return (
        acl.aclCreateIntArray(value) if kind is Kind.INTS else CODES[value] if kind is Kind.DTYPE else value
    )


def nested(function, value):
    if isinstance(value, list | tuple):
        return [nested(function, each) for each in value]
    return None if value is None else function(value)
