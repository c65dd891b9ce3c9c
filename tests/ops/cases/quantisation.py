import numpy as np

from tests.support.operator_cases import Call, Case, T

INT8, FLOAT16 = ["int8"], ["float16"]
SHIFTS = np.arange(0, 32, 4, dtype=np.uint32)


def quantised(whole_numbers, dtype="int8"):
    whole_numbers = np.nan_to_num(whole_numbers)
    if dtype == "int8":
        return whole_numbers.clip(-128, 127).astype(np.int8)
    nibbles = (whole_numbers.clip(-8, 7) % 16).astype(np.uint32).reshape(*whole_numbers.shape[:-1], -1, 8)
    return np.bitwise_or.reduce(nibbles << SHIFTS, -1).view(np.int32)


def unpacked(x):
    if x.dtype == np.int8:
        return x.astype(float)
    nibbles = x.view(np.uint32)[..., None] >> SHIFTS & 15
    return ((nibbles + 8.0) % 16 - 8).reshape(*x.shape[:-1], -1)


def packed(scales, offsets=0):
    bits = np.array(scales, np.float32).view(np.uint32).astype(np.int64) & 0xFFFFE000
    return T(values=bits | 1 << 46 | (np.array(offsets) & 0x1FF) << 37, dtype="uint64")


def scale_and_offset(scale, offset=None):
    if scale.dtype.kind == "f":
        return scale, 0 if offset is None else offset
    own = ((scale >> 37 & 0x1FF) + 256.0) % 512 - 256
    return scale.astype(np.uint32).view(np.float32).astype(float), own if offset is None else offset


def ascend_quant(x, scale, offset=None, sqrt_mode=False, round_mode="round", dst_type="int8"):
    scaled = x * (scale * scale if sqrt_mode else scale)
    return quantised(getattr(np, round_mode)(scaled if offset is None else scaled + offset), dst_type)


def dynamic_quant(x, smooth_scales=None, dtype="int8"):
    x, highest = x if smooth_scales is None else x * smooth_scales, 127 if dtype == "int8" else 7
    peak = abs(x).max(-1, keepdims=True, initial=0)
    return quantised(np.rint(x / peak * highest), dtype), peak[..., 0] / highest


def quant_matmul(
    x1,
    x2,
    x1_scale,
    x2_scale,
    x2_offset=None,
    y_offset=None,
    bias=None,
    transpose_x1=False,
    transpose_x2=False,
    group_size=0,
    dtype=None,
):
    a, b, bias = unpacked(x1), unpacked(x2), np.int32(0) if bias is None else bias
    (scale, offset), tiled = scale_and_offset(x2_scale, x2_offset), x2_scale.ndim > 1
    a, x1_scale = (a.mT, x1_scale.mT if tiled else x1_scale) if transpose_x1 else (a, x1_scale)
    b, scale = (b.mT, scale.mT if tiled else scale) if transpose_x2 else (b, scale)
    b = b if b.shape[-2] == a.shape[-1] else unpacked(x2.mT).mT
    if tiled:
        down, across, deep = (group_size >> shift & 0xFFFF for shift in (32, 16, 0))
        a = a * x1_scale.repeat(down, 0).repeat(deep, 1)[: len(a), : len(b)]
        return a @ (b * scale.repeat(deep, 0).repeat(across, 1)[: len(b), : b.shape[1]]) + bias
    product, bias = (a @ b + bias, 0) if bias.dtype == np.int32 else (a @ b, bias)
    if dtype == "int32":
        return product.astype(np.int32)
    if dtype == "int8":
        return quantised(np.rint(product * scale + offset))
    return product * scale * (1 if x1_scale is None else x1_scale[:, None]) + bias


def weight_quant(
    x,
    weight,
    antiquant_scale,
    antiquant_offset=None,
    quant_scale=None,
    quant_offset=None,
    bias=None,
    antiquant_group_size=0,
):
    def by_row(factors):
        return factors.repeat(antiquant_group_size, 0)[: len(weight)] if antiquant_group_size else factors

    weight = unpacked(weight) if len(weight) == x.shape[1] else unpacked(weight.T).T
    offset = 0 if antiquant_offset is None else by_row(antiquant_offset)
    result = x @ ((weight + offset) * by_row(antiquant_scale)) + (0 if bias is None else bias)
    if quant_scale is None:
        return result
    scale, offset = scale_and_offset(quant_scale, quant_offset)
    return quantised(np.rint(result * scale + offset))


def ints(*shape, dtype="int8"):
    return T(shape, -(2**31), 2**31, dtype)


def scales(*shape, dtype="float32"):
    return T(shape, 0.001, 0.01, dtype)


def product(a, b, x1_scale, x2_scale, dtype="float32", **options):
    return Call(ints(*a), ints(*b), x1_scale, x2_scale, only=INT8, dtype=dtype, **options)


TIES = T(values=[[0.5, 1.5, -0.5, -2.5, 127.5, -128.5, 300, -300, np.inf, -np.inf, np.nan]])
ONE, ROWS = T(values=[1]), T((3, 8))
X, WEIGHT = T((5, 70), -1, 1), ints(70, 9)

CASES = {
    "AscendQuant": Case(
        ascend_quant,
        [
            Call(T((2, 5, 37)), T((37,), 1, 40), T((37,))),
            Call(TIES, ONE),
            Call(T((5, 37)), T((1, 37)), None, True, "floor", only=FLOAT16),
            *(Call(TIES, ONE, round_mode=mode, only=FLOAT16) for mode in ("ceil", "trunc")),
            Call(T((3, 24), -10, 10), ONE, dst_type="int32"),
            Call(T((0, 8)), ONE, only=FLOAT16),
        ],
        rejects=[
            (Call(T(()), ONE), "`x` has 0 dimensions"),
            (Call(ROWS, T((3,))), "`scale.shape` is [3]"),
            (Call(ROWS, T((8,), dtype="float32"), only=FLOAT16), "`scale.dtype` is float32"),
            (Call(ROWS, ONE, T((8,))), "`offset.shape` is [8]"),
            (Call(ROWS, ONE, T((1,), dtype="float16")), "`offset.dtype` is float16"),
            (Call(ROWS, ONE, round_mode="up"), "`round_mode` is 'up'"),
            (Call(ROWS, ONE, dst_type="int16"), "`dst_type` is int16; it can be int8 or int32"),
            (Call(T((3, 7)), ONE, dst_type="int32"), "must be a multiple of 8"),
        ],
        large=Call(T((4096, 4096)), T((4096,), 1, 40), T((4096,))),
        baseline=lambda x, scale, offset: np.rint(x * scale + offset).clip(-128, 127).astype(np.int8),
    ),
    "DynamicQuant": Case(
        dynamic_quant,
        [
            Call(T((2, 5, 129)), T((129,))),
            Call(T(values=[[0, 0, 0], [1, -2, 0.5], [1, np.nan, 2], [1, np.inf, 2]])),
            Call(T((3, 24)), dtype="int32"),
            Call(T((3, 0)), only=FLOAT16),
        ],
        rejects=[
            (Call(T((8,))), "`x` has 1 dimensions"),
            (Call(ROWS, T((3,))), "`smooth_scales.shape` is [3]"),
            (Call(ROWS, dtype="uint8"), "`y.dtype` is uint8"),
        ],
        result_types=lambda dtype: (None, np.float32),
        large=Call(T((4096, 4096))),
    ),
    "QuantMatmulV5": Case(
        quant_matmul,
        [
            Call(
                ints(2, 5, 16, dtype=None),
                ints(7, 16, dtype=None),
                scales(5),
                scales(7),
                bias=T((7,), dtype="float32"),
                transpose_x2=True,
                dtype="float32",
            ),
            product(
                (37, 5), (37, 3), None, packed([0.003]), transpose_x1=True, bias=T((3,), -9999, 9999, "int32")
            ),
            product((5, 37), (37, 3), None, packed([0.001, 0.002, 0.01], [-9, 0, 20]), dtype="int8"),
            product(
                (5, 37), (37, 3), None, packed([0.002]), x2_offset=T((3,), dtype="float32"), dtype="int8"
            ),
            # These sums are far above 2**24.
            Call(
                T((2, 3, 3001), 100, 127),
                T((2, 3001, 4), 100, 127),
                None,
                scales(1),
                dtype="int32",
                only=INT8,
            ),
            product(
                (5, 70),
                (9, 70),
                scales(3, 3),
                scales(3, 3),
                transpose_x2=True,
                group_size=2 << 32 | 4 << 16 | 32,
            ),
            product((0, 8), (8, 3), None, scales(3), y_offset=scales(0)),
            Call(
                ints(5, 2, dtype=None), ints(2, 7, dtype=None), None, scales(7), dtype="int32", only=["int32"]
            ),
        ],
        rejects=[
            (product((3, 8), (7, 4), None, scales(4)), "`x1` [3, 8] has rows of 8"),
            (product((8,), (8, 4), None, scales(4)), "`x1` has 1 dimensions"),
            *(
                (product((3, 8), (8, 4), x1_scale, x2_scale, **options), message)
                for x1_scale, x2_scale, options, message in [
                    (None, scales(3), {}, "`x2_scale.shape` is [3]"),
                    (scales(4), scales(4), {}, "`x1_scale.shape` is [4]"),
                    (scales(3), scales(4), {"dtype": "int32"}, "`x1_scale` needs a float output"),
                    (None, scales(4), {"x2_offset": scales(4)}, "`x2_offset` needs an int8 output"),
                    (None, scales(4), {"y_offset": scales(4)}, "`y_offset` is not implemented"),
                    (None, scales(4), {"bias": scales(3)}, "`bias.shape` is [3]"),
                    (None, scales(4), {"bias": scales(4), "dtype": "int8"}, "`bias.dtype` is float32"),
                    (None, scales(4), {"group_size": 32}, "`group_size` is 32, and must be 0"),
                    (scales(3, 2), scales(2, 4), {"group_size": -1}, "`group_size` is -1"),
                    (scales(3, 2), scales(3, 4), {}, "tiles of [4, 1] need [2, 4]"),
                ]
            ),
            (product((1, 2048), (2048, 1), scales(1, 1), scales(1, 1)), "tiles 2048 deep; the limit is 1024"),
        ],
        large=product((4096, 1024), (1024, 4096), scales(4096), scales(4096)),
        baseline=lambda a, b, rows, columns, dtype: (
            a.astype(np.float32) @ b.astype(np.float32) * columns * rows[:, None]
        ),
    ),
    "WeightQuantBatchMatmulV2": Case(
        weight_quant,
        [
            Call(X, WEIGHT, scales(9, dtype=None), T((9,)), bias=T((9,), dtype="float32")),
            Call(X, WEIGHT, scales(3, 9, dtype=None), T((3, 9)), antiquant_group_size=32),
            Call(T((1, 70), -1, 1), ints(70, 2, dtype="int32"), scales(1, dtype=None)),
            Call(
                T((3, 64), -1, 1),
                ints(8, 5, dtype="int32"),
                scales(2, 5, dtype=None),
                antiquant_group_size=32,
            ),
            Call(X, WEIGHT, T(values=[2**-7]), None, packed([20], 3), only=FLOAT16),
        ],
        rejects=[
            (Call(X, ints(69, 9), ONE), "`weight` [69, 9] has columns of 69"),
            (Call(X, WEIGHT, T((3, 9))), "`antiquant_scale.shape` is [3, 9]"),
            (Call(X, WEIGHT, T((9,), dtype="float32")), "`antiquant_scale.dtype` is float32"),
            (Call(X, WEIGHT, T((2, 9)), antiquant_group_size=32), "it can be [3, 9]"),
            (Call(X, WEIGHT, ONE, antiquant_group_size=-1), "`antiquant_group_size` is -1"),
            (Call(X, WEIGHT, ONE, T((9,))), "`antiquant_offset.shape` is [9]"),
            (Call(X, WEIGHT, ONE, quant_offset=scales(1)), "`quant_offset` needs `quant_scale`"),
            (Call(X, WEIGHT, ONE, bias=T((5,))), "`bias.shape` is [5]"),
        ],
        large=Call(T((256, 4096), -1, 1), ints(4096, 4096), scales(4096, dtype=None)),
        baseline=lambda x, weight, scale: x @ (weight * scale),
    ),
}
