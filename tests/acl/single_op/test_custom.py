import numpy as np

from ascgpu import acl, asc
from tests.support.acl_calls import fails
from tests.support.aclop_calls import Data, attributes, desc, execute


@asc.jit
def shift(x, y, workspace, tiling):
    """Each block adds the tiling's number to one element, by way of the workspace."""
    at, spare = asc.get_block_idx(), asc.GlobalTensor(asc.GlobalAddress(workspace, asc.int32))
    amount = asc.GlobalTensor(asc.GlobalAddress(tiling, asc.int32)).get_value(0)
    spare.set_value(at, asc.GlobalTensor(x).get_value(at) + amount)
    asc.GlobalTensor(y).set_value(at, spare.get_value(at))


def select(inputs, outputs, attr, kernel):
    length = acl.aclGetTensorDescElementCount(inputs[0])
    acl.aclopSetKernelArgs(kernel, "only", length, np.array([attr.values["by"]], np.int32).tobytes(), 4)
    acl.aclopSetKernelWorkspaceSizes(kernel, [4 * length])
    return 0


def register(selector=select, deallocator=None):
    acl.aclopRegisterCompileFunc("Shift", selector)
    acl.aclopCreateKernel("Shift", "only", "shift", shift, acl.ACL_ENGINE_AICORE, deallocator)


def test_a_selector_sizes_the_kernel_for_each_shape(session):
    released, attr = [], attributes(by=("Int", 10))
    register(deallocator=released.append)
    short, long = Data([1, 2], np.int32), Data([1, 2, 3], np.int32)
    acl.aclopUpdateParams("Shift", [short.desc], [short.desc], attr)
    fails(100021, "model (aclopUpdateParams) has [2]", execute, "Shift", [long], [long], attr)
    acl.aclopUpdateParams("Shift", [long.desc], [long.desc], attr)
    execute("Shift", [short], [short], attr)
    handle, stream = acl.aclopCreateHandle("Shift", [long.desc], [long.desc], attr), acl.aclrtCreateStream()
    acl.aclopExecWithHandle(handle, [long.buffer], [long.buffer], stream)
    acl.aclrtSynchronizeStream(stream)
    assert (short.read(), long.read(), released) == ([11, 12], [11, 12, 13], [])
    acl.aclopSetMaxOpQueueNum(1)
    fails(100021, "has [3]", execute, "Shift", [short], [short], attr)
    acl.aclFinalize()
    acl.aclInit(None)
    assert released == [shift]


def test_registration_errors(session):
    call = "Shift", [desc([2], "int32")], [desc([2], "int32")], attributes(by=("Int", 1))
    fails(100028, "has no selector", acl.aclopUpdateParams, *call)
    fails(100028, "has no selector", acl.aclopUnregisterCompileFunc, "Shift")
    fails(100000, "`func` must be a function", acl.aclopRegisterCompileFunc, "Shift", None)
    acl.aclopRegisterCompileFunc("Shift", select)
    fails(100030, "has a selector already", acl.aclopRegisterCompileFunc, "Shift", select)
    fails(100029, "chose 'only', which aclopCreateKernel has not", acl.aclopUpdateParams, *call)
    fails(
        100000,
        "machine code cannot run",
        acl.aclopCreateKernel,
        "Shift",
        "only",
        "shift",
        b"\x7fELF",
        0,
        None,
    )
    fails(
        100000,
        "the kernel's name is 'shift'",
        acl.aclopCreateKernel,
        "Shift",
        "only",
        "other",
        shift,
        0,
        None,
    )
    acl.aclopUnregisterCompileFunc("Shift")
    register()
    fails(100031, "a kernel 'only' already", acl.aclopCreateKernel, "Shift", "only", "shift", shift, 0, None)


def test_selectors_that_go_wrong(session):
    x, kept = Data([1, 2], np.int32), []
    register()
    for code, message, selector in [
        (500001, "the selector of Shift failed", lambda *_: 500001),
        (100029, "did not call aclopSetKernelArgs", lambda *given: kept.append(given[-1])),
        (100000, "`blockDim` is 0", lambda *given: acl.aclopSetKernelArgs(given[-1], "only", 0, None)),
        (
            100000,
            "`workspaceSizes[0]` is -1",
            lambda *given: acl.aclopSetKernelWorkspaceSizes(given[-1], [-1]),
        ),
        (
            100000,
            "missing a required argument",
            lambda *given: acl.aclopSetKernelArgs(given[-1], "only", 1, None),
        ),
    ]:
        acl.aclopUnregisterCompileFunc("Shift")
        acl.aclopRegisterCompileFunc("Shift", selector)
        fails(
            code,
            message,
            lambda: (acl.aclopUpdateParams("Shift", [x.desc], [x.desc], None), execute("Shift", [x], [x])),
        )
    fails(100000, "`kernelDesc` has been destroyed", acl.aclopSetKernelArgs, kept[0], "only", 1, None)
    assert x.read() == [1, 2]
