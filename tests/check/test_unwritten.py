"""Reads of what nothing has written, and outputs that are left so: triggers, and what looks like them."""

import textwrap
import warnings

import numpy as np
import pytest

import ascgpu
from ascgpu import acl, asc
from tests.support.acl_calls import unwritten
from tests.support.kernels import load_module

pytestmark = pytest.mark.usefixtures("fully_checked")

PREAMBLE = """
T, reg, LT = asc.TPosition, asc.reg, asc.CMPMODE.LT
BY_BIT, UNARY = asc.SelMode.VSEL_TENSOR_SCALAR_MODE, asc.UnaryRepeatParams(1, 1, 8, 8)

@asc.jit
def local(number, dtype: asc.ConstExpr = asc.float32, position=T.VECCALC):
    return asc.LocalTensor(dtype, position, 4096 * number, 4096 // dtype.sizeof())

@asc.jit
def put(gm, tensor, count):
    asc.data_copy_pad(gm, tensor.reinterpret_cast(gm.dtype), asc.DataCopyExtParams(1, 4 * count, 0, 0, 0))

@asc.jit
def get(tensor, gm, count, is_pad, value=0.0):
    padding = asc.DataCopyPadExtParams(gm.dtype, is_pad, 0, 8 - count, value)
    asc.data_copy_pad(tensor, gm, asc.DataCopyExtParams(1, 4 * count, 0, 0, 0), padding)

@asc.jit
def multiply(y, x, dtype: asc.ConstExpr, left, right, rows, columns, fresh=True):
    '''Of two matrices of one fractal each, only the first so many rows and columns are written.'''
    total, staged = asc.int32 if dtype == asc.int8 else asc.float32, local(0, dtype, T.A1)
    operands, sums = (local(0, dtype, T.A2), local(0, dtype, T.B2)), local(0, total, T.CO1)
    for number, (operand, count) in enumerate(zip(operands, (left, right))):
        place = staged[2048 * number // dtype.sizeof() :]
        asc.data_copy(place, x.reinterpret_cast(dtype), 32 * count // dtype.sizeof())
        asc.load_data(operand, place, asc.LoadData2DParams(0, 1, 1))
    asc.mmad(sums, *operands, asc.MmadParams(16, 16, 32 // dtype.sizeof(), cmatrix_init_val=fresh))
    asc.fixpipe(y.reinterpret_cast(total), sums, asc.FixpipeParamsV220(columns, rows, 16, 16))

@asc.reg.vf
def total(dst, src, count):
    value, (mask, _) = reg.RegTensor(src.dtype), reg.update_mask(src.dtype, count)
    reg.load_align(value, src)
    reg.reduce(value, value, mask)
    reg.store_align(dst, value, reg.create_mask(src.dtype, reg.MaskPattern.VL1))

@asc.reg.vf
def pick(dst, src, index, count):
    at, value = reg.RegTensor(index.dtype), reg.RegTensor(src.dtype)
    mask, _ = reg.update_mask(src.dtype, count)
    reg.load_align(at, index)
    reg.gather(value, src, at, mask)
    reg.store_align(dst, value, mask)

@asc.reg.vf
def keep_small(dst, src):
    value, mask, every = reg.RegTensor(src.dtype), reg.MaskReg(), reg.create_mask(src.dtype)
    reg.load_align(value, src)
    reg.compares(mask, value, 0.5, every, mode=LT)
    reg.duplicate(value, 1.0)
    reg.store_align(dst, value, mask)

@asc.reg.vf
def choose_by(dst, bits):
    one, two, mask = reg.RegTensor(dst.dtype), reg.RegTensor(dst.dtype), reg.MaskReg()
    reg.load_align(mask, bits)
    reg.duplicate(one, 1.0)
    reg.duplicate(two, 2.0)
    reg.select(one, one, two, mask)
    reg.store_align(dst, one, reg.create_mask(dst.dtype))

@asc.reg.vf
def accumulate(dst, cleared):
    value, every = reg.RegTensor(dst.dtype), reg.create_mask(dst.dtype)
    if cleared:
        reg.duplicate(value, 0.0)
    reg.adds(value, value, 1.0, every)
    reg.store_align(dst, value, every)

@asc.jit(insert_sync=True)
def kernel(x, y, w, case: int, n: int):
    x, y, w = asc.GlobalTensor(x), asc.GlobalTensor(y), asc.GlobalTensor(w)
    a, b, c, words, bits = local(0), local(1), local(2), local(3, asc.uint32), local(4, asc.uint8)
"""
FIVE = "asc.duplicate(a, 1.0, 5)\n"
INDICES = "asc.data_copy(a, x, 64); asc.duplicate(words, 4, 5)\n"
PRODUCT = "multiply(y, x, asc.{}, {})"

# A kernel whose last line is at fault for the first `n`, and which is right for the second.
CASES = {
    "arithmetic": ("asc.data_copy(a, x, 32); asc.exp(b, a, 64)\nasc.data_copy(y, b, n)", 40, 32),
    "cast": (
        FIVE + "half = local(1, asc.float16); asc.cast(half, a, asc.RoundMode.CAST_RINT, 64)\n"
        "asc.cast(c, half, asc.RoundMode.CAST_NONE, 64); put(y, c, n)",
        *(6, 5),
    ),
    "times zero": (FIVE + "asc.muls(a, a, 0.0, 8); put(y, a, n)", 6, 5),
    "own ones and NaN": ("asc.duplicate(local(0, asc.int32), -1, n); asc.data_copy(y, a, 8)", 7, 8),
    "masked bits": (
        "asc.duplicate(local(0, asc.uint16), n, 16)\n"
        "asc.bitwise_and(local(1, asc.uint16), local(0, asc.uint16), local(2, asc.uint16), 16); put(y, b, 8)",
        *(1, 0),
    ),
    "filler": ("get(a, x, 5, n); asc.data_copy(y, a, 8)", 0, 1),
    "bits of a comparison": (
        FIVE + "asc.compare_scalar(bits, a, 2.0, LT, 64); asc.duplicate(b, 1.0, 64)\n"
        "asc.select(c, bits, b, 0.0, BY_BIT, 64); put(y, c, n)",
        *(6, 5),
    ),
    "padding selected away": (
        FIVE + "bits.set_value(0, n); asc.select(c, bits, a, 0.0, BY_BIT, 8); put(y, c, 8)",
        *(63, 31),
    ),
    "sum": (FIVE + "asc.reduce_sum(b, a, c, n); put(y, b, 1)", 6, 5),
    "maximum": (FIVE + "asc.whole_reduce_max(b, a, n, 1, 1, 1, 8); put(y, b, 2)", 6, 5),
    "temporary buffer": (FIVE + "asc.duplicate(c, 0.0, 8); asc.reduce_sum(b, a, c, 5); put(y, c, n)", 1, 0),
    "sort": (
        "asc.data_copy(a, x, 40); asc.duplicate(words, 1, 64); asc.sort32(b, a, words, 2); put(y, b, n)",
        *(65, 64),
    ),
    "branch": (FIVE + "if a.get_value(n) > 0: y.set_value(0, 1.0)", 5, 4),
    "loop": ("words.set_value(0, 2)\nfor i in range(int(words.get_value(n) & 3)): y.set_value(0, 1.0)", 1, 0),
    "scalar": (FIVE + "for i in range(8): b.set_value(i, a.get_value(i) * 2)\ny.set_value(0, b(n))", 5, 4),
    "length": ("words.set_value(0, 8); count = words(n)\nasc.duplicate(a, 1.0, count & 8)", 1, 0),
    "address": ("words.set_value(0, 8); at = words(n)\nasc.data_copy(a, x[at & 8 :], 8)", 1, 0),
    "array": ("held = asc.array(asc.float32, 4); held[0] = 1.0\ny.set_value(0, held[n])", 1, 0),
    "index": (INDICES + "asc.gather(b, a, words, 0, n)", 6, 5),
    "register sum": (FIVE + "total(b, a, n); put(y, b, 1)", 6, 5),
    "register index": (INDICES + "pick(b, a, words, n)", 6, 5),
    "register mask": (FIVE + "asc.duplicate(b, 0.0, 64); keep_small(b, a); put(y, b, n)", 6, 5),
    "loaded mask": ("words.set_value(1, 1); choose_by(a, words); put(y, a[8:], n)", 9, 8),
    "new register": ("accumulate(a, n); put(y, a, 8)", 0, 1),
    "through a workspace": (FIVE + "asc.data_copy(w, a, 8); asc.data_copy(b, w, 8)\nput(y, b, n)", 6, 5),
    "workspace's padding": (FIVE + "asc.data_copy(w, a, 8)\nif n: y.set_value(0, w(0))", 0, 1),
    "overwritten": (FIVE + "asc.data_copy(y, a, 8); asc.duplicate(b, 1.0, 8); put(y, b, n)", 7, 8),
    "system workspace": (
        FIVE + "kept = asc.GlobalTensor(asc.GlobalAddress(asc.get_sys_workspace(), a.dtype))\n"
        "asc.data_copy(kept, a, 8); asc.data_copy(kept[8:], a, 8); asc.data_copy(b, kept, 8); put(y, b, n)",
        *(6, 5),
    ),
}
PRODUCTS = {
    "rows": (PRODUCT.format("float16", "5, 16, n, 16"), 6, 5),
    "columns": (PRODUCT.format("int8", "16, 8, 16, n"), 16, 8),
    "sums": (PRODUCT.format("float16", "16, 16, 16, 16, n"), 0, 1),
}
ELSEWHERE = {"register index": "reg.gather", "workspace's padding": "data_copy(w"} | dict.fromkeys(
    PRODUCTS, "fixpipe"
)
"""Where the line at fault is not the last, nor that in `put`."""


def build(directory, *bodies):
    """A launcher of a kernel that runs one of the bodies."""
    cases = (f"if case == {at}:\n{textwrap.indent(body, '    ')}\n" for at, body in enumerate(bodies))
    kernel = load_module(directory, PREAMBLE + textwrap.indent("".join(cases), "    ")).kernel

    def launch(n=0, case=0, blocks=1, **given):
        arrays = {name: np.ones(1024, np.float32) for name in "xyw"} | given
        kernel[blocks](**arrays, case=case, n=n)
        return arrays["y"]

    return launch


def fault(launch, *args, **given):
    with pytest.raises(ascgpu.KernelError) as caught:
        launch(*args, **given)
    assert caught.value.kind == "uninit-read"
    return caught.value


def check_cases(directory, names):
    cases = [(CASES | PRODUCTS)[name] for name in names]
    launch = build(directory, *(body for body, _, _ in cases))
    for number, (name, (body, wrong, right)) in enumerate(zip(names, cases, strict=True)):
        location = fault(launch, wrong, number).location
        location = location.caller if location.function == "put" else location
        assert ELSEWHERE.get(name, body.splitlines()[-1]) in location.line
        launch(right, number)


@pytest.mark.parametrize("name", CASES | PRODUCTS)
def test_each_use(interpreted, tmp_path, name):
    check_cases(tmp_path, [name])


def test_some_uses_compiled(compiled_backend, tmp_path):
    some = ["bits of a comparison", "branch", "register index", "through a workspace"]
    check_cases(tmp_path, some[2:] if compiled_backend == "stand-in" else some)


@pytest.mark.slow
@pytest.mark.parametrize("names", [*np.array_split(list(CASES), 4), list(PRODUCTS)], ids=lambda some: some[0])
def test_each_use_compiled(compiled_backend, tmp_path, names):
    check_cases(tmp_path, list(names))


def test_results_are_those_of_the_lower_level(interpreted, tmp_path):
    launch = build(tmp_path, CASES["arithmetic"][0])
    with ascgpu.configure(check="on"):
        expected = launch(32)
        assert np.isnan(launch(40)[32:40]).all()
    assert launch(32).tobytes() == expected.tobytes()


def test_a_finding_names_the_lowest_block_and_the_bytes(interpreted, tmp_path):
    body = "at = asc.get_block_idx(); asc.duplicate(a, 1.0, 8 if at < 70 else 5); put(y[8 * at :], a, 8)"
    error = fault(build(tmp_path, body), blocks=100)
    assert (error.core, error.pipe) == (70, "MTE3")
    assert error.message.startswith("This stores undefined data from UB in bytes 2260..2271 of `y`.")


def test_a_branch_says_what_was_read(interpreted, tmp_path):
    error = fault(build(tmp_path, CASES["branch"][0]), 6)
    assert f"bytes 24..27 of UB, at {error.location}" in error.message


def test_arguments_that_share_bytes_share_their_state(interpreted, tmp_path):
    launch = build(tmp_path, FIVE + "asc.data_copy(w[8:], a, 8); asc.data_copy(b, x, 8); put(y, b, n)")
    shared = np.ones(64, np.float32)
    launch(5, w=shared, x=shared[8:])
    assert "bytes 20..23 of `y`" in fault(launch, 6, w=shared, x=shared[8:]).message


def allocate(elements, written=0):
    address = acl.aclrtMalloc(4 * elements)
    if written:
        acl.aclrtMemset(address, 4 * written, 0, 4 * written)
    return asc.GlobalAddress(address, np.float32)


COPY = "asc.data_copy(a, x, 64); put(y, a, n)"
ADD_TO = (
    "asc.duplicate(a, 1.0, 8); asc.set_atomic_add(a.dtype); asc.data_copy(y, a, 8); asc.set_atomic_none()"
)
SHARES = "asc.duplicate(a, 1.0, 1024); put(y[n * asc.get_block_idx() :], a, n)"


def test_device_memory(device, tmp_path):
    launch = build(tmp_path, COPY, ADD_TO, SHARES)
    launch(5, x=allocate(64, written=5))
    message = fault(launch, 6, x=allocate(64, written=5)).message
    assert "bytes 20..23 of `y`" in message
    assert "bytes 20..255 of `x`" in message

    launch(case=1, blocks=2, y=allocate(8, written=8))
    error = fault(launch, case=1, blocks=2, y=(partly := allocate(8, written=6)))
    assert (error.core, "bytes 24..31 of `y`" in error.message, unwritten(partly.offset)) == (0, True, [])

    with pytest.warns(ascgpu.KernelWarning, match="bytes 384..395 of `y`") as caught:
        launch(99 // 4, 2, blocks=4, y=(output := allocate(99)))
    assert (caught[0].message.kind, caught[0].message.location.function) == ("output-unwritten", "put")
    assert unwritten(output.offset) == [(384, 396)]
    launch(99 // 4, 2, blocks=4, y=allocate(99, written=99))
    launch(25, 2, blocks=4, y=(output := allocate(100)))
    assert unwritten(output.offset) == []


@pytest.mark.parametrize(
    ("body", "elements", "warns"),
    [
        ("put(y, a, 5)", 8, False),
        ("put(y, a, 5)", 16, True),
        ("put(y[8:], a, 8)", 16, True),
        ("put(y, a, 0)", 16, False),
        ("for row in range(4): put(y[7 * row :], a, 5)", 28, False),
        ("for row in range(3): put(y[7 * row :], a, 5)", 28, True),
        ("put(y, a, 8); asc.data_copy(b, y, 8)", 64, False),
    ],
)
def test_padding_and_workspaces_are_no_unwritten_outputs(interpreted_device, tmp_path, body, elements, warns):
    with warnings.catch_warnings(record=True, action="always") as caught:
        build(tmp_path, f"asc.duplicate(a, 1.0, 8)\n{body}")(y=allocate(elements))
    assert [each.message.kind for each in caught] == ["output-unwritten"] * warns


def test_a_block_may_end_in_padding_that_the_caller_allocated_and_left_alone(interpreted_device, tmp_path):
    launch = build(tmp_path, "asc.data_copy(a, x, 16); asc.abs(a, a, 16); asc.data_copy(y, a, 16)")
    assert unwritten(launch(x=allocate(16, written=13), y=allocate(16)).offset) == [(52, 64)]
    fault(launch, x=allocate(16, written=13), y=allocate(16, written=16))
    fault(launch, x=allocate(16, written=8), y=allocate(16))


def test_a_kernel_writes_through_a_list(interpreted, tmp_path):
    member = "asc.ListTensorDesc(y.get_phy_addr()).get_data_ptr(1, a.dtype)"
    launch = build(tmp_path, f"{FIVE}put(asc.GlobalTensor({member}), a, n)")
    outputs = asc.TensorList([np.zeros(8, np.float32) for _ in range(2)])
    launch(5, y=outputs)
    assert "bytes 20..23 of `y[1]`" in fault(launch, 6, y=outputs).message


def test_a_tensor_ends_at_the_next_in_its_allocation(interpreted_device, tmp_path):
    both = allocate(64)
    build(tmp_path, SHARES)(32, y=both, w=both + 32)
    assert unwritten(both.offset) == [(128, 256)]


def test_what_one_launch_leaves_undefined_is_so_for_the_next(interpreted_device, tmp_path):
    launch, workspace = build(tmp_path, CASES["through a workspace"][0], COPY), allocate(64)
    launch(5, w=workspace)
    launch(5, 1, x=workspace)
    fault(launch, 6, 1, x=workspace)


def test_a_software_barrier_needs_a_cleared_workspace(interpreted_device, tmp_path):
    launch = build(tmp_path, "asc.sync_all(w.reinterpret_cast(asc.int32), local(0, asc.int32))")
    launch(blocks=4, w=allocate(32, written=32))
    assert "of `w`" in fault(launch, blocks=4, w=allocate(32)).message


def test_memory_behind_a_loaded_address(interpreted_device, tmp_path):
    behind = "asc.GlobalTensor(asc.GlobalAddress(w.reinterpret_cast(asc.int64)({}), a.dtype))"
    launch = build(tmp_path, f"asc.data_copy(a, {behind.format(0)}, 8); put({behind.format(1)}, a, n)")
    source, target = allocate(8, written=5), allocate(8)
    addresses = np.array([source.offset, target.offset], np.int64)
    launch(5, w=addresses)
    assert unwritten(target.offset) == [(20, 32)]
    assert "bytes 20..23 of the memory behind" in fault(launch, 6, w=addresses).message


STEPS, ELEMENTS = 8, 48


@asc.jit(insert_sync=True)
def obey(orders, x, y):
    """Each order is what to do, how many elements to do it to, and three blocks to do it at."""
    orders, x, y = asc.GlobalTensor(orders), asc.GlobalTensor(x), asc.GlobalTensor(y)
    ub = asc.LocalTensor(asc.float32, asc.TPosition.VECIN, 0)
    for at in range(0, 5 * STEPS, 5):
        what, count, to, first, second = (
            orders(at),
            orders(at + 1),
            orders(at + 2),
            orders(at + 3),
            orders(at + 4),
        )
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        if what == 0:
            asc.duplicate(ub[8 * to :], 1.0, count)
        elif what == 1:
            asc.data_copy(ub[8 * to :], x[first:], 8)
        elif what == 2:
            asc.max(ub[8 * to :], ub[8 * first :], ub[8 * second :], count)
        else:
            asc.data_copy_pad(y[8 * to :], ub[8 * first :], asc.DataCopyExtParams(1, 4 * count, 0, 0, 0))


def leaves_undefined(orders, written):
    ub, y, x = np.ones(ELEMENTS, bool), np.zeros(ELEMENTS, bool), np.arange(ELEMENTS) >= written
    for what, count, to, first, second in orders.tolist():
        one, other = ub[8 * first :][:count], ub[8 * second :][:count]
        target, values = [(ub, np.zeros(count)), (ub, x[first:][:8]), (ub, one | other), (y, one)][what]
        target[8 * to :][: len(values)] = values
    return y.any()


def test_random_programs_against_flags_in_numpy(device):
    rng, outcomes = np.random.default_rng(0), set()
    x = allocate(ELEMENTS, written=9)
    for _ in range({"native": 1000, "numpy": 60}.get(ascgpu.settings().backend, 0) or 6):
        orders = rng.integers([0, 1, 0, 0, 0], [4, 9, 3, 3, 3], (STEPS, 5), np.int32)
        orders[:3, 0], orders[:3, 2] = rng.integers(0, 2, 3), range(3)
        outcomes.add(expected := leaves_undefined(orders, 9))
        if expected:
            fault(obey[1], orders, x, np.zeros(ELEMENTS, np.float32))
        else:
            obey[1](orders, x, np.zeros(ELEMENTS, np.float32))
    assert outcomes == {False, True}
