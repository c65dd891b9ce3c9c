"""Running pieces of kernels."""

import contextlib
import importlib.util
import itertools
import re
import textwrap

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from ascgpu.asc.define import forms
from ascgpu.asc.instructions.transfer import Axis, transfer
from ascgpu.asc.signatures import Integer
from ascgpu.asc.tensors import Tensor

IMAGE = 8192
"""Bytes of UB, and of GM, that each case has."""
WILD = [-1, 0, 1, 2, 7, 255, 256, 4095, 65535, 2**20, 2**31 - 1, -(2**31), 2**32, 2**40, 2**62, -(2**63)]
_module_numbers = itertools.count()


def load_module(directory, source):
    path = directory / f"kernels_{next(_module_numbers)}.py"
    path.write_text(
        "import numpy as np\nfrom ascgpu import asc\n" + textwrap.dedent(source), encoding="utf-8"
    )
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@asc.jit
def ub_tensor(dtype: asc.ConstExpr, address, count):
    return asc.LocalTensor(dtype, asc.TPosition.VECCALC, address, count)


def _copy_bytes(dst: Tensor, src: Tensor, nbytes: Integer):
    transfer(dst, src, Axis(nbytes))


back_door = forms("back_door", None, _copy_bytes)
"""Copies between any two memories, even those that no instruction can read."""


@asc.jit
def _place(images, position: asc.ConstExpr, count):
    """The case's image in GM, and the tensor that the body gets."""
    image = asc.GlobalTensor()
    image.set_global_buffer(images + asc.get_block_idx() * count, count)
    if position is None:
        return image, image
    local = asc.LocalTensor(images.dtype, position, 0, count)
    back_door(local, image, count * images.dtype.sizeof())
    return image, local


@asc.jit
def _each_case(ub_images, gm_images, table, body: asc.ConstExpr, layout: asc.ConstExpr):
    columns, count, positions = layout
    sides = _place(ub_images, positions[0], count), _place(gm_images, positions[1], count)
    numbers = ()
    for column in asc.static_range(columns):
        numbers += (asc.GlobalTensor(table).get_value(asc.get_block_idx() * columns + column),)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    body(sides[0][1], sides[1][1], *numbers)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    for position, (image, local) in zip(positions, sides, strict=True):
        if position is not None:
            back_door(image, local, count * ub_images.dtype.sizeof())


def random_elements(rng, shape, dtype):
    """Any bits for an integer type; for a float type, finite values whose sums round."""
    dtype = np.dtype(dtype)
    if dtype.kind in "iu":
        return rng.integers(0, 256, (*shape[:-1], shape[-1] * dtype.itemsize), np.uint8).view(dtype)
    return (rng.standard_normal(shape) * 100).astype(dtype)


def run_cases(body, dtype, cases, prepare=None, *, at=(asc.TPosition.VECCALC, None), nbytes=IMAGE):
    """Run `body(ub, gm, *case)` for each case, on a block and on random images of its own.

    `at` can put the two elsewhere; None stands for GM. Gives the images before and after.
    """
    shape = (len(cases), nbytes // np.dtype(dtype).itemsize)
    before = [random_elements(np.random.default_rng([0, side]), shape, dtype) for side in range(2)]
    for index, case in enumerate(cases if prepare else ()):
        prepare(before[0][index], before[1][index], *case)
    after = [image.copy() for image in before]
    table = np.array([[int(number) % (1 << 64) for number in case] for case in cases], np.uint64).view(
        np.int64
    )
    _each_case[len(cases)](*after, table, body, (table.shape[1], shape[1], at))
    return before, after


def check_cases(body, reference, dtype, cases, prepare=None, **options):
    """Every byte of UB and GM must be what `reference(ub, gm, *case)` leaves there, guards included."""
    expected, actual = run_cases(body, dtype, cases, prepare, **options)
    for index, case in enumerate(cases):
        with np.errstate(all="ignore"):
            reference(expected[0][index], expected[1][index], *case)
        for name, wanted, got in zip(("UB", "GM"), expected, actual, strict=True):
            assert_same_bits(got[index], wanted[index], f"{name} of case {case}")


def assert_same_bits(actual, expected, what=""):
    """NaNs count as equal."""
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    with np.errstate(invalid="ignore"):
        both_nan = (actual != actual) & (expected != expected)
    bits = [np.where(both_nan, np.zeros_like(each), each).ravel() for each in (actual, expected)]
    word = f"u{min(actual.itemsize, 8)}"
    np.testing.assert_array_equal(bits[0].view(word), bits[1].view(word), err_msg=what)


def draw(make, count=24, seed=0):
    """Cases made from `pick(low, high)`, an inclusive random integer."""
    rng = np.random.default_rng(seed)
    return [make(lambda low, high: int(rng.integers(low, high + 1))) for _ in range(count)]


def fault(body, case, kind, message="", dtype=np.float32, **options):
    """The `KernelError` that a case must raise."""
    with pytest.raises(ascgpu.KernelError, match=re.escape(message) or None) as caught:
        run_cases(body, dtype, [case], **options)
    assert caught.value.kind == kind
    return caught.value


def at_lax_levels(test):
    """Runs a test with each `check` at which a kernel goes on after a mistake."""
    test = pytest.mark.parametrize("check", ["off", "warn"])(test)
    return pytest.mark.filterwarnings("ignore::ascgpu.KernelWarning")(test)


def only_kernel_errors(attempt, turns, check):
    """Each `attempt(rng, turn)` must finish or raise a `KernelError`, and some must finish."""
    rng, finished = np.random.default_rng(0), 0
    with ascgpu.configure(check=check):
        for turn in range(turns):
            with contextlib.suppress(ascgpu.KernelError):
                attempt(rng, turn)
                finished += 1
    assert finished


def run_wild(body, dtype, usual, turns, check, leading=lambda turn: (), **options):
    """Run the `usual` case with a few of its numbers made wild. Those of `leading` go first, unchanged."""

    def attempt(rng, turn):
        case = np.where(rng.random(len(usual)) < 1.5 / len(usual), rng.choice(WILD, len(usual)), usual)
        run_cases(body, dtype, [(*leading(turn), *case)], **options)

    only_kernel_errors(attempt, turns, check)
