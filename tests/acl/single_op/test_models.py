import json

import numpy as np
import pytest

from ascgpu import acl
from tests.support.acl_calls import fails
from tests.support.aclop_calls import Data, attributes, execute, load, model, tensor, unary


def negates():
    out = Data([0, 0])
    execute("Neg", [Data([1, -2])], [out])
    return out.read() == [-1, 2]


def write(path, *models, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(models, indent=1), encoding, newline="\r\n")


def test_a_directory_is_read_two_levels_deep_and_once(session, tmp_path):
    loud = {"type": " FLOAT32", "format": "nd", "shape": [2]}
    write(tmp_path / "模型 a" / "b" / "NEG.JSON", model("Neg", [loud], [loud]), encoding="utf-8-sig")
    write(tmp_path / "模型 a" / "b" / "c" / "abs.json", unary("Abs"))
    (tmp_path / "模型 a" / "b" / "0_Neg.om").write_bytes(b"IMOD")
    (tmp_path / "acl.json").write_text("{}")
    acl.aclopSetModelDir(str(tmp_path))
    assert negates()
    fails(100020, "NEG.JSON, entry 0) has 'Neg'", execute, "Abs", [Data([1, 2])], [Data([0, 0])])
    fails(100002, "called already", acl.aclopSetModelDir, tmp_path)


def test_a_directory_that_fails_changes_nothing(session, tmp_path):
    fails(100014, "cannot be read", acl.aclopSetModelDir, tmp_path / "missing")
    fails(100014, "no --singleop JSON", acl.aclopSetModelDir, tmp_path)
    (tmp_path / "0_Neg.om").write_bytes(b"IMOD")
    fails(100013, "0_Neg.om holds Ascend machine code", acl.aclopSetModelDir, tmp_path)
    write(tmp_path / "a.json", unary("Neg"))
    (tmp_path / "b.json").write_text('[\n{"op": }]')
    fails(
        100006, "b.json is not valid JSON: Expecting value: line 2 column 8", acl.aclopSetModelDir, tmp_path
    )
    fails(100024, "no model is loaded", negates)
    (tmp_path / "b.json").unlink()
    acl.aclopSetModelDir(tmp_path)
    assert negates()


@pytest.mark.parametrize("backend", ["numpy"], indirect=True)
@pytest.mark.parametrize(
    ("second", "code", "message"),
    [
        ({"op": "Abs"}, 100007, "`[1]` has no 'input_desc'"),
        (model("Abs", [tensor([2], "real")], []), 100008, '`[1].input_desc[0].type` is "real"'),
        (model("Abs", [tensor("2")], []), 100008, "`[1].input_desc[0].shape`"),
        (model("Abs", [tensor([-1, -1], shape_range=[[1, 2]])], []), 100008, "one pair for each -1"),
        (model("Abs", [tensor([2], is_const=True, const_value=[1])], []), 100008, "elements of shape [2]"),
        (unary("Abs", attr=[{"name": "a", "type": "int", "value": "1"}]), 100008, "`[1].attr[0].value`"),
        (7, 100008, "`[1]` is 7, and must be an object"),
    ],
)
def test_malformed_models_name_the_place(session, second, code, message):
    fails(code, message, load, unary("Neg"), second)
    fails(100024, "no model is loaded", negates)


def test_loading_from_memory(session):
    fails(100013, "pass the --singleop JSON", acl.aclopLoad, b"IMOD\0\1")
    fails(100000, "`model` must be", acl.aclopLoad, None)
    text = json.dumps([unary("Neg")])
    acl.aclopLoad(text.encode() + b"\0", len(text))
    acl.aclopLoad("\ufeff" + text)
    assert negates()


def test_a_mismatch_names_the_nearest_model_and_the_field(session):
    slope = [{"name": "negative_slope", "type": "float", "value": 0.1}]
    load(
        unary("LeakyRelu", [5, 5]),
        model("LeakyRelu", [tensor([-1], shape_range=[[2, 4]])], [tensor([-1])], attr=slope),
    )
    x, out, attr = Data([-10, 1]), Data([7, 7]), attributes(negative_slope=("Float", 0.1))
    nearest = "and the nearest LeakyRelu model (aclopLoad, entry 1) has"
    for code, message, *call in [
        (100021, f"`inputDesc[0].shape` is [5], {nearest} [2..4]", [Data([1] * 5)], [out], attr),
        (100021, "`inputDesc[0].type` is ACL_FLOAT16", [Data([1, 2], np.float16)], [out], attr),
        (100021, "`len(inputDesc)` is 2", [x, x], [out], attr),
        (
            100022,
            "`outputDesc[0].format` is ACL_FORMAT_NC",
            [x],
            [Data([0, 0], layout=acl.ACL_FORMAT_NC)],
            attr,
        ),
        (100023, f"`attr['negative_slope']` is unset, {nearest} 0.1", [x], [out], None),
    ]:
        fails(code, message, execute, "LeakyRelu", *call)
    assert out.read() == [7, 7]
    execute("LeakyRelu", [x], [out], attr)
    assert out.read() == [-1, 1]


def test_constants_and_absent_inputs_take_part(session):
    absent = {"type": "UNDEFINED", "format": "RESERVED", "shape": []}
    dimension = tensor([], "int32", is_const=True, const_value=[1])
    load(
        model("ArgMaxV2", [tensor([2, 3]), dimension], [tensor([2], "int32")]),
        model("MatMulV2", [tensor([1, 2]), tensor([2, 1]), absent], [tensor([1, 1])]),
        model(
            "Cast",
            [tensor([1])],
            [tensor([1], "half")],
            attr=[{"name": "dst_type", "type": "data_type", "value": "DT_FLOAT16"}],
        ),
    )
    x, axis, out = Data([[1, 5, 2], [9, 0, 3]]), Data(1, np.int32), Data([7, 7], np.int32)
    fails(100021, "`inputDesc[1].const` is None", execute, "ArgMaxV2", [x, axis], [out])
    acl.aclSetTensorConst(axis.desc, axis.array)
    execute("ArgMaxV2", [x, axis], [out])
    nothing, product, half = Data(0), Data([[0]]), Data([0], np.float16)
    nothing.desc = acl.aclCreateTensorDesc(acl.ACL_DT_UNDEFINED, None, acl.ACL_FORMAT_UNDEFINED)
    nothing.buffer = acl.aclCreateDataBuffer(None, 0)
    execute("MatMulV2", [Data([[1, 2]]), Data([[3], [4]]), nothing], [product])
    execute("Cast", [Data([2049])], [half], attributes(dst_type=("Int", 1)))
    assert (out.read(), product.read(), half.read()) == ([1, 0], [11], [2048])


def test_the_least_recently_used_compiled_model_goes_first(session):
    x, out = Data([1, -2]), Data([0, 0])
    fails(148048, "`maxOpNum` is 0", acl.aclopSetMaxOpQueueNum, 0)
    acl.aclopSetMaxOpQueueNum(2)
    for op_type in ("Neg", "Abs"):
        acl.aclopCompile(op_type, [x.desc], [out.desc], None, acl.ACL_ENGINE_SYS, acl.ACL_COMPILE_SYS, None)
    handle = acl.aclopCreateHandle("Abs", [x.desc], [out.desc], None)
    assert negates()
    acl.aclopCompile("Relu", [x.desc], [out.desc], None)
    fails(100020, "`opType` is 'Abs'", execute, "Abs", [x], [out])
    acl.aclopExecWithHandle(handle, [x.buffer], [out.buffer], None)
    assert negates()
    assert out.read() == [1, 2]
