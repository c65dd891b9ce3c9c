import numpy as np

import ascgpu
from ascgpu import acl
from tests.support.acl_calls import download, fails, held, tensor, upload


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


def test_a_repeatable_executor_is_rebound(device):
    first, second, out = (upload(np.full(8, each, np.float32)) for each in (1, 2, 0))
    x, y, alpha = tensor(None, [4], offset=4), tensor(out, [4]), acl.aclCreateScalar(10, acl.ACL_INT32)
    size, executor = acl.aclnnAddGetWorkspaceSize(x, y, alpha, y)
    fails(161002, "not repeatable", acl.aclSetInputTensorAddr, executor, 0, x, first)
    acl.aclSetAclOpExecutorRepeatable(executor)
    for address in (first, second):
        acl.aclSetInputTensorAddr(executor, 0, x, address)
        acl.aclnnAdd(None, size, executor, None)
    acl.aclSetTensorAddr(executor, 2, y, first)  # which moves `other` too, as that is the same tensor
    acl.aclnnAdd(None, size, executor, None)
    assert (download(out, 5), download(first, 5)) == ([12] * 4 + [0], [12] * 4 + [1])
    fails(161002, "`index` is 1, and must be below 1", acl.aclSetOutputTensorAddr, executor, 1, y, out)
    fails(161002, "not a multiple of 32", acl.aclSetOutputTensorAddr, executor, 0, y, out + 4)
    fails(161002, "not the one that was `out`", acl.aclSetOutputTensorAddr, executor, 0, x, out)
    fails(561103, "`tensor` is None", acl.aclSetOutputTensorAddr, executor, 0, None, out)
    fails(561103, "`executor` is None", acl.aclSetAclOpExecutorRepeatable, None)
    acl.aclDestroyAclOpExecutor(executor)
    fails(161002, "`executor` has been destroyed", acl.aclnnAdd, None, size, executor, None)


def test_a_repeated_first_phase_sees_what_has_changed(device):
    first, second, out = (upload(np.full(8, value, np.float32)) for value in (1, 2, 0))
    x, target, one = tensor(first, [8]), tensor(out, [8]), acl.aclCreateScalar(1, acl.ACL_INT32)

    def first_phase():
        return acl.aclnnAddGetWorkspaceSize(x, x, one, target)

    def result(executor):
        acl.aclnnAdd(None, 0, executor, None)
        acl.aclrtSynchronizeDevice()
        return download(out, 8)

    (_, moved), (_, twin) = first_phase(), first_phase()
    acl.aclSetAclOpExecutorRepeatable(moved)
    acl.aclSetInputTensorAddr(moved, 0, x, second)
    assert (result(moved), result(twin), result(first_phase()[1])) == ([4] * 8, [2] * 8, [4] * 8)
    acl.aclInitTensor(x, [8], acl.ACL_INT16, [1], 0, acl.ACL_FORMAT_ND, [8], first)
    assert result(first_phase()[1]) == [0, 2 * 0x3F80] * 4
    acl.aclrtFree(first)
    fails(161002, "freed", first_phase)
    acl.aclSetRawTensorAddr(x, second)
    first_phase()
    acl.aclDestroyScalar(one)
    fails(161002, "`alpha` has been destroyed", first_phase)


def test_a_member_of_a_list_is_rebound(device):
    a, b, c, out = (upload(np.full(4, each, np.float32)) for each in range(1, 5))
    members = acl.aclCreateTensorList([tensor(a, [2]), tensor(b, [2])])
    size, executor = acl.aclnnCatGetWorkspaceSize(members, 0, tensor(out, [4]))
    acl.aclSetAclOpExecutorRepeatable(executor)
    acl.aclSetDynamicInputTensorAddr(executor, 0, 1, members, c)
    acl.aclnnCat(None, size, executor, None)
    assert download(out, 4) == [1, 1, 3, 3]
    fails(161002, "`relativeIndex` is 2", acl.aclSetDynamicTensorAddr, executor, 0, 2, members, c)


def gather_by(indices):
    out = upload(np.full(2, 9, np.float32))
    x, index = upload(np.arange(4, dtype=np.float32)), upload(np.array(indices))
    tensors = tensor(x, [4]), 0, tensor(index, [2], dtype=acl.ACL_INT64), tensor(out, [2])
    return out, *acl.aclnnGatherGetWorkspaceSize(*tensors)


def test_the_workspace_is_checked(device):
    out, size, executor = gather_by([3, 1])
    workspace = acl.aclrtMalloc(size, 0)
    fails(161002, f"the first phase asked for {size}", acl.aclnnGather, workspace, size - 1, executor, None)
    fails(161001, "`workspace` has no address", acl.aclnnGather, None, size, executor, None)
    fails(
        161002,
        f"`workspace` needs {size} bytes",
        acl.aclnnGather,
        acl.aclrtMalloc(4, 0),
        size,
        executor,
        None,
    )
    fails(161002, "`workspace` overlaps `out`", acl.aclnnGather, out, size, executor, None)
    assert download(out, 2) == [9, 9]
    acl.aclnnGather(workspace, size, executor, None)
    assert download(out, 2) == [3, 1]


def test_a_stray_index_behind_other_work_is_raised_by_the_synchronisation(device):
    (out, size, executor), stream = gather_by([3, 4]), acl.aclrtCreateStream()
    workspace = acl.aclrtMalloc(size, 0)
    with held(stream):
        acl.aclnnGather(workspace, size, executor, stream)
    fails(161002, "Gather: `index` holds 4", acl.aclrtSynchronizeStream, stream)
    assert download(out, 2) == [9, 9]


def test_messages_use_the_c_names(device):
    x = tensor(upload(np.ones(2, np.float32)), [2])
    fails(161001, "LeakyRelu: `negativeSlope` is None", acl.aclnnLeakyReluGetWorkspaceSize, x, None, x)
    assert "negativeSlope" in acl.aclGetRecentErrMsg()
    fails(161001, "`out` is None", acl.aclnnReluGetWorkspaceSize, x, None)
    acl.aclDestroyTensor(x)
    fails(161002, "`self` has been destroyed", acl.aclnnInplaceReluGetWorkspaceSize, x)
