"""Structures, arrays, shapes and the memory that needs no reserving."""

import ctypes

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import fault, load_module


class Inner(asc.Struct):
    small = asc.Field(asc.uint8, 7)
    scale = asc.Field(dtype=asc.half, default=0.5)


class Tiling(asc.Struct):
    length = asc.Field(asc.int32, name="totalLength")
    inner = asc.StructField(Inner)
    large = asc.Field(asc.uint64, 1 << 63)


@asc.jit
def shorten(tiling):
    tiling.length -= 1


@asc.jit
def read_tiling(out, tiling: Tiling):
    results, before = asc.GlobalTensor(out), tiling.create_local()
    for _ in range(tiling.inner.small):
        shorten(tiling)
    tiling.inner.small += 250
    local = Inner(scale=before.length)
    values = (before.length.ceildiv(3), tiling.length, tiling.inner.small, tiling.inner.scale, tiling.large)
    for index, value in enumerate((*values, local.scale, local.small, before.inner.small)):
        results.set_value(index, value)


def test_a_kernel_gets_a_copy_of_a_struct(backend):
    out, tiling = np.zeros(8), Tiling(length=100)
    read_tiling[1](out, tiling)
    assert out.tolist() == [34, 93, 1, 0.5, 2.0**63, 100, 7, 7]
    assert (tiling.length, tiling.inner.small) == (100, 7)
    compiled, tiling.inner = len(read_tiling._compiled), Inner(small=2, scale=0.1)
    read_tiling[1](out, tiling)
    assert out[1:4].tolist() == [98, 252, np.float16(0.1)]
    assert len(read_tiling._compiled) == compiled


def test_a_struct_as_a_constant_is_compiled_in_again_when_it_changes(interpreted):
    @asc.jit
    def kernel(out, tiling: asc.ConstExpr):
        asc.GlobalTensor(out).set_value(0, tiling.length // -2)

    out, tiling = np.zeros(1), Tiling(length=7)
    for tiling.length, expected in ((7, -3), (9, -4)):
        kernel[1](out, tiling)
        assert out[0] == expected


def test_a_struct_packs_as_c_does():
    class CInner(ctypes.Structure):
        _fields_ = (("small", ctypes.c_uint8), ("scale", ctypes.c_uint16))

    class CTiling(ctypes.Structure):
        _fields_ = (("length", ctypes.c_int32), ("inner", CInner), ("large", ctypes.c_uint64))

    assert Tiling(length=-2).pack() == bytes(CTiling(-2, CInner(7, 0x3800), 1 << 63))


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"lenght": 1}, AttributeError),
        ({"length": 1 << 31}, ValueError),
        ({"length": 1.5}, TypeError),
        ({"inner": 1}, TypeError),
    ],
)
def test_a_struct_refuses_what_it_cannot_hold(fields, error):
    with pytest.raises(error, match=next(iter(fields))):
        Tiling(**fields)


@asc.jit
def count_digits(x, out, length: int):
    counts, weights = asc.array(asc.int32, 10, fill_value=0), asc.array(asc.float32, [0.5, length])
    for i in range(length):
        counts[asc.GlobalTensor(x)(asc.get_block_idx() * length + i)] += 1
    for digit in range(counts.__len__()):
        asc.GlobalTensor(out).set_value(
            asc.get_block_idx() * len(counts) + digit, counts[digit] * weights[digit % 2]
        )


def test_each_core_has_its_own_arrays(backend):
    x, out = np.random.default_rng(0).integers(0, 10, (70, 9), np.int32), np.zeros((70, 10), np.float32)
    count_digits[70](x, out, 9)
    assert np.array_equal(out, [np.bincount(row, minlength=10) * ([0.5, 9] * 5) for row in x])
    x[3, 4] = 10
    with ascgpu.configure(check="off"), pytest.raises(ascgpu.KernelError, match="`index` is 10") as caught:
        count_digits[70](x, out, 9)
    assert caught.value.core == 3


@asc.jit
def new_tensor(dtype: asc.ConstExpr, length):
    return asc.LocalTensorAuto(dtype, length)


@asc.jit(insert_sync=True)
def sum_of_three(x, out, length: int, turns: int):
    tiles = ()
    for _ in asc.static_range(2):
        tiles += (new_tensor(x.dtype, length),)
    pipe, buffer = asc.TPipe(), asc.TBuf()
    pipe.init_buffer(buffer, length * 4)
    for turn in range(turns):
        total = asc.LocalTensorAuto(x.dtype, (2, length // 2))
        for index, tile in enumerate((*tiles, buffer.get(x.dtype))):
            asc.data_copy(tile, asc.GlobalTensor(x)[index * length :], length)
        asc.add(total, tiles[0], tiles[1], asc.get_shape_size(total.get_shape_info()))
        asc.add(total, total, buffer.get(x.dtype), length)
        asc.data_copy(asc.GlobalTensor(out)[turn * length :], total, length)


def test_each_call_site_has_one_automatic_buffer(backend):
    x, out = np.random.default_rng(0).random((3, 8192), np.float32), np.zeros((20, 8192), np.float32)
    sum_of_three[1](x, out, 8192, 20)
    assert np.array_equal(out, np.tile(x[0] + x[1] + x[2], (20, 1)))
    with pytest.raises(ascgpu.KernelError, match="needs 65536 bytes of UB, which has 57344 left"):
        sum_of_three[1](x, out, 16384, 1)


@asc.jit
def facts(out):
    pipe, queue, buffer = asc.TPipe(), asc.TQueBind(asc.TPosition.VECIN, asc.TPosition.VECOUT, 2), asc.TBuf()
    pipe.init_buffer(queue, 2, 64)
    pipe.init_buffer(buffer, 64)
    for tag in range(5, 7):
        tensor = queue.alloc_tensor(asc.half)
        tensor.set_user_tag(tag)
        queue.enque(tensor, asc.TPosition.GM, asc.TPosition.VECIN)
    first, second = queue.deque(asc.half), queue.deque(asc.half, asc.TPosition.GM, asc.TPosition.VECIN)
    results, rest = asc.GlobalTensor(out), asc.pop_stack_buffer(asc.float_)
    results.set_l2_cache_hint(asc.CacheMode.CACHE_MODE_DISABLE, asc.CacheRwMode.READ)
    results.set_shape_info(asc.ShapeInfo(asc.array(asc.uint32, [4, 16]), [3, 15], asc.DataFormat.NZ))
    shape = results.get_shape_info()
    asc.static_assert(asc.half.is_float() and asc.uint8.is_unsigned() and not asc.uint8.is_signed())
    values = (
        *(first.get_user_tag(), second.get_user_tag(), rest.get_phy_addr(), rest.get_length()),
        *(
            shape.shape(1),
            shape.original_shape(0),
            asc.get_shape_size(shape),
            buffer.get(asc.half, shape=(2, 8)).shape[1],
        ),
        *(
            asc.property(asc.DEFAULT_C0_SIZE),
            asc.property(asc.ONE_BLK_SIZE),
            asc.property(asc.TOTAL_L0C_SIZE),
        ),
        *(
            asc.property(asc.TOTAL_L1_SIZE),
            asc.number(300, asc.uint8),
            pipe.get_base_addr(asc.TPosition.VECIN),
        ),
        asc.LocalTensor(asc.int_, 64).get_phy_addr(),
        asc.get_sub_block_num(),
        asc.get_data_block_size_in_bytes(),
        first.get_position(),
    )
    for index, value in enumerate(values):
        results.set_value(index, value)
    queue.free_tensor(first)
    queue.free_tensor(second)
    queue.free_all_event()


def test_tags_shapes_and_sizes(interpreted):
    out = np.zeros(18, np.int64)
    with ascgpu.configure(chip="Ascend910B1"):
        facts[1](out)
    assert out.tolist() == [
        5,
        6,
        192,
        196608 - 192,
        16,
        3,
        64,
        8,
        32,
        32,
        1 << 17,
        1 << 19,
        44,
        0,
        64,
        1,
        32,
        10,
    ]


@asc.jit
def through_the_workspace(out, own):
    if own is not None:
        asc.set_sys_workspace(own + 1)
    words = asc.GlobalTensor(asc.GlobalAddress(asc.get_sys_workspace(), asc.int32))
    words.set_value(asc.get_block_idx(), words.get_value(asc.get_block_idx()) + 5)
    asc.GlobalTensor(out).set_value(asc.get_block_idx(), words.get_value(asc.get_block_idx()))


def test_the_system_workspace_is_fresh_unless_one_is_given(backend):
    out, own = np.zeros(2, np.int32), np.int32([1, 2, 3])
    for _ in range(2):
        through_the_workspace[2](out, None)
        assert out.tolist() == [5, 5]
    through_the_workspace[2](out, own)
    assert (out.tolist(), own.tolist()) == ([7, 8], [1, 7, 8])


def test_the_system_workspace_has_an_end(interpreted):
    @asc.jit
    def body(ub, gm, index):
        asc.GlobalTensor(asc.get_sys_workspace()).set_value(index, 1)

    fault(body, (16 << 20,), "gm-out-of-bounds", "of the system workspace, which has 16777216")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("asc.static_assert(1 > 2, 'too small')", "failed: too small"),
        ("asc.static_assert(n > 2)", "must be known at compile time"),
        ("asc.array(asc.int32, n)", "known at compile time"),
        ("asc.array(asc.int32, 0)", "1 to 8192 elements"),
        ("asc.GlobalTensor().get_shape_info()", "has no shape"),
        ("asc.ShapeInfo([1] * 9)", "at most 8 axes"),
        ("asc.LocalTensor(asc.half, 9, 0, 8)", "`pos` must be a TPosition"),
        ("asc.LocalTensor(asc.half).to_file('x')", "`LocalTensor.to_file` is not implemented"),
    ],
)
def test_what_cannot_compile(interpreted, tmp_path, line, message):
    with pytest.raises(ascgpu.CompileError, match=message):
        load_module(tmp_path, f"@asc.jit\ndef kernel(n):\n    {line}\n").kernel[1](3)


def test_the_documented_jit_options_are_taken(interpreted):
    @asc.jit(opt_level=2, auto_sync=False, auto_sync_log="", always_compile=True, matmul_cube_only=True)
    def kernel(out):
        asc.GlobalTensor(out).set_value(0, 2 + asc.ascend_is_aic())

    kernel[1](out := np.zeros(1))
    assert out[0] == 3
