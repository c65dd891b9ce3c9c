from collections import deque

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.support.kernels import draw, fault, run_cases

ALLOCATE, ENQUEUE, DEQUEUE, FREE = range(1, 5)


def script(*steps):
    return sum(step << 3 * index for index, step in enumerate(steps))


@asc.jit
def play(ub, gm, buffers, steps):
    """Run a script on one queue. A tensor is marked when allocated, and its mark logged when dequeued."""
    pipe, queue = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 3)
    pipe.init_buffer(asc.TBuf(asc.TPosition.VECCALC), 8192)
    pipe.init_buffer(queue, buffers, 20)
    tensor, turn = queue.alloc_tensor(asc.int32), 0
    tensor.set_value(0, -1)
    while steps:
        step, steps, turn = steps & 7, steps >> 3, turn + 1
        if step == ALLOCATE:
            tensor = queue.alloc_tensor(asc.int32)
            tensor.set_value(0, turn)
        elif step == ENQUEUE:
            queue.enque(tensor)
        elif step == DEQUEUE:
            queue.deque(tensor)
        else:
            queue.free_tensor(tensor)
        state = (
            queue.get_tensor_count_in_que() * 8 + queue.vacant_in_que() * 4 + queue.has_tensor_in_que() * 2
        )
        ub.set_value(
            turn, (tensor.get_value(0) if step == DEQUEUE else 0) * 100 + state + queue.has_idle_buffer()
        )
    ub.set_value(0, tensor.get_size())
    pipe.reset()  # a script may end with tensors allocated


def legal_script(pick):
    """A script, and the log that a queue made of Python's own lists gives for it."""
    buffers, held, waiting, steps, log = pick(1, 8), -1, deque(), [], []
    while len(steps) < 20:
        if held is not None:
            step = ENQUEUE if len(waiting) < 3 and pick(0, 2) else FREE
        else:
            step = ALLOCATE if len(waiting) < buffers and (not waiting or pick(0, 1)) else DEQUEUE
        steps.append(step)
        if step == ENQUEUE:
            waiting.append(held)
        held = len(steps) if step == ALLOCATE else waiting.popleft() if step == DEQUEUE else None
        state = len(waiting) * 8 + (len(waiting) < 3) * 4 + bool(waiting) * 2
        log.append(
            (held if step == DEQUEUE else 0) * 100 + state + (len(waiting) + (held is not None) < buffers)
        )
    return (buffers, script(*steps)), log


def test_a_queue_is_first_in_first_out(backend):
    cases, logs = zip(*draw(legal_script), strict=True)
    _, (ub, _) = run_cases(play, np.int32, cases)
    assert ub[:, :21].tolist() == [[8, *log] for log in logs]


@pytest.mark.parametrize(
    ("case", "kind"),
    [
        ((2, script(ALLOCATE, ALLOCATE)), "queue-exhausted"),
        ((2, script(ENQUEUE, DEQUEUE, DEQUEUE)), "queue-empty"),
        ((4, script(*[ENQUEUE, ALLOCATE] * 3, ENQUEUE)), "queue-overflow"),
        ((2, script(FREE, FREE)), "double-free"),
        ((2, script(ENQUEUE, FREE)), "queue-state"),
        ((2, script(ENQUEUE, ENQUEUE)), "queue-state"),
        ((2, script(FREE, ENQUEUE)), "queue-state"),
        ((9, 0), "param-range"),
    ],
)
def test_misuse_of_a_queue(backend, case, kind):
    fault(play, case, kind, dtype=np.int32)


@asc.jit
def reserve(ub, gm, nbytes, index):
    pipe, first, second = asc.TPipe(), asc.TBuf(asc.TPosition.VECCALC), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(first, 33)
    pipe.init_buffer(second, 2, nbytes)
    first.get(asc.float32).set_value(index, 0)


@pytest.mark.parametrize(("chip", "size"), [("Ascend950PR", 253952), ("Ascend910B1", 196608)])
def test_ub_can_be_filled_exactly(backend, chip, size):
    with ascgpu.configure(chip=chip):
        run_cases(reserve, np.float32, [((size - 64) // 2, 15)])
        fault(reserve, ((size - 64) // 2 + 1, 0), "buffer-capacity", str(size))
        fault(reserve, (32, 16), "local-out-of-bounds", "but the tensor is bytes 0..63")


def test_a_queue_needs_buffers_and_takes_back_only_its_own(interpreted):
    @asc.jit
    def body(ub, gm, initialised):
        queue = asc.TQue(asc.TPosition.VECIN, 1)
        if initialised:
            asc.TPipe().init_buffer(queue, 1, 32)
        queue.free_tensor(ub)

    fault(body, (0,), "buffer-uninitialised")
    fault(body, (1,), "wrong-position", "not from this queue")
