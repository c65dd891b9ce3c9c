import numpy as np
import pytest

from ascgpu import acl
from tests.support.acl_calls import fails
from tests.support.aclop_calls import desc


def test_a_description_gives_back_what_it_was_given():
    it = desc([2, 3], "float16", acl.ACL_FORMAT_NC)
    acl.aclSetTensorDescName(it, "权重")
    getters = ("Type", "Format", "NumDims", "Size", "ElementCount", "Name")
    assert [getattr(acl, f"aclGetTensorDesc{each}")(it) for each in getters] == [1, 35, 2, 12, 6, "权重"]
    acl.aclSetTensorOriginFormat(it, acl.ACL_FORMAT_ND)
    acl.aclSetTensorOriginShape(it, [2, 3])
    acl.aclSetTensorDynamicInput(it, "x")
    acl.aclSetTensorFormat(it, acl.ACL_FORMAT_FRACTAL_NZ)
    acl.aclSetTensorShape(it, [1, 1, 16, 16])
    assert (acl.aclGetTensorDescFormat(it), acl.aclGetTensorDescSize(it)) == (29, 512)
    acl.aclDestroyTensorDesc(it)
    fails(100000, "has been destroyed", acl.aclGetTensorDescSize, it)


def test_unknown_dims():
    it = desc([4, -1])
    assert (acl.aclGetTensorDescDimRange(it, 1), acl.aclGetTensorDescSize(it)) == ([1, -1], 0)
    acl.aclSetTensorShapeRange(it, [[4, 4], [2, 9]])
    acl.aclSetTensorValueRange(it, [[0, 5]])
    assert [acl.aclGetTensorDescDimRange(it, axis) for axis in range(2)] == [[4, 4], [2, 9]]
    assert acl.aclGetTensorDescDimV2(it, 1) == -1
    assert acl.aclGetTensorDescNumDims(desc([-2])) == acl.ACL_UNKNOWN_RANK == 2**64 - 2


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("aclGetTensorDescDimV2", [2], "`index` is 2, and the dims are [4, -1]"),
        ("aclSetTensorShapeRange", [[[2, 9]]], "does not fit the dims"),
        ("aclSetTensorShapeRange", [[[4, 5], [2, 9]]], "does not fit the dims"),
        ("aclSetTensorValueRange", [[5, 2]], "`valueRange[0]` must be a list"),
        ("aclSetTensorConst", [np.ones(3)], "the constant has 24 bytes"),
        ("aclSetTensorConst", [b"ab", 3], "has 2 bytes, and 3 are needed"),
        ("aclSetTensorPlaceMent", [7], "no aclMemType"),
        ("aclSetTensorFormat", [99], "no aclFormat"),
        ("aclSetTensorShape", [[2, -2]], "must stand alone"),
        ("aclSetTensorDescName", [None], "must be a str"),
    ],
)
def test_bad_changes_to_a_description(function, arguments, message):
    it = desc([4, -1])
    before = it.spec
    fails(100000, message, getattr(acl, function), it, *arguments)
    assert it.spec == before


@pytest.mark.parametrize(
    ("kind", "given", "kept", "wrong"),
    [
        ("Bool", 2, True, "yes"),
        ("Int", np.int8(-3), -3, 1.5),
        ("Float", 0.1, float(np.float32(0.1)), "0.1"),
        ("String", "SAME", "SAME", 1),
        ("DataType", acl.ACL_BF16, 27, 99),
        ("ListBool", [0, 1], (False, True), 1),
        ("ListInt", np.array([1, 2]), (1, 2), [1 << 63]),
        ("ListFloat", [0.5], (0.5,), [None]),
        ("ListString", ["a", "b"], ("a", "b"), "ab"),
        ("ListDataType", [0, 1], (0, 1), [5]),
        ("ListListInt", [[1], [], [2, 3]], ((1,), (), (2, 3)), [1]),
    ],
)
def test_attributes(kind, given, kept, wrong):
    attr, setter = acl.aclopCreateAttr(), getattr(acl, f"aclopSetAttr{kind}")
    setter(attr, "name", given)
    fails(100000, "`attrValue", setter, attr, "name", wrong)
    assert attr.values == {"name": kept}
    acl.aclopDestroyAttr(attr)
    fails(100000, "destroyed", setter, attr, "name", given)
    fails(100000, "destroyed", acl.aclopDestroyAttr, attr)
