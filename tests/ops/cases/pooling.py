import itertools
import math
from functools import reduce

import numpy as np

from tests.support.operator_cases import Call, Case, T

FLOAT32 = ["float32"]


def pair(value, otherwise=None):
    return np.broadcast_to(value if np.size(value) else otherwise, 2).tolist()


def spans(length, size, step, before, after, ceil_mode, dilation=1):
    """What each window covers, its padding included."""
    reach = (size - 1) * dilation + 1
    count = (math.ceil if ceil_mode else math.floor)((length + before + after - reach) / step) + 1
    starts = [turn * step - before for turn in range(count)]
    starts = [each for each in starts if each < length]
    return [range(each, min(each + reach, length + after), dilation) for each in starts]


def each_window(function, self, rows, columns):
    """`function` takes the window's elements and their places in the plane, and its area with padding."""
    height, width = self.shape[-2:]
    planes = self.reshape(*self.shape[:-2], height * width)

    def one(down, across):
        inside = [y * width + x for y in down for x in across if 0 <= y < height and 0 <= x < width]
        return function(planes[..., inside], np.array(inside), len(down) * len(across))

    results = np.stack([one(*each) for each in itertools.product(rows, columns)], -1)
    return results.reshape(*self.shape[:-2], len(rows), len(columns))


def grid(self, sizes, steps, before, after, ceil_mode, dilations=(1, 1)):
    return list(map(spans, self.shape[-2:], sizes, steps, before, after, [ceil_mode] * 2, dilations))


def max_pool(self, kernel_shape, strides=(), auto_pad=0, pads=(), dilations=(), ceil_mode=0):
    ends = (pads[:2], pads[2:]) if np.size(pads) == 4 else [pair(pads, 0)] * 2
    windows = grid(self, pair(kernel_shape), pair(strides, 1), *ends, ceil_mode)
    return each_window(lambda values, *_: values.max(-1), self, *windows)


def max_pool2d_with_indices(self, kernel_size, stride=(), padding=0, dilation=1, ceil_mode=False):
    sizes, pads = pair(kernel_size), pair(padding)
    windows = grid(self, sizes, pair(stride, sizes), pads, pads, ceil_mode, pair(dilation))
    return (
        each_window(lambda values, *_: values.max(-1), self, *windows),
        each_window(lambda values, places, _: places[values.argmax(-1)], self, *windows),
    )


def avg_pool2d(
    self,
    kernel_size,
    strides=(),
    paddings=0,
    ceil_mode=False,
    count_include_pad=True,
    divisor_override=0,
    cube_math_type=0,
):
    def mean(values, places, area):
        return values.sum(-1) / (divisor_override or (area if count_include_pad else len(places)))

    sizes, pads = pair(kernel_size), pair(paddings)
    self = self.astype(np.float16).astype(float) if cube_math_type == 2 else self
    return each_window(mean, self, *grid(self, sizes, pair(strides, sizes), pads, pads, ceil_mode))


def adaptive_avg_pool2d(self, output_size):
    windows = [
        [
            range(math.floor(turn * length / count), math.ceil((turn + 1) * length / count))
            for turn in range(count)
        ]
        for length, count in zip(self.shape[-2:], pair(output_size), strict=True)
    ]
    return each_window(lambda values, *_: values.mean(-1), self, *windows)


def taps(self, size, step):
    """For the baselines, which have no padding."""
    height, width = (length - size + 1 for length in self.shape[-2:])
    return [self[..., y : y + height : step, x : x + width : step] for y, x in np.ndindex(size, size)]


def tap_by_tap_with_indices(self, size, step):
    plane = np.arange(math.prod(self.shape[-2:])).reshape(self.shape[-2:])
    values, places = taps(self, size, step), taps(plane, size, step)
    best, index = values[0], places[0]
    for value, place in zip(values[1:], places[1:], strict=True):
        best, index = np.maximum(best, value), np.where(value > best, place, index)
    return best, index


IMAGE, LARGE = T((1, 2, 5, 5)), T((16, 64, 128, 128))
SPECIAL = [np.nan, np.inf, -np.inf]

CASES = {
    "MaxPool": Case(
        max_pool,
        [
            Call(T((2, 3, 11, 14), -100, 100, special=SPECIAL), [3, 2], [2, 1], 0, [1, 0, 2, 1]),
            Call(T((3, 8, 7), -9, -1), 3, 2, ceil_mode=1),
            Call(T((2, 5, 5)), 2, 2, 0, 1, 1, 1, only=FLOAT32),
            Call(T((2, 4, 5)), 2, [2, 1], 0, [0, 0, 2, 2], only=FLOAT32),
            Call(T((0, 2, 4, 4)), 2, only=FLOAT32),
        ],
        rejects=[
            (Call(T((5, 5)), 2), "`self` has 2 dimensions; it can have 3 or 4"),
            (Call(T((1, 0, 5)), 2), "its planes must not be empty"),
            (Call(IMAGE, 6), "must hold a window of 6"),
            (Call(IMAGE, 0), "`kernel_shape` is [0]"),
            (Call(IMAGE, 2, auto_pad=1), "`auto_pad` is 1"),
            (Call(IMAGE, 2, pads=2), "`pads` is [2, 2]"),
            (Call(IMAGE, 2, dilations=2), "`dilations` is [2, 2]"),
        ],
        exact=True,
        large=Call(LARGE, 3, 2),
        baseline=lambda self, size, step: reduce(np.maximum, taps(self, size, step)),
    ),
    "MaxPool2dWithIndices": Case(
        max_pool2d_with_indices,
        [
            Call(T((2, 3, 11, 14), special=SPECIAL), 3, 2, 1),
            Call(T((3, 9, 8)), [2, 3], (), 0, [2, 1], True),
            Call(T(values=np.full((1, 3, 4), -np.inf)), 3, 1, 1, only=FLOAT32),
            Call(T((0, 2, 4, 4)), 2, only=FLOAT32),
        ],
        rejects=[
            (Call(IMAGE, 3, padding=2), "`padding` is [2, 2], and must be at most half of the window"),
            (Call(IMAGE, [2, 2, 2]), "`kernel_size` has 3 values; it can have 1 or 2"),
            (Call(IMAGE, 2, dilation=0), "`dilation` is [0]"),
        ],
        exact=True,
        large=Call(LARGE, 3, 2),
        baseline=tap_by_tap_with_indices,
    ),
    "AvgPool2d": Case(
        avg_pool2d,
        [
            Call(T((2, 3, 11, 14), special=SPECIAL), [3, 2], [2, 1], 1),
            Call(T((3, 10, 7)), 3, 2, 1, True, False),
            Call(T((3, 10, 8)), 3, 2, 1, True, only=FLOAT32),
            Call(T((2, 5, 6)), 2, divisor_override=-3, cube_math_type=2, only=FLOAT32),
        ],
        rejects=[
            (Call(IMAGE, 2, paddings=2), "`paddings` is [2, 2]"),
            (Call(IMAGE, 2, cube_math_type=3), "`cube_math_type` is 3"),
        ],
        large=Call(LARGE, 2, 2),
        baseline=lambda self, size, step: reduce(np.add, taps(self, size, step)) / size**2,
    ),
    "AdaptiveAvgPool2d": Case(
        adaptive_avg_pool2d,
        [
            Call(T((2, 3, 11, 14), special=SPECIAL), [4, 5]),
            Call(T((2, 5, 7, 7)), 1),
            Call(T((3, 6, 8)), [2, 4], only=FLOAT32),
            Call(T((2, 3, 1)), [7, 2], only=FLOAT32),
            Call(T((0, 2, 5, 5)), 2, only=FLOAT32),
        ],
        rejects=[(Call(IMAGE, [0, 2]), "`output_size` is [0, 2]")],
        large=Call(T((256, 256, 16, 16)), 1),
        baseline=lambda self, _: self.mean((-2, -1), keepdims=True),
    ),
}
