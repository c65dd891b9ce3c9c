import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import check_cases, draw, fault, run_cases

UB, L1 = asc.TPosition.VECCALC, asc.TPosition.A1


def up32(nbytes):
    return -(-nbytes // 32) * 32


@asc.jit
def place_of_new_buffer(giver, nbytes):
    buffer = asc.TBuf(UB)
    giver.init_buffer(buffer, nbytes)
    tensor = buffer.get(asc.uint8)
    return tensor.get_phy_addr(), tensor.get_length()


@asc.jit
def log(ub, *numbers):
    for index, number in enumerate(numbers):
        ub.set_value(index, number)


@asc.jit
def subdivide(ub, gm, first, parent_size, child_size, inner, shared_size, last):
    pipe, queue = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 2)
    parent, child, sharing = asc.TBufPool(UB, 4), asc.TBufPool(UB, 2), asc.TBufPool(UB, 4)
    place_of_new_buffer(pipe, first)
    pipe.init_buf_pool(parent, parent_size)
    parent.init_buffer(queue, 2, inner)
    parent.init_buf_pool(child, child_size)
    parent.init_buf_pool(sharing, shared_size, child)
    queue.free_tensor(queue.alloc_tensor(asc.uint8))
    second = queue.alloc_tensor(asc.uint8)
    places = second.get_phy_addr(), *place_of_new_buffer(child, 1)
    queue.free_tensor(second)
    child.reset()
    log(
        ub,
        *places,
        *place_of_new_buffer(sharing, child_size),
        *place_of_new_buffer(parent, last),
        *place_of_new_buffer(pipe, 1),
    )


def test_pools_round_subdivide_and_share(backend):
    def reference(ub, gm, *case):
        first, parent_size, child_size, inner, _, last = map(up32, case)
        child = first + 2 * inner
        ub[:9] = (
            first + inner,
            child,
            32,
            child,
            child_size,
            child + child_size,
            last,
            first + parent_size,
            32,
        )

    cases = draw(
        lambda pick: (
            pick(1, 999),
            pick(4000, 9999),
            pick(500, 999),
            pick(1, 999),
            pick(1, 500),
            pick(1, 900),
        )
    )
    check_cases(subdivide, reference, np.int64, [*cases, (1, 128, 1, 1, 32, 1)])


@pytest.mark.parametrize(
    ("case", "kind", "message"),
    [
        (
            (1, 128, 1, 1, 32, 33),
            "buffer-capacity",
            "needs 64 bytes of a pool in UB, where 96 of 128 are taken, by:",
        ),
        ((1, 128, 1, 1, 33, 1), "buffer-capacity", "needs 64 bytes of a pool that has 32"),
        ((1, 253952, 1, 1, 1, 1), "buffer-capacity", "giver.init_buffer(buffer, nbytes)"),
        ((1, 0, 1, 1, 1, 1), "param-range", "`len` is 0"),
    ],
)
def test_pools_that_overflow(backend, case, kind, message):
    fault(subdivide, case, kind, message, np.int64)


def test_a_capacity_error_lists_the_buffers(interpreted):
    @asc.jit
    def body(ub, gm):
        pipe, x_queue, scratch = asc.TPipe(), asc.TQue(), asc.TBuf()
        pipe.init_buffer(x_queue, 2, 100_000)
        pipe.init_buffer(scratch, len=50_000)
        pipe.init_buffer(asc.TBuf(), 4000)

    lines = fault(body, (), "buffer-capacity").message.splitlines()
    assert lines[0] == "This needs 4000 bytes of UB, where 250016 of 253952 are taken, by:"
    assert [(line.split()[0], line.split(": ")[1]) for line in lines[1:3]] == [
        ("200000", "pipe.init_buffer(x_queue, 2, 100_000)"),
        ("50016", "pipe.init_buffer(scratch, len=50_000)"),
    ]


@asc.jit
def misuse(ub, gm, which):
    pipe, pool, buffer = asc.TPipe(), asc.TBufPool(UB, 1), asc.TBuf(UB)
    pipe.init_buf_pool(pool, 1024)
    pool.init_buffer(buffer, 32)
    if which == 0:
        place_of_new_buffer(pool, 32)
    elif which == 1:
        pool.reset()
        buffer.get(asc.uint8)
        place_of_new_buffer(pool, 32)
    elif which == 2:
        pool.init_buffer(asc.TBuf(L1), 32)
    elif which == 3:
        asc.TBufPool(asc.TPosition.A2, 4)
    elif which == 4:
        pool.init_buf_pool(asc.TBufPool(UB, 1), 32)
    elif which == 5:
        asc.TBufPool(UB, 17)
    elif which == 6:
        asc.get_tpipe_ptr().reset()
        buffer.get(asc.uint8)
    elif which == 7:
        pipe.destroy()
        place_of_new_buffer(pipe, 32)
    elif which == 8:
        for _ in range(65):
            place_of_new_buffer(pipe, 32)
    elif which == 9:
        for _ in range(9):
            pipe.alloc_event_id(asc.HardEvent.V_S)
    elif which == 10:
        pipe.release_event_id(3, asc.HardEvent.V_S)
    elif which == 11:
        buffer.get_with_offset(8, 32, asc.uint8)
    elif which == 13:
        pipe.destroy()
        older = asc.LocalMemAllocator()
        asc.LocalMemAllocator()
        older.alloc(asc.uint8, 32)
    elif which == 14:
        pipe.reset()
        place_of_new_buffer(pool, 32)
    elif which == 15:
        place_of_new_buffer(pool, 0)
    else:
        asc.LocalMemAllocator().alloc(UB, asc.uint8, 32)


@pytest.mark.parametrize(
    ("which", "kind", "message"),
    [
        (0, "buffer-capacity", "2 buffers, in a pool whose `buf_id_size` is 1"),
        (1, "buffer-uninitialised", "needs it again after a reset"),
        (2, "wrong-position", "the pool is in UB, and this is in L1"),
        (3, "wrong-position", "a pool can be in UB or L1, and A2 is in L0A"),
        (4, "buffer-capacity", "its parent has room for 0 buffers"),
        (5, "param-range", "`buf_id_size` is 17, and must be from 1 to 16"),
        (6, "buffer-uninitialised", "pipe has been reset"),
        (7, "buffer-uninitialised", "no live TPipe"),
        (8, "event-exhausted", "only 64 buffers"),
        (9, "event-exhausted", "All 8 ids of V_S"),
        (10, "flag-id-misuse", "id 3 is not taken"),
        (11, "buffer-capacity", "bytes 32..39 of a TBuf of 32"),
        (12, "wrong-position", "while a TPipe is alive"),
        (13, "wrong-position", "Another LocalMemAllocator has taken over UB"),
        (14, "buffer-uninitialised", "The pool has no memory"),
        (15, "param-range", "`num` is 0"),
    ],
)
def test_misuse(backend, which, kind, message):
    fault(misuse, (which,), kind, message)


def test_a_pipe_starts_again_and_hands_out_event_ids(backend):
    @asc.jit
    def body(ub, gm, rounds):
        event, pipe = asc.HardEvent.MTE2_V, asc.TPipe()
        for _ in range(rounds):
            place_of_new_buffer(pipe, 200_000)
            pipe.alloc_event_id(event)
            pipe.destroy()
            pipe = asc.TPipe()
        ids = (
            pipe.fetch_event_id(event),
            pipe.alloc_event_id(event),
            pipe.alloc_event_id(event),
            pipe.alloc_event_id(),
        )
        pipe.release_event_id(0, event)
        log(ub, *ids, pipe.alloc_event_id(event), pipe.fetch_event_id(event), *place_of_new_buffer(pipe, 1))

    assert run_cases(body, np.int64, [(0,), (20,)])[1][0][:, :8].tolist() == [[0, 0, 1, 0, 0, 2, 0, 32]] * 2


class Downward(asc.ExternBufPool):
    """Places each buffer below the last."""

    @asc.jit
    def init_buffer(self, queue, num, nbytes):
        handle = self.get_buf_handle(self.get_cur_buf_size())
        queue.init_start_buf_handle(handle, num, nbytes)
        for index in range(num):
            self.set_cur_addr(self.get_cur_addr() - nbytes * (index + 1))
            queue.init_buf_handle(self, index, handle + index, self.get_cur_addr(), nbytes * (index + 1))
        self.set_cur_buf_size(self.get_cur_buf_size() + num)


@asc.jit
def own_pool(ub, gm, top, num):
    pool, queue, buffer = Downward(UB, 4), asc.TQue(asc.TPosition.VECIN, 1), asc.TBuf(UB)
    asc.TPipe().init_buf_pool(pool, 1024)
    pool.init()
    pool.set_cur_addr(top)
    pool.init_buffer(buffer, 1, 64)
    pool.init_buffer(queue, num, 32)
    log(ub, buffer.get(asc.uint8).get_phy_addr())
    for index in range(num):
        tensor = queue.alloc_tensor(asc.uint8)
        log(ub[1 + 2 * index :], tensor.get_phy_addr(), tensor.get_size())
        queue.free_tensor(tensor)


def test_a_pool_of_ones_own(backend):
    assert run_cases(own_pool, np.int64, [(1024, 3)])[1][0][0, :7].tolist() == [
        960,
        928,
        32,
        864,
        64,
        768,
        96,
    ]
    fault(own_pool, (1024, 4), "param-range", "`buf_handle` is 4, and must be from 0 to 3", np.int64)
    fault(own_pool, (96, 2), "buffer-capacity", "bytes -64..-1 of UB", np.int64)


@asc.jit
def allocate(ub, gm, first, second):
    in_ub, in_l0a = asc.LocalMemAllocator(), asc.LocalMemAllocator(asc.Hardware.L0A)
    in_ub.alloc(asc.TPosition.VECIN, asc.half, first)
    tensor = in_ub.alloc(asc.float32, second)
    in_l0a.alloc(asc.TPosition.A2, asc.half, first)
    log(ub, tensor.get_phy_addr(), tensor.get_size(), in_ub.get_cur_addr(), in_l0a.get_cur_addr())


def test_the_allocator(backend):
    def reference(ub, gm, first, second):
        ub[:4] = up32(2 * first), second, up32(2 * first) + up32(4 * second), -(-first // 256) * 512

    check_cases(allocate, reference, np.int64, draw(lambda pick: (pick(0, 9999), pick(0, 9999)), 8))
    fault(allocate, (32769, 0), "buffer-capacity", "bytes of L0A, where 0 of 65536", np.int64)


@pytest.mark.parametrize(("chip", "size"), [("dav-3510", 253952), ("dav-2201", 0)])
def test_tensor_and_chip_queries(interpreted, chip, size):
    @asc.jit
    def body(ub, gm):
        halves, other = ub[8:].reinterpret_cast(asc.half), asc.LocalTensor(asc.int32)
        halves.set_size(10)
        other.set_addr_with_offset(ub, 4)
        other.set_buffer_len(64)
        log(
            ub,
            asc.get_ub_size_in_bytes(),
            asc.get_runtime_ub_size(),
            halves.get_length(),
            halves.get_phy_addr(3),
        )
        log(ub[4:], other.get_phy_addr(), other.get_size(), ub.get_position(), gm[5:].get_size())

    with ascgpu.configure(chip=chip):
        assert run_cases(body, np.int64, [()])[1][0][0, :8].tolist() == [size, size, 20, 70, 32, 16, UB, 1019]
