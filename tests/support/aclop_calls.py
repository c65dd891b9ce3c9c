"""Shorthands for the tests of the single-operator API."""

import json

import numpy as np

from ascgpu import acl, dtypes
from tests.support.acl_calls import download, upload
from tests.support.aclnn_calls import CODES


def desc(shape, dtype="float32", layout=acl.ACL_FORMAT_ND):
    return acl.aclCreateTensorDesc(CODES[dtypes.of(dtype)], shape, layout)


def attributes(**values):
    """Each is given as the setter's suffix and the value."""
    attr = acl.aclopCreateAttr()
    for name, (kind, value) in values.items():
        getattr(acl, f"aclopSetAttr{kind}")(attr, name, value)
    return attr


class Data:
    """An array on the device, with its description and its buffer."""

    def __init__(self, values, dtype=np.float32, layout=acl.ACL_FORMAT_ND):
        self.array = array = np.array(values, dtype)
        self.desc, self.address = desc(array.shape, dtype, layout), upload(array)
        self.buffer = acl.aclCreateDataBuffer(self.address, array.nbytes)

    def read(self):
        return download(self.address, self.array.size, self.array.dtype)


def sides(inputs, outputs):
    return [
        [getattr(each, part) for each in side] for side in (inputs, outputs) for part in ("desc", "buffer")
    ]


def execute(op_type, inputs, outputs, attr=None, stream=None):
    acl.aclopExecuteV2(op_type, *sides(inputs, outputs), attr, stream)


def compile_and_execute(op_type, inputs, outputs, attr=None):
    acl.aclopCompileAndExecute(
        op_type, *sides(inputs, outputs), attr, acl.ACL_ENGINE_SYS, acl.ACL_COMPILE_SYS, None, None
    )


def tensor(shape, type="float", **more):
    return {"type": type, "format": "ND", "shape": shape, **more}


def model(op, inputs, outputs, **more):
    return {"op": op, "input_desc": inputs, "output_desc": outputs, **more}


def load(*models):
    acl.aclopLoad(json.dumps(models).encode())


def unary(op, shape=(2,), **more):
    return model(op, [tensor(shape)], [tensor(shape)], **more)
