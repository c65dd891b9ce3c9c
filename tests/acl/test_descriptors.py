import numpy as np
import pytest

from ascgpu import acl, dtypes
from tests.support.acl_calls import fails, tensor


def fields(described):
    names = "ViewShape DataType ViewStrides ViewOffset Format StorageShape RawTensorAddr"
    return [getattr(acl, f"aclGet{name}")(described) for name in names.split()]


def test_a_tensor_gives_back_what_it_was_given():
    described = acl.aclCreateTensor([3, 2], acl.ACL_BF16, [1, 3], 4, acl.ACL_FORMAT_NC, [10], None)
    assert fields(described) == [[3, 2], 27, [1, 3], 4, 35, [10], None]
    fails(100000, "`offset` is -1", acl.aclInitTensor, described, [1], 0, None, -1, 2, None, None)
    acl.aclSetRawTensorAddr(described, 64)
    assert fields(described) == [[3, 2], 27, [1, 3], 4, 35, [10], 64]
    acl.aclInitTensor(described, np.array([2, 0, 3]), acl.ACL_INT8, None, 0, acl.ACL_FORMAT_ND, None, 128)
    assert fields(described) == [[2, 0, 3], 2, [3, 3, 1], 0, 2, [2, 0, 3], 128]
    acl.aclDestroyTensor(described)
    fails(161002, "destroyed", acl.aclDestroyTensor, described)
    fails(161001, "not None", acl.aclGetViewShape, None)
    fails(161001, "not None", acl.aclSetRawTensorAddr, None, 64)


def test_bad_tensors_and_scalars():
    fails(100000, "`stride[0]` is -1", tensor, None, [2], [-1])
    fails(100000, "`stride` has 2 entries", tensor, None, [2], [1, 1])
    fails(100000, "`viewDims` must be a list", tensor, None, 2)
    fails(200006, "ACL_INT4 is not implemented", tensor, None, [2], [1], 0, acl.ACL_INT4)
    fails(100000, "int8 cannot hold", acl.aclCreateScalar, 300, acl.ACL_INT8)
    fails(100000, "int32 cannot hold", acl.aclCreateScalar, 1.5, acl.ACL_INT32)


def test_a_scalar_is_rounded_to_its_type():
    scalar = acl.aclCreateScalar(2049, acl.ACL_FLOAT16)
    assert (scalar.value, scalar.dtype) == (2048, dtypes.float16)


@pytest.mark.parametrize(
    ("kind", "given", "kept", "bad"),
    [
        ("Int", [-(1 << 63), np.int8(2)], (-(1 << 63), 2), 1.5),
        ("Float", [2**24 + 1, 0.5], (2.0**24, 0.5), "1"),
        ("Bool", [2, False], (True, False), None),
    ],
)
def test_an_array_copies_its_values(kind, given, kept, bad):
    create, size, destroy = (
        getattr(acl, f"acl{each}".format(kind))
        for each in ("Create{}Array", "Get{}ArraySize", "Destroy{}Array")
    )
    values = list(given)
    array = create(values)
    values.clear()
    assert (array.values, size(array), size(create([]))) == (kept, 2, 0)
    destroy(array)
    fails(161002, "destroyed", destroy, array)
    fails(161001, "not None", size, None)
    fails(100000, "`value[1]` must be", create, [1, bad])


def test_destroying_a_list_destroys_its_members():
    first, second, scalar = tensor(None, [1]), tensor(None, [2]), acl.aclCreateScalar(1, acl.ACL_INT32)
    tensors, scalars = acl.aclCreateTensorList([first, None]), acl.aclCreateScalarList([scalar])
    overlapping = acl.aclCreateTensorList([second, first])
    assert (tensors.tensors, acl.aclGetTensorListSize(tensors)) == ((first, None), 2)
    assert acl.aclGetScalarListSize(scalars) == 1
    fails(161002, "`value[0]` must be of type aclTensor", acl.aclCreateTensorList, [scalar])
    fails(161001, "`value[0]` must be of type aclScalar", acl.aclCreateScalarList, [None])
    acl.aclDestroyTensorList(tensors)
    acl.aclDestroyScalarList(scalars)
    fails(161002, "destroyed", acl.aclGetTensorListSize, tensors)
    fails(161002, "destroyed", acl.aclDestroyScalar, scalar)
    fails(161002, "`array[1]` has been destroyed", acl.aclDestroyTensorList, overlapping)
    assert acl.aclGetViewShape(second) == [2]


def test_a_data_buffer():
    fails(100000, "`size` must be 0", acl.aclCreateDataBuffer, None, 8)
    buffer = acl.aclCreateDataBuffer(None, 0)
    acl.aclUpdateDataBuffer(buffer, 64, (1 << 32) + 8)
    getters = (acl.aclGetDataBufferAddr, acl.aclGetDataBufferSizeV2, acl.aclGetDataBufferSize)
    assert [get(buffer) for get in getters] == [64, (1 << 32) + 8, 8]
    acl.aclDestroyDataBuffer(buffer)
    fails(100000, "destroyed", acl.aclGetDataBufferAddr, buffer)
