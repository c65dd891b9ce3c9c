import numpy as np

import ascgpu
from ascgpu import acl
from tests.support.acl_calls import download, fails, tensor, upload


def test_add_on_views_in_two_phases(device):
    x, y, out = (
        upload(np.arange(8, dtype=np.float32)),
        upload(np.array([9, 10, 20], np.int16)),
        acl.aclrtMalloc(48, 0),
    )
    transposed, row = tensor(x, [3, 2], [1, 3], offset=2), tensor(y, [2], offset=1, dtype=acl.ACL_INT16)
    stream, alpha = acl.aclrtCreateStream(), acl.aclCreateScalar(0.5, acl.ACL_FLOAT16)
    target = tensor(out, [3, 2], [4, 2])
    size, executor = acl.aclnnAddGetWorkspaceSize(transposed, row, alpha, target)
    assert not any(download(out, 12))
    acl.aclnnAdd(None, size, executor, stream)
    fails(161002, "has run already", acl.aclnnAdd, None, size, executor, stream)
    acl.aclnnInplaceAdd(None, *acl.aclnnInplaceAddGetWorkspaceSize(target, target, alpha), stream)
    acl.aclrtSynchronizeStream(stream)
    assert download(out, 12) == [1.5 * each for each in (7, 0, 15, 0, 8, 0, 16, 0, 9, 0, 17, 0)]


def test_add_refuses_views_that_it_cannot_trust(device):
    address, one = acl.aclrtMalloc(32, 0), acl.aclCreateScalar(1, acl.ACL_INT64)
    good, first_phase = tensor(address, [8]), acl.aclnnAddGetWorkspaceSize
    fails(161001, "`alpha`", first_phase, good, good, None, good)
    fails(
        161001,
        "`other` has no address",
        acl.aclnnAdd,
        None,
        *first_phase(good, tensor(None, [8]), one, good),
        None,
    )
    fails(161002, "`out` needs 36 bytes", first_phase, good, good, one, tensor(address, [8], offset=1))
    fails(161002, "not a multiple of 4", first_phase, tensor(address + 2, [1]), good, one, good)
    fails(161002, "in one place", first_phase, good, good, one, tensor(address, [8], [0]))
    fails(
        161002,
        "FRACTAL_NZ",
        first_phase,
        good,
        tensor(address, [8], layout=acl.ACL_FORMAT_FRACTAL_NZ),
        one,
        good,
    )
    size, executor = first_phase(good, good, one, good)
    fails(161002, "one for aclnnAdd", acl.aclnnInplaceAdd, None, size, executor, None)
    acl.aclrtFree(address)
    fails(161002, "was freed", acl.aclnnAdd, None, size, executor, None)


def test_memory_of_one_driver_is_refused_on_another(cuda_device):
    with ascgpu.configure(backend="numpy"):
        on_host = tensor(upload(np.ones(2, np.float32)), [2])
    alpha = acl.aclCreateScalar(1, acl.ACL_FLOAT)
    fails(161002, "the backend has changed", acl.aclnnInplaceAddGetWorkspaceSize, on_host, on_host, alpha)
    assert download(acl.aclGetRawTensorAddr(on_host), 2) == [1, 1]
