import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tests.ops.cases.matmul import FLOAT32, U, on_cube
from tests.support.operator_cases import Call, Case


def convolution(
    input,
    weight,
    bias=None,
    stride=1,
    padding=0,
    dilation=1,
    transposed=False,
    output_padding=0,
    groups=1,
    cube_math_type=0,
):
    """One tap of the window at a time."""
    rank, window = input.ndim - 2, np.array(weight.shape[2:])
    stride, dilation = np.broadcast_to(stride, rank), np.broadcast_to(dilation, rank)
    pads = (
        np.reshape(padding, (rank, 2))
        if np.size(padding) == 2 * rank
        else np.broadcast_to(padding, (2, rank)).T
    )
    x, weight = on_cube(input, cube_math_type), on_cube(weight, cube_math_type)
    x = x.reshape(len(x), groups, x.shape[1] // groups, *x.shape[2:])
    weight = weight.reshape(groups, len(weight) // groups, *weight.shape[1:])
    reach = (window - 1) * dilation + 1

    def met_by(tap, counts):
        return (..., *map(slice, tap * dilation, tap * dilation + counts * stride - stride + 1, stride))

    if transposed:
        counts = np.array(x.shape[3:])
        whole = (counts - 1) * stride + reach + output_padding
        out = np.zeros((len(x), groups, weight.shape[2], *whole))
        for tap in np.ndindex(*window):
            out[met_by(tap, counts)] += np.einsum("ngi...,gio->ngo...", x, weight[..., *tap])
        out = out[..., *map(slice, pads[:, 0], whole - pads[:, 1])]
    else:
        x = np.pad(x, [(0, 0)] * 3 + pads.tolist())
        counts = (x.shape[3:] - reach) // stride + 1
        out = sum(
            np.einsum("ngi...,goi->ngo...", x[met_by(tap, counts)], weight[..., *tap])
            for tap in np.ndindex(*window)
        )
    out = out.reshape(len(x), groups * out.shape[2], *out.shape[3:])
    return out if bias is None else out + bias.reshape(-1, *[1] * rank)


def by_one_product(input, weight, bias, stride, padding):
    padded = np.pad(input, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    patches = sliding_window_view(padded, weight.shape[2:], (2, 3))[:, :, ::stride, ::stride]
    columns = patches.transpose(0, 1, 4, 5, 2, 3).reshape(len(input), weight[0].size, -1)
    out = weight.reshape(len(weight), -1) @ columns + bias[:, None]
    return out.reshape(len(input), -1, *patches.shape[2:4])


IMAGE, FILTERS = U(1, 4, 5, 5), U(6, 4, 3, 3)
SPECIAL = [np.nan, np.inf]

CASES = {
    "Convolution": Case(
        convolution,
        [
            Call(U(2, 6, 9, 11), U(4, 3, 3, 2), U(4), [2, 1], [1, 2], [1, 2], groups=2),
            Call(U(2, 3, 24, 25, special=SPECIAL), U(5, 3, 1, 1)),
            Call(U(2, 3, 9, 8), U(6, 1, 3, 3), U(6), 2, [0, 1, 2, 0], groups=3),
            Call(U(3, 2, 17), U(4, 2, 3), None, 3, [2, 0], cube_math_type=3, only=FLOAT32),
            Call(U(2, 2, 4, 5, 6), U(3, 2, 2, 3, 2), U(3), [1, 2, 1], [1, 0, 1], only=FLOAT32),
            Call(U(2, 4, 5, 4, special=SPECIAL), U(4, 3, 3, 4), U(6), 2, 1, 1, True, [0, 1], 2),
            Call(U(2, 3, 7), U(3, 2, 5), U(2), 6, 7, 4, True, 5, only=FLOAT32),
            Call(
                U(1, 2, 2, 3, 2),
                U(2, 1, 2, 1, 3),
                None,
                [2, 3, 1],
                0,
                [1, 1, 2],
                True,
                groups=2,
                only=FLOAT32,
            ),
            Call(U(0, 4, 5, 5), FILTERS, only=FLOAT32),
        ],
        rejects=[
            (Call(U(4, 5), U(4, 5)), "`input` has 2 dimensions; it can have 3, 4 or 5"),
            (Call(IMAGE, U(6, 4, 3)), "`weight` has 3 dimensions; it can have 4"),
            (Call(IMAGE, U(6, 3, 3, 3)), "`input` has 4 channels, and must have 3"),
            (Call(IMAGE, U(6, 4, 0, 3)), "its window must not be empty"),
            (
                Call(IMAGE, U(6, 4, 7, 3)),
                "`input` has an axis of 5 with its padding, which must hold a window of 7",
            ),
            (Call(IMAGE, FILTERS, U(4)), "`bias.shape` is [4]"),
            (Call(IMAGE, FILTERS, stride=[1, 0]), "`stride` is [1, 0], and its values must be from 1"),
            (Call(IMAGE, FILTERS, padding=[1, 1, 1]), "`padding` has 3 values; it can have 1, 2 or 4"),
            (Call(IMAGE, FILTERS, padding=1 << 30), "the limit is 2**40 elements"),
            (Call(IMAGE, FILTERS, groups=0), "`groups` is 0"),
            (Call(IMAGE, FILTERS, groups=4), "`groups` is 4, and must divide"),
            (Call(IMAGE, FILTERS, cube_math_type=4), "`cube_math_type` is 4"),
            (Call(IMAGE, U(4, 2, 3, 3), transposed=True, output_padding=1), "`output_padding` is [1, 1]"),
            (Call(IMAGE, U(4, 2, 3, 3), transposed=True, padding=4), "`padding` takes 8"),
        ],
        large=Call(U(64, 64, 64, 64), U(64, 64, 3, 3), U(64), 1, 1),
        baseline=by_one_product,
    ),
}
