import multiprocessing
import os
import pickle
import signal
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ascgpu
from ascgpu import acl, asc
from ascgpu.demo import kernels
from tests.support.kernels import ub_tensor


def addends(length):
    x = np.arange(length, dtype=np.float32)
    return x, 2 * x, np.zeros_like(x)


@pytest.mark.parametrize(("blocks", "length"), [(1, 1), (3, 50_001), (7, 0), (200, 20_000)])
def test_any_number_of_blocks_and_elements(backend, blocks, length):
    x, y, z = addends(length)
    kernels.add[blocks](x, y, z, length)
    np.testing.assert_array_equal(z, 3 * x)


def test_each_wave_starts_with_fresh_local_memory(backend):
    @asc.jit
    def kernel(out):
        local = ub_tensor(asc.int32, 0, 8)
        asc.GlobalTensor(out).set_value(asc.get_block_idx(), local.get_value(3) * asc.get_block_num())
        local.set_value(3, 5)

    out = np.zeros(150, np.int32)
    kernel[150](out)
    assert (out == -150).all()


@pytest.mark.parametrize("check", ["on", "off", "warn"])
def test_a_wave_is_fresh_however_far_the_last_one_wrote(backend, check):
    @asc.reg.vf
    def scatter_to(local, place):
        index, value, mask = asc.reg.RegTensor(asc.uint32), asc.reg.RegTensor(asc.int32), asc.reg.MaskReg()
        asc.reg.duplicate(index, place)
        asc.reg.duplicate(value, 7)
        asc.reg.scatter(local, value, index, mask)

    @asc.jit
    def kernel(out):
        local, wave = ub_tensor(asc.int32, 0, 60_000), asc.get_block_idx() // 64
        seen = local.get_value(3) & local.get_value(30_007) & local.get_value(59_999)
        asc.GlobalTensor(out).set_value(asc.get_block_idx(), seen)
        if wave == 0:
            asc.duplicate(local[30_000:], 5, 8)
            local.set_value(3, 5)
        elif wave == 1:
            scatter_to(local, 59_999)
        elif wave == 2:
            local.set_value(3, 5)

    out = np.zeros(3 * 64 + 2, np.int32)
    with ascgpu.configure(check=check):
        kernel[len(out)](out)
    assert (out == -1).all()


def test_arguments_that_overlap_share_their_bytes(backend):
    @asc.jit
    def kernel(octets, words):
        asc.GlobalTensor(octets).set_value(3, 1)
        asc.GlobalTensor(words).set_value(1, asc.GlobalTensor(words).get_value(0) + 1)

    memory = np.zeros(3, np.int32)
    kernel[1](memory.view(np.int8)[1:6], memory[1:])
    assert memory.tolist() == [0, 1, 2]


def test_inputs_may_be_strided_unaligned_or_read_only(backend):
    x, _, z = addends(100)
    unaligned = np.frombuffer(b"." + x.tobytes(), np.float32, offset=1)
    kernels.add[2](x[::-1], unaligned, z, 100)
    assert (z == 99).all()


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"z": read_only(np.zeros(8, np.float32))}, ValueError, "`z` is read-only"),
        ({"z": np.zeros(16, np.float32)[::2]}, ValueError, "`z` must be C-contiguous"),
        ({"x": [1.0] * 8}, TypeError, "`x` must be an array.*not list"),
        ({"x": np.zeros(8, ">f4")}, TypeError, "`x`: .*byte order"),
        ({"x": np.zeros(8, object)}, TypeError, "`x`: dtype object"),
        ({"x": np.zeros(8, np.complex64)}, TypeError, "`x`: kernels do not take complex64"),
        ({"length": 2**31}, ValueError, r"np\.int64"),
        ({"x": 8}, TypeError, "`x` is annotated GlobalAddress, and is given a number"),
        ({"length": np.zeros(8)}, TypeError, "`length` is annotated int, and is given an array"),
        ({"width": 1}, TypeError, "unexpected keyword argument 'width'"),
    ],
)
def test_wrong_arguments(interpreted, change, error, message):
    with pytest.raises(error, match=message):
        kernels.add[1](**dict(zip("xyz", addends(8), strict=True), length=8) | change)


@pytest.mark.parametrize(
    ("launch", "error"), [(0, ValueError), (65536, ValueError), (1.0, TypeError), ((1, 5), TypeError)]
)
def test_wrong_launches(interpreted, launch, error):
    with pytest.raises(error, match=r"number of blocks|stream"):
        kernels.add[launch](*addends(8), 8)


def test_a_kernel_is_not_a_host_function():
    with pytest.raises(TypeError, match=r"add\[8\]"):
        kernels.add(*addends(8), 8)
    with pytest.raises(TypeError, match="`fast` is not implemented"):
        asc.jit(fast=True)
    with pytest.raises(ascgpu.CompileError, match="only be used inside"):
        asc.get_block_idx()


def test_device_addresses_on_a_stream(device):
    x, _, z = addends(100)
    address, stream = acl.aclrtMalloc(800, 0), acl.aclrtCreateStream()
    acl.aclrtMemcpy(address, 800, x, 400, acl.ACL_MEMCPY_HOST_TO_DEVICE)
    pointer = asc.GlobalAddress(address, np.float32)
    kernels.add[2, stream](pointer, x, pointer + 100, 100)
    acl.aclrtSynchronizeStream(stream)
    acl.aclrtMemcpy(z, 400, address + 400, 400, acl.ACL_MEMCPY_DEVICE_TO_HOST)
    np.testing.assert_array_equal(z, 2 * x)
    with pytest.raises(ascgpu.KernelError, match=r"bytes 404\.\.803 of `z`, which has 800"):
        kernels.add[1](x, x, pointer + 101, 100)
    acl.aclrtFree(address)
    for stray in (pointer, asc.GlobalAddress(x.ctypes.data, np.float32)):
        kernels.add[1](stray, x, z, 0)
        with pytest.raises(ascgpu.KernelError, match="`x`, which is empty, freed or no device address"):
            kernels.add[1](stray, x, z, 8)


def test_a_retyped_pointer_cannot_split_an_element(backend):
    @asc.jit
    def kernel(octets, skip):
        asc.GlobalTensor(asc.GlobalAddress(octets + skip, asc.int32)).set_value(0, -1)

    octets = np.zeros(8, np.uint8)
    kernel[1](octets, 4)
    with pytest.raises(ascgpu.KernelError, match="misaligned-address"):
        kernel[1](octets, 1)
    assert octets.tolist() == [0] * 4 + [255] * 4


@asc.jit
def fault_or_spin(data, first_faulty, spins):
    block = asc.get_block_idx()
    if block == first_faulty or block == first_faulty + 2:
        asc.GlobalTensor(data).set_value(-1, 7)
    while spins and block > first_faulty:
        pass


def test_a_fault_names_the_lowest_core_halts_the_rest_and_leaves_the_device_usable(backend):
    memory = np.zeros(3, np.int32)
    with pytest.raises(ascgpu.KernelError) as caught:
        fault_or_spin[4](
            memory[1:2], 1, backend != "stand-in"
        )  # whose blocks run one at a time, the last first
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.core, error.filename) == ("gm-out-of-bounds", 1, __file__)
    assert error.lineno == fault_or_spin.__wrapped__.__code__.co_firstlineno + 4
    assert not memory.any()
    fault_or_spin[4](memory, 9, False)


def test_a_core_that_spins_does_not_keep_a_lower_one_from_its_fault(interpreted):
    @asc.jit
    def kernel(data, index):
        while asc.get_block_idx() == 1:
            pass
        asc.GlobalTensor(data).set_value(index, 1)

    with pytest.raises(ascgpu.KernelError, match="gm-out-of-bounds"):
        kernel[2](np.zeros(4, np.int32), np.int64(2**62))  # which, in bytes, would wrap to 0


def test_at_warn_a_stray_write_is_dropped(backend):
    x, y, z = addends(16)
    with (
        ascgpu.configure(check="warn"),
        pytest.warns(ascgpu.KernelWarning, match="gm-out-of-bounds") as caught,
    ):
        kernels.add[1](x, y[:10], z[:12], 16)
    assert len(caught) == 2
    np.testing.assert_array_equal(z, [*(3 * x[:10]), np.nan, np.nan, 0, 0, 0, 0])


@pytest.mark.parametrize("blocks", [1, 3])
def test_ctrl_c_stops_an_endless_kernel(backend, blocks, request):
    # A shell's background job starts with SIGINT ignored, and would spin here for ever.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    data = np.zeros(1 << 20, np.int32)
    fault_or_spin[1](data, -5, False)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        fault_or_spin[blocks](data, -5, True)
    fault_or_spin[blocks](data, -5, False)


def add_is_right(length):
    x, y, z = addends(length)
    kernels.add[16](x, y, z, length)
    return bool((z == 3 * x).all())


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_and_forked_children_can_launch():
    with ascgpu.configure(backend="numpy" if ascgpu.settings().backend == "numpy" else "native"):
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(add_is_right, range(300_000, 300_016)))
        with multiprocessing.get_context("fork").Pool(1) as children:
            assert children.apply_async(add_is_right, (400_000,)).get(60)


def test_cupy_arrays_work_on_any_backend(cupy):
    x, y, z = addends(1000)
    for backend in ("cupy", "numpy"):
        on_gpu = cupy.asarray(z)
        with ascgpu.configure(backend=backend):
            kernels.add[2](cupy.asarray(x), y, on_gpu, 1000)
        np.testing.assert_array_equal(on_gpu.get(), 3 * x)


def test_a_repeated_launch_sees_what_has_changed_and_keeps_no_array_alive(device):
    class Tiling(asc.Struct):
        value = asc.Field(asc.int32)

    @asc.jit
    def put(out, tiling):
        asc.GlobalTensor(out).set_value(1, tiling.value)

    out, tiling = np.zeros(2, np.int32), Tiling(value=0)
    for tiling.value in (1, 1, 2):
        put[1](out, tiling)
        assert out[1] == tiling.value
    with pytest.raises(ascgpu.KernelError, match="gm-out-of-bounds"):
        put[1](out[:1], tiling)
    with pytest.raises(ValueError, match="read-only"):
        put[1](read_only(out), tiling)
    watched = weakref.ref(out := np.zeros(2, np.int32))
    put[1](out, tiling)
    del out
    assert watched() is None

    pointer = asc.GlobalAddress(acl.aclrtMalloc(8, 0), np.int32)
    put[1](pointer, tiling)
    acl.aclrtSynchronizeDevice()
    acl.aclrtFree(pointer.offset)
    with pytest.raises(ascgpu.KernelError, match="freed"):
        put[1](pointer, tiling)


def test_repeated_launches_tell_scalars_apart_by_their_bits(interpreted):
    @asc.jit
    def put(out, value):
        asc.GlobalTensor(out).set_value(0, value)

    out = np.zeros(1, np.float32)
    with np.printoptions(legacy="1.13"):
        for bits in (0x7FC00000, 0xFFFFFFFF, 0x3F800001, 0x3F800002):
            put[1](out, np.uint32(bits).view(np.float32))
            assert out.view(np.uint32)[0] == bits
