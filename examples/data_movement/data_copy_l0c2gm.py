"""Quantise the cube's sums on their way from L0C to GM.

The copy out of L0C can apply a ReLU, scale by one number or by one for each column, narrow the type, and
write rows (ND) or groups of columns (NZ). A matrix product and a convolution share that last step here.
"""

from typing import NamedTuple

import numpy as np

import ascgpu
from ascgpu import asc
from ascgpu.testing import assert_close

M, K, N, ROUND = 128, 128, 256, 64  # the product goes through K in rounds
HEIGHT, WIDTH, CHANNELS, FILTERS, WINDOW = 6, 8, 64, 32, 3  # the convolution
BLOCK, SIDE = 32, 16  # a fractal is 16 rows of one 32-byte block


class Scenario(NamedTuple):
    mode: asc.QuantModes
    operands: type
    result: type
    per_column: bool
    relu: bool
    row_major: bool


SCENARIOS = [
    Scenario(asc.QuantModes.DEQF16, np.int8, np.float16, per_column=False, relu=True, row_major=True),
    Scenario(asc.QuantModes.VDEQF16, np.int8, np.float16, per_column=True, relu=False, row_major=False),
    Scenario(asc.QuantModes.QF322B8_PRE, np.float16, np.int8, per_column=False, relu=False, row_major=False),
    Scenario(asc.QuantModes.VQF322B8_PRE, np.float16, np.int8, per_column=True, relu=True, row_major=True),
    Scenario(asc.QuantModes.REQ8, np.int8, np.int8, per_column=False, relu=False, row_major=True),
    Scenario(asc.QuantModes.VREQ8, np.int8, np.int8, per_column=True, relu=True, row_major=False),
]


@asc.jit
def order(event):
    """Hold the event's second pipe until its first has finished all its work so far."""
    asc.set_flag(event)
    asc.wait_flag(event)


@asc.jit
def sums_of(dtype):
    return asc.LocalTensor(asc.int32 if dtype == asc.int8 else asc.float32, asc.TPosition.CO1, 0)


@asc.jit
def copy_out(out, sums, m, n, words, scenario: asc.ConstExpr):
    """`words` is one scale word, or points to one for each column."""
    if scenario.per_column:
        # The words reach the fixpipe buffer only by way of L1, where they take the left operand's place.
        in_l1 = asc.LocalTensor(asc.uint64, asc.TPosition.C1, 0, n)
        in_fixpipe = asc.LocalTensor(asc.uint64, asc.TPosition.C2PIPE2GM, 0, n)
        order(asc.HardEvent.MTE1_MTE2)
        asc.data_copy(in_l1, asc.GlobalTensor(words), n)
        order(asc.HardEvent.MTE2_FIX)
        asc.data_copy(in_fixpipe, in_l1, asc.DataCopyParams(1, n // 16))  # this path counts 128 bytes
        asc.pipe_barrier(asc.PipeID.PIPE_FIX)
        asc.set_fix_pipe_config(in_fixpipe)
    else:
        asc.set_fix_pipe_pre_quant_flag(words)
    if scenario.row_major:
        asc.set_fixpipe_nz2nd_flag(1, 0, 0)
    params = asc.DataCopyCO12DstParams(
        n_size=n,
        m_size=m,
        dst_stride=n if scenario.row_major else m,  # the elements of a row, or the blocks of a group
        src_stride=m,
        quant_pre=scenario.mode,
        relu_pre=scenario.relu,
        nz2nd_en=scenario.row_major,
    )
    order(asc.HardEvent.M_FIX)
    asc.data_copy(asc.GlobalTensor(out), sums, params)


@asc.jit
def operands_in_l1(left, left_rows, left_columns, right, k, n):
    """Bring two row-major matrices into L1, as NZ."""
    left_l1 = asc.LocalTensor(left.dtype, asc.TPosition.A1, 0, left_rows * left_columns)
    right_l1 = asc.LocalTensor(right.dtype, asc.TPosition.B1, left_l1.get_length(), k * n)
    for l1, source, rows, columns in ((left_l1, left, left_rows, left_columns), (right_l1, right, k, n)):
        to_nz = asc.Nd2NzParams(
            1, rows, columns, src_d_value=columns, dst_nz_c0_stride=rows, dst_nz_n_stride=1
        )
        asc.data_copy(l1, asc.GlobalTensor(source), to_nz)
    order(asc.HardEvent.MTE2_MTE1)
    return left_l1, right_l1


@asc.jit
def multiply(left_l0, right_l1, m, k, n, is_first):
    """Load the right operand, and start or add to the sums in L0C."""
    right_l0 = asc.LocalTensor(right_l1.dtype, asc.TPosition.B2, 0, k * n)
    square = BLOCK // right_l1.dtype.sizeof()  # the side of what one repeat transposes
    for row in range(k // square):
        squares = asc.LoadData2dTransposeParams(row, n // square, k // square, dst_gap=square // SIDE - 1)
        asc.load_data_with_transpose(right_l0[row * square * n :], right_l1, squares)
    order(asc.HardEvent.MTE1_M)
    asc.mmad(sums_of(left_l0.dtype), left_l0, right_l0, asc.MmadParams(m, n, k, cmatrix_init_val=is_first))


@asc.jit(kernel_type=asc.KernelType.AIC_ONLY)
def matmul(a, b, out, words, scenario: asc.ConstExpr):
    """`a` is stored round by round, as [K / ROUND, M, ROUND]."""
    asc.init_soc_state()
    a_l0 = asc.LocalTensor(a.dtype, asc.TPosition.A2, 0, M * ROUND)
    down, across = M // SIDE, ROUND * a.dtype.sizeof() // BLOCK  # in fractals
    for done in range(0, K, ROUND):
        if done:  # the round before must be out of L1 and L0 before they are refilled
            order(asc.HardEvent.MTE1_MTE2)
            order(asc.HardEvent.M_MTE1)
        a_l1, b_l1 = operands_in_l1(a + done * M, M, ROUND, b + done * N, ROUND, N)
        if asc.get_npu_arch() == 3510:  # whose L0A is laid out as L1 is
            asc.load_data(a_l0, a_l1, asc.LoadData2DParamsV2(0, 0, down, across, down, down))
        else:  # one row of fractals after another
            for row in range(down):
                asc.load_data(a_l0[row * SIDE * ROUND :], a_l1, asc.LoadData2DParams(row, across, down))
        multiply(a_l0, b_l1, M, ROUND, N, is_first=done == 0)
    copy_out(out, sums_of(a.dtype), M, N, words, scenario)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


@asc.jit(kernel_type=asc.KernelType.AIC_ONLY)
def convolve(image, weights, out, words, scenario: asc.ConstExpr):
    """The 3-D load unfolds each pixel's window into a row of L0A, which leaves a matrix product."""
    asc.init_soc_state()
    pixels, depth = HEIGHT * WIDTH, WINDOW * WINDOW * CHANNELS
    # The NZ form of [pixels, channels] is the NC1HWC0 that the load wants.
    image_l1, weights_l1 = operands_in_l1(image, pixels, CHANNELS, weights, depth, FILTERS)
    windows = asc.LocalTensor(image.dtype, asc.TPosition.A2, 0, pixels * depth)
    if asc.get_npu_arch() == 3510:
        asc.set_load_data_repeat(asc.LoadDataRepeatParam(dst_stride=pixels // SIDE))
    unfold = asc.LoadData3DParamsV2(
        (1, 1, 1, 1), HEIGHT, WIDTH, CHANNELS, depth, pixels, filter_w=WINDOW, filter_h=WINDOW
    )
    asc.load_data(windows, image_l1, unfold)
    multiply(windows, weights_l1, pixels, depth, FILTERS, is_first=True)
    copy_out(out, sums_of(image.dtype), pixels, FILTERS, words, scenario)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)


def small_values(rng, shape, dtype):
    """Whole numbers or quarters, whose sums are exact in any order."""
    steps = 1 if dtype is np.int8 else 4
    return (rng.integers(-2 * steps, 2 * steps + 1, shape) / steps).astype(dtype)


def product_inputs(rng, dtype):
    a, b = small_values(rng, (M, K), dtype), small_values(rng, (K, N), dtype)
    return np.stack(np.hsplit(a, K // ROUND)), b, a.astype(float) @ b.astype(float)


def convolution_inputs(rng, dtype):
    image = small_values(rng, (HEIGHT, WIDTH, CHANNELS), dtype)
    weights = small_values(rng, (WINDOW, WINDOW, CHANNELS, FILTERS), dtype)
    framed = np.pad(image.astype(float), ((1, 1), (1, 1), (0, 0)))
    sums = sum(framed[y : y + HEIGHT, x : x + WIDTH] @ weights[y, x] for y, x in np.ndindex(WINDOW, WINDOW))
    # An unfolded row has the whole window of one block of channels, then that of the next.
    by_block = np.stack(np.split(weights, CHANNELS * weights.itemsize // BLOCK, axis=2))
    return image, by_block, sums.reshape(-1, FILTERS)


def scale_words(scales, result):
    """The low half of a word is the scale as a float32; bit 46 asks for int8 and not uint8."""
    return scales.view(np.uint32).astype(np.uint64) | np.uint64((result is np.int8) << 46)


def quantised(sums, scales, scenario):
    y = (np.maximum(sums, 0) if scenario.relu else sums) * scales
    y = (np.clip(np.rint(y), -128, 127) if scenario.result is np.int8 else y).astype(scenario.result)
    return y if scenario.row_major else np.stack(np.hsplit(y, y[0].nbytes // BLOCK))


def main():
    rng = np.random.default_rng(0)
    runs = [(matmul, product_inputs, scenario) for scenario in SCENARIOS]
    runs += [(convolve, convolution_inputs, scenario) for scenario in SCENARIOS[1:3]]  # int8, then half
    for chip in ("dav-2201", "dav-3510"):
        for kernel, make_inputs, scenario in runs:
            left, right, sums = make_inputs(rng, scenario.operands)
            scales = np.float32(2.0)
            if scenario.per_column:
                scales *= rng.choice(np.float32([0.25, 0.5, 0.75, 1.0]), sums.shape[1])
            expected = quantised(sums, scales, scenario)
            out = np.zeros_like(expected)
            with ascgpu.configure(chip=chip):
                kernel[1](left, right, out, scale_words(scales, scenario.result), scenario)
            assert_close(out, expected, rtol=0, atol=0)
            print(f"{chip}: {kernel.__name__}, {scenario.mode.name}: ok")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
