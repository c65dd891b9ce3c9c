import numpy as np
import pytest

from ascgpu import acl
from tests.support.acl_calls import fails, held
from tests.support.aclop_calls import (
    Data,
    attributes,
    compile_and_execute,
    desc,
    execute,
    load,
    model,
    sides,
    tensor,
    unary,
)


def dims(it):
    return [acl.aclGetTensorDescDimV2(it, axis) for axis in range(acl.aclGetTensorDescNumDims(it))]


def test_only_v2_refreshes_a_dynamic_output(session):
    load(unary("Neg", [-1]))
    x, out = Data([1, 2]), Data([7, 7, 7])
    with pytest.warns(DeprecationWarning, match="aclopExecuteV2") as caught:
        acl.aclopExecute("Neg", *sides([x], [out]), None, None)
    assert (caught[0].filename, dims(out.desc), out.read()) == (__file__, [3], [-1, -2, 7])
    execute("Neg", [Data([5])], [out])
    assert (dims(out.desc), out.read()) == ([1], [-5, -2, 7])
    fails(100022, "comes out as [2], and is described as at most [1]", execute, "Neg", [x], [out])
    out.desc, out.buffer = desc([-1]), acl.aclCreateDataBuffer(out.address, 4)
    fails(100000, "`outputs[0]` has 4 bytes, and its description needs 8", execute, "Neg", [x], [out])
    x.desc = desc([-1])
    fails(100000, "its dims must be known", execute, "Neg", [x], [out])


def test_a_handle_runs_in_stream_order(session):
    load(unary("Neg", [-1]))
    x, out, stream = Data([1, 2]), Data([0, 0]), acl.aclrtCreateStream()
    fails(148050, "unknown dim", acl.aclopCreateHandle, "Neg", [desc([-1])], [out.desc], None)
    fails(100020, "'Abs'", acl.aclopCreateHandle, "Abs", [x.desc], [out.desc], None)
    handle = acl.aclopCreateHandle("Neg", [x.desc], [out.desc], None)
    acl.aclDestroyTensorDesc(x.desc)
    with held(stream):
        acl.aclopExecWithHandle(handle, [x.buffer], [out.buffer], stream)
        acl.aclopExecWithHandle(handle, [out.buffer], [out.buffer], stream)
        assert out.read() == [0, 0]
    acl.aclrtSynchronizeStream(stream)
    assert out.read() == [1, 2]
    for message, buffer in {
        "has 7 bytes, and its description needs 8": (x.address, 7),
        "its allocation has 4": (x.address + 4, 8),
        "must hold a device address": (np.ones(2, np.float32), 8),
    }.items():
        fails(
            100000,
            message,
            acl.aclopExecWithHandle,
            handle,
            [acl.aclCreateDataBuffer(*buffer)],
            [out.buffer],
            None,
        )
    fails(100000, "has 0 buffers for 1", acl.aclopExecWithHandle, handle, [], [out.buffer], None)
    acl.aclopDestroyHandle(handle)
    fails(100000, "destroyed", acl.aclopExecWithHandle, handle, [x.buffer], [out.buffer], None)
    fails(100000, "destroyed", acl.aclopDestroyHandle, handle)


def test_casts_need_no_model(session):
    x, out = Data([1.9, -300]), Data([0, 0], np.int8)
    acl.aclopCast(x.desc, x.buffer, out.desc, out.buffer, 0, None)
    assert out.read() == [1, -128]
    acl.aclopExecWithHandle(acl.aclopCreateHandleForCast(out.desc, x.desc, 1), [out.buffer], [x.buffer], None)
    assert x.read() == [1, -128]
    fails(100000, "must have [2]", acl.aclopCreateHandleForCast, x.desc, desc([3], "int8"), 0)
    text = acl.aclCreateTensorDesc(acl.ACL_STRING, [2], acl.ACL_FORMAT_ND)
    fails(
        100026, "ACL_STRING is not implemented", acl.aclopCast, text, x.buffer, out.desc, out.buffer, 0, None
    )


def test_values_come_from_constants_the_host_or_the_device(session):
    x, offsets, size, out = Data(range(6)), Data([1], np.int64), Data([2], np.int32), Data([0, 0])
    compile_and_execute("Slice", [x, offsets, size], [out])
    assert out.read() == [1, 2]
    for each, values in ((offsets, [3]), (x, range(10, 16))):
        acl.aclSetTensorPlaceMent(each.desc, acl.ACL_MEMTYPE_HOST)
        each.buffer = acl.aclCreateDataBuffer(np.array(values, each.array.dtype), each.array.nbytes)
    acl.aclSetTensorConst(size.desc, size.array.tobytes(), 4)
    size.buffer = acl.aclCreateDataBuffer(None, 0)
    compile_and_execute("Slice", [x, offsets, size], [out])
    assert out.read() == [13, 14]


def test_lists_of_inputs_and_outputs(session):
    total, first, second = Data([0, 0, 0]), Data([0]), Data([0, 0])
    compile_and_execute("AddN", [Data([1, 2, 3])] * 3, [total], attributes(N=("Int", 3)))
    sizes, axis = Data([1, -1], np.int32), Data([0], np.int32)
    compile_and_execute("SplitV", [total, sizes, axis], [first, second], attributes(num_split=("Int", 2)))
    assert (first.read(), second.read()) == ([3], [6, 9])


def test_blocked_formats_are_converted_and_never_misread(session):
    image = Data(np.arange(12).reshape(1, 3, 2, 2), np.float16, acl.ACL_FORMAT_NCHW)
    blocked = Data(np.ones((1, 1, 2, 2, 16)), np.float16, acl.ACL_FORMAT_NC1HWC0)
    back = Data(np.zeros((1, 2, 2, 3)), np.float16, acl.ACL_FORMAT_NHWC)

    def convert(source, target, *names):
        attr = attributes(src_format=("String", names[0]), dst_format=("String", names[1]))
        compile_and_execute("TransData", [source], [target], attr)

    convert(image, blocked, "NCHW", "NC1HWC0")
    compile_and_execute("Neg", [blocked], [blocked])
    convert(blocked, back, "NC1HWC0", "NHWC")
    assert back.read() == (-image.array).transpose(0, 2, 3, 1).ravel().tolist()
    fails(100027, "cannot take ACL_FORMAT_NC1HWC0", compile_and_execute, "SoftmaxV2", [blocked], [blocked])
    fails(100027, "NCHW with ACL_FORMAT_NHWC", compile_and_execute, "Add", [image, back], [back])
    fails(100027, "format", convert, image, blocked, "NHWC", "NC1HWC0")


def test_what_cannot_be_compiled(session):
    x, out = Data([1, 2]), Data([7, 7])
    for code, message, *call in [
        (100024, "'Nag' is not implemented; there is Neg", "Nag", [x], [out]),
        (100021, "`inputDesc` has 1 descriptions, and must have at least 2", "Add", [x], [out]),
        (100022, "`outputDesc` has 2 descriptions", "Neg", [x], [out, out]),
        (100022, "`outputDesc` has 0 descriptions", "Neg", [x], []),
        (100023, "Neg has no attribute 'axis'", "Neg", [x], [out], attributes(axis=("Int", 0))),
        (100023, "needs the attribute 'dst_type'", "Cast", [x], [out]),
        (100023, "`axes` must be a list of ints", "SoftmaxV2", [x], [out], attributes(axes=("String", "0"))),
        (100026, "`x.dtype` is bool", "SoftmaxV2", [Data([1, 0], bool)], [out]),
        (100000, "do not broadcast", "Add", [x, Data([1, 2, 3])], [out]),
    ]:
        fails(code, message, compile_and_execute, *call)
    fails(200006, "use aclopCreateKernel", acl.aclopCompile, "Neg", [x.desc], [out.desc], None, 0, 1, None)
    fails(100024, "no model is loaded", execute, "Neg", [x], [out])
    load(model("Mine", [tensor([2])], [tensor([2])]))
    fails(100024, "'Mine' is not implemented", execute, "Mine", [x], [out])
    assert out.read() == [7, 7]


def test_shapes_are_inferred(session):
    null, out = acl.aclCreateDataBuffer(None, 0), desc([])
    acl.aclopInferShape("MatMul", [desc([5, 3]), desc([3, 8])], [null] * 2, [out], None)
    assert dims(out) == [5, 8]
    ranged = desc([-1, -1, 4])
    acl.aclSetTensorShapeRange(ranged, [[2, 6], [3, -1], [4, 4]])
    repeats = acl.aclCreateDataBuffer(np.array([2, 1, 3]), 24)
    acl.aclopInferShape("Tile", [ranged, desc([3], "int64")], [null, repeats], [out], None)
    assert dims(out) == [-1, -1, 12]
    assert [acl.aclGetTensorDescDimRange(out, axis) for axis in range(2)] == [[4, 12], [3, -1]]
    acl.aclopInferShape("Tile", [ranged, desc([3], "int64")], [null, null], [out], None)
    assert acl.aclGetTensorDescNumDims(out) == acl.ACL_UNKNOWN_RANK
    fails(
        100000, "MatMul", acl.aclopInferShape, "MatMul", [desc([5, 3]), desc([4, 8])], [null] * 2, [out], None
    )


def infer(op_type, inputs, output, attr=None):
    acl.aclopInferShape(op_type, inputs, [acl.aclCreateDataBuffer(None, 0)] * len(inputs), [output], attr)
    if acl.aclGetTensorDescNumDims(output) == acl.ACL_UNKNOWN_RANK:
        return None
    return [acl.aclGetTensorDescDimRange(output, axis) for axis in range(len(dims(output)))]


def test_inference_claims_only_what_it_knows(session):
    assert infer("MatMul", [desc([2, -1]), desc([8, 3])], desc([])) is None
    assert infer("ReduceSum", [desc([3, 4]), desc([-1], "int32")], desc([])) is None
    assert infer("Squeeze", [desc([-1, 1, 3])], desc([])) is None
    flags = desc([])
    assert infer("Less", [desc([3]), desc([3])], flags) == [[3, 3]]
    assert acl.aclGetTensorDescType(flags) == acl.ACL_BOOL
    nchw = {"dtype": "float16", "layout": acl.ACL_FORMAT_NCHW}
    image = desc([1, 2, -1, 9], **nchw)
    acl.aclSetTensorShapeRange(image, [[1, 1], [2, 2], [1, 64], [9, 9]])
    attr = attributes(strides=("ListInt", [1] * 4), pads=("ListInt", [0] * 4), data_format=("String", "NCHW"))
    assert infer("Conv2D", [image, desc([5, 2, 3, 3], **nchw)], desc([], **nchw), attr) == [
        [1, 1],
        [5, 5],
        [0, 62],
        [7, 7],
    ]
    blocked = desc([-1, 1, 2, 2, 16], "float16", acl.ACL_FORMAT_NC1HWC0)
    attr = attributes(src_format=("String", "NC1HWC0"), dst_format=("String", "NCHW"))
    assert infer("TransData", [blocked], desc([-1, 3, 2, 2], **nchw), attr) == [
        [1, -1],
        [3, 3],
        [2, 2],
        [2, 2],
    ]


def test_a_constant_is_used_and_keeps_its_size(session):
    x, out = Data([9, 9]), Data([7, 7])
    for each in (x, out):
        acl.aclSetTensorConst(each.desc, np.float32([1, -2]))
    fails(100000, "the constant has 8 bytes", acl.aclSetTensorShape, x.desc, [2048])
    compile_and_execute("Relu", [x], [out])
    assert out.read() == [1, 0]
    out.buffer = acl.aclCreateDataBuffer(out.address, 4)
    fails(100000, "`outputs[0]` has 4 bytes", compile_and_execute, "Relu", [x], [out])


def test_axes_in_two_orders_and_absent_outputs_are_refused(session):
    first, last = (Data(np.ones([2] * 4), layout=each) for each in (acl.ACL_FORMAT_NCHW, acl.ACL_FORMAT_NHWC))
    fails(100027, "NCHW with ACL_FORMAT_NHWC", compile_and_execute, "SoftmaxV2", [first], [last])
    last.desc = acl.aclCreateTensorDesc(acl.ACL_DT_UNDEFINED, None, acl.ACL_FORMAT_UNDEFINED)
    fails(100022, "`y` is absent", compile_and_execute, "Neg", [first], [last])


def test_attributes_that_are_equal_but_not_alike_are_kept_apart(session):
    x, out = Data([1]), Data([7])
    for zero in (0.0, -0.0):
        compile_and_execute("Muls", [x], [out], attributes(value=("Float", zero)))
        assert str(out.read()) == str([zero])
