import inspect
import re

import ml_dtypes
import numpy as np
import pytest

import ascgpu
from ascgpu import dtypes, ops
from ascgpu.ops.promotion import promote
from tests.support.kernels import assert_same_bits, random_elements

NAMES = {
    "f32": "float32",
    "f16": "float16",
    "f64": "float64",
    "bf16": "bfloat16",
    "s8": "int8",
    "u8": "uint8",
}
NAMES |= {
    "s16": "int16",
    "s32": "int32",
    "s64": "int64",
    "bool": "bool",
    "c64": "complex64",
    "c128": "complex128",
}
# CANN's table, whose rows and columns are in the order of NAMES. It has complex32 for bf16 with c32 alone.
PROMOTIONS = """
    f32  f32  f64  f32  f32  f32  f32  f32  f32  f32  c64  c128
    f32  f16  f64  f32  f16  f16  f16  f16  f16  f16  c64  c128
    f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  c128 c128
    f32  f32  f64  bf16 bf16 bf16 bf16 bf16 bf16 bf16 c64  c128
    f32  f16  f64  bf16 s8   s16  s16  s32  s64  s8   c64  c128
    f32  f16  f64  bf16 s16  u8   s16  s32  s64  u8   c64  c128
    f32  f16  f64  bf16 s16  s16  s16  s32  s64  s16  c64  c128
    f32  f16  f64  bf16 s32  s32  s32  s32  s64  s32  c64  c128
    f32  f16  f64  bf16 s64  s64  s64  s64  s64  s64  c64  c128
    f32  f16  f64  bf16 s8   u8   s16  s32  s64  bool c64  c128
    c64  c64  c128 c64  c64  c64  c64  c64  c64  c64  c64  c128
    c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128
"""


def test_promotion_is_canns():
    types = [dtypes.of(name) for name in NAMES.values()]
    assert [promote(left, right).name for left in types for right in types] == [
        NAMES[each] for each in PROMOTIONS.split()
    ]


def sample(shape, dtype, seed=0):
    rng = np.random.default_rng(seed)
    if np.dtype(dtype).kind == "c":
        return (rng.integers(-99, 99, shape) + 1j * rng.integers(-99, 99, shape)).astype(dtype)
    return rng.random(shape) < 0.5 if dtype == "bool" else random_elements(rng, shape, dtypes.of(dtype).numpy)


@pytest.mark.parametrize("dtype", NAMES.values())
def test_each_dtype(backend, dtype):
    dtype = dtypes.of(dtype).numpy
    x, y = sample((3, 1001), dtype), sample((3, 1001), dtype, 1)
    alpha = {"c": 2 - 0.5j, "b": True, "i": -3, "u": 3}.get(dtype.kind, 0.3)
    working = np.float32 if dtype in (np.float16, ml_dtypes.bfloat16) else dtype.type
    assert_same_bits(
        ops.add(x, y, alpha), (x.astype(working) + working(alpha) * y.astype(working)).astype(dtype)
    )


@pytest.mark.parametrize(
    ("left", "right", "promoted", "output"),
    [
        ("int64", "float16", "float16", "float32"),
        ("bfloat16", "float16", "float32", "bfloat16"),
        ("int8", "uint8", "int16", "float64"),
        ("bool", "int32", "int32", "int8"),
        ("float64", "complex64", "complex128", "complex64"),
        ("float32", "int16", "float32", "complex128"),
    ],
)
def test_inputs_are_promoted_and_the_result_is_cast(backend, left, right, promoted, output):
    left, right, promoted, output = (dtypes.of(each).numpy for each in (left, right, promoted, output))
    x = np.arange(3000, 3100).astype(left) if left == np.int64 else sample((100,), left)
    y, out = sample((100,), right, 1), np.zeros(100, output)
    assert ops.add(x, y, out=out) is out
    assert_same_bits(out, (x.astype(promoted) + y.astype(promoted)).astype(output))


LAYOUTS = {
    "0-d": lambda a, b: (a[0, 0, 0, ...], b[1, 1, 1, ...]),
    "empty": lambda a, b: (a[:, :0], b[0, :1]),
    "row and column": lambda a, b: (a[0, :1], b[1, :, :1]),
    "transposed": lambda a, b: (a[0, :, :150], b[1, :, :150].T),
    "reversed and stepped": lambda a, b: (a[::-1, ::3, ::-2], b[:, 1::3, 1::2]),
    "rank 8": lambda a, b: (a.ravel()[:16].reshape([2, 1] * 4), b.ravel()[:81].reshape([1, 3] * 4)),
    "several tiles": lambda a, b: (a.ravel()[1:], b.ravel()[:-1]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(backend, layout):
    x, y = LAYOUTS[layout](sample((2, 150, 170), "float32"), sample((2, 150, 170), "float32", 1))
    assert_same_bits(ops.add(x, y), np.asarray(x + y))


@pytest.mark.parametrize(
    "views",
    [
        lambda a: (a, a, a),
        lambda a: (a[:-1], a[1:], a[1:]),
        lambda a: (a, a.T, a),
        lambda a: (a[0], a, a),
        lambda a: (a[:, ::2], a[::-1, 1::2], a[:, 1::2]),
    ],
)
def test_an_output_may_overlap_the_inputs(backend, views):
    actual = sample((200, 200), "float32")
    expected = actual.copy()
    x, y, out = views(expected)
    out[...] = x + y
    *inputs, out = views(actual)
    ops.add(*inputs, out=out)
    assert_same_bits(actual, expected)


def test_cupy_arrays_stay_on_the_gpu(cupy):
    x = sample((64, 64), "float32")
    on_gpu = cupy.asarray(x)
    ops.add(on_gpu[:-1], on_gpu[1:], out=on_gpu[1:])
    result = ops.add(on_gpu, x)
    assert isinstance(result, cupy.ndarray)
    assert_same_bits(result.get(), np.vstack([x[:1], x[:-1] + x[1:]]) + x)


def test_a_new_size_compiles_nothing(compiled_backend, tmp_path, monkeypatch):
    ops.add(np.ones(5, np.int16), np.ones(5, np.int16), 2)
    monkeypatch.setenv("ASCGPU_CACHE_DIR", str(tmp_path))
    assert (ops.add(np.ones((7, 3, 9), np.int16), np.ones((7, 3, 9), np.int16), 5) == 6).all()
    assert not list(tmp_path.iterdir())


ONES = np.ones(4, np.int32)


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ({"other": None}, 161001, "`other` is None"),
        (
            {"other": np.ones(3, np.int32)},
            161002,
            "do not broadcast; the tensors are `self` [4], `other` [3]",
        ),
        ({"other": np.ones(4, np.uint16)}, 161002, "`other.dtype` is uint16"),
        ({"other": np.ones([1] * 9, np.int32)}, 161002, "9 dimensions"),
        ({"other": np.ones(4, np.float32)}, 161002, "`out.dtype` is int32; it can be float32, "),
        ({"other": np.ones((2, 4), np.int32)}, 161002, "has shape [4], and must have [2, 4]"),
        ({"alpha": 0.5}, 161002, "`alpha` is 0.5"),
        ({"out": np.broadcast_to(ONES, 4)}, 161002, "`out` is read-only"),
        (
            {"out": np.lib.stride_tricks.as_strided(ONES, (4,), (0,))},
            161002,
            "several of its elements in one place",
        ),
    ],
)
def test_bad_calls_leave_the_output_alone(backend, arguments, code, message):
    out = np.zeros(4, np.int32)
    with pytest.raises(ascgpu.AclError, match=re.escape(message)) as caught:
        ops.add(**{"self": ONES, "other": ONES, "out": out} | arguments)
    assert caught.value.code == code
    assert not out.any()


def test_the_function_looks_like_its_entry():
    assert list(inspect.signature(ops.add).parameters) == ["self", "other", "alpha", "out"]
    with pytest.raises(TypeError, match="`other` must be a NumPy, CuPy or PyTorch array, not list"):
        ops.add(ONES, [1])


def test_calls_alike_but_for_addresses_or_alpha_are_kept_apart(backend):
    memory = np.full(12, -0.0, np.float32)
    for alpha, expected in ((0.0, -0.0), (-0.0, 0.0)):
        assert_same_bits(ops.add(memory, memory, alpha), np.full(12, expected, np.float32))
    for start in range(9):
        memory = np.arange(12, dtype=np.float32)
        ops.add(memory[4:8], memory[4:8], out=memory[start : start + 4])
        assert memory[start : start + 4].tolist() == [8, 10, 12, 14]


def test_outputs_that_would_be_lost_are_refused(backend):
    unaligned = np.zeros(33, np.uint8)[1:].view(np.int64)
    with pytest.raises(ascgpu.AclError, match="`values` and `indices` overlap"):
        ops.sort(np.arange(4), out=(unaligned, unaligned))
    with pytest.raises(ascgpu.AclError, match="`self` is read-only"):
        ops.inplace_adds(np.float32(1), 1)


def test_columns_that_interleave_need_no_copy(interpreted, monkeypatch):
    monkeypatch.delattr("ascgpu.ops.plans.Plan._copy")
    table = np.arange(6).reshape(3, 2)
    assert ops.inplace_add(table[:, 0], table[:, 1]).tolist() == [1, 5, 9]


def test_a_mistaken_name_or_number_is_pointed_to_the_right_operator(interpreted):
    with pytest.raises(AttributeError, match="Did you mean `layer_norm`"):
        _ = ops.layernorm
    with pytest.raises(TypeError, match="reduce_sum"):
        ops.sum(np.ones(2))
    with pytest.raises(TypeError, match=r"ops\.adds"):
        ops.add(np.ones(2), 1)


@pytest.mark.parametrize("shape", [(5, 3), (40, 1, 3), (2, 3, 70), (4, 4), (1, 6), (3, 0, 2)])
def test_a_result_keeps_its_inputs_column_major_order(backend, shape):
    x = np.asfortranarray(np.random.default_rng(0).random(shape, np.float32))
    assert_same = np.testing.assert_array_equal
    result = ops.mul(x, x[:1])
    assert_same(result, x * x[:1])
    assert result.flags.f_contiguous or backend not in ("numpy", "native")
    assert_same(ops.mul(x, x.copy("C")), x * x)
    turned = ops.permute(x, list(range(x.ndim))[::-1])
    assert_same(turned, x.T)
    assert turned.flags.c_contiguous
    for axis in (0, -1):
        joined = ops.cat([x, x], axis)
        assert_same(joined, np.concatenate([x, x], axis))
        assert joined.flags.f_contiguous or x.flags.c_contiguous or backend not in ("numpy", "native")
        assert_same(ops.cat([x, x.copy("C")], axis), joined)
