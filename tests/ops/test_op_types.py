"""Every op type of the single-operator API against a reference in NumPy, and what each refuses."""

import re
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest
from scipy import ndimage, special

from ascgpu.errors import AclError
from ascgpu.ops.graph import op_types
from ascgpu.ops.on_arrays import array_function

_RNG = np.random.default_rng(0)


def floats(*shape, low=-3, high=3, dtype=np.float32):
    return np.asarray(_RNG.uniform(low, high, shape), dtype)


def ints(*shape, low=-9, high=9, dtype=np.int32):
    return np.asarray(_RNG.integers(low, high, shape), dtype)


X, Y, Z = (floats(4, 6) for _ in range(3))
UNIT, POSITIVE, HALVES = floats(4, 6, low=0.1, high=0.9), floats(4, 6, low=1.1), X.astype(np.float16)
WHOLE, DIVISORS = ints(4, 6), np.array([-4, -3, -1, 2, 3, 5], np.int32)
TIED, SPECIAL = np.where(Z > 0, X, Y), np.array([0, np.inf, -np.inf, np.nan], np.float32)
FLAGS, OTHER_FLAGS, TWO = X > 0, Y > 0, np.array([2], np.float32)
CUBE, ROW, OTHER_ROW, BYTES = (
    floats(2, 3, 4),
    floats(6),
    floats(6),
    ints(4, 6, low=-128, high=128, dtype=np.int8),
)
NCHW, FILTER, FILTER_BIAS = floats(2, 4, 5, 6), floats(6, 2, 3, 2), floats(6)
NHWC, (GAMMA, BETA, MEAN), VARIANCE = NCHW.transpose(0, 2, 3, 1), floats(3, 4), floats(4, low=0.5)
COS, SIN = floats(2, 1, 4, 1, 6)
ROWS, PLACES = np.array([[3, 0], [1, 1]], np.int32), np.argsort(Z, axis=1)[:, :3]
AS_NCHW, AS_NHWC = {"formats": "NCHW NCHW"}, {"formats": "NHWC NHWC"}
CONV = {"strides": [1, 1, 2, 1], "pads": [1, 0, 2, 1], "groups": 2, "dilations": [1, 1, 1, 2]}
WINDOW, LAST_WINDOW = ([1, 1, 3, 3], [1, 1, 2, 2]), ([1, 3, 3, 1], [1, 2, 2, 1])
SAME_PADS = [(1, 1), (0, 1)]


class Call(NamedTuple):
    name: str
    outcome: object
    arguments: tuple
    attributes: dict

    def run(self):
        return array_function(op_types()[self.name].operator)(*self.arguments, **self.attributes)


def row(name, outcome, *arguments, **attributes):
    """The outcome is the results, a function of the arguments that gives them, or part of a refusal."""
    return Call(name, outcome, arguments, attributes)


def rows(*arguments, **references):
    return [row(name, reference, *arguments) for name, reference in references.items()]


def namesakes(names, *arguments):
    return [
        row(name, getattr(np, re.sub("^a(?!bs|dd)", "arc", name.lower())), *arguments)
        for name in names.split()
    ]


def last(x):
    return x.transpose(0, 2, 3, 1)


def patches(x, size, steps, pads, fill):
    padded = np.pad(x, [(0, 0), (0, 0), *pads], constant_values=fill)
    return np.lib.stride_tricks.sliding_window_view(padded, size, (2, 3))[:, :, :: steps[0], :: steps[1]]


def pooled(fold, pads, fill=np.nan):
    return fold(patches(NCHW, (3, 3), (2, 2), pads, fill), axis=(4, 5))


def convolved():
    taps = patches(NCHW, (3, 3), (2, 1), [(1, 0), (2, 1)], 0)[..., ::2]
    groups = zip(np.split(taps, 2, 1), np.split(FILTER, 2), strict=True)
    return np.concatenate([np.einsum("nchwij,ocij->nohw", *pair) for pair in groups], 1)


def resized(heights, widths):
    grid = np.meshgrid(range(2), range(4), heights, widths, indexing="ij")
    return ndimage.map_coordinates(NCHW, grid, order=1, mode="nearest")


def five_dimensional(x, width):
    n, c, h, w = x.shape
    blocked = np.zeros((n, -(-c // width), h, w, width), x.dtype)
    for channel in range(c):
        blocked[:, channel // width, ..., channel % width] = x[:, channel]
    return blocked


def fractal(x, width):
    *batch, m, n = x.shape
    blocked = np.zeros((*batch, -(-n // width), -(-m // 16), 16, width), x.dtype)
    for i, j in np.ndindex(m, n):
        blocked[..., j // width, i // 16, i % 16, j % width] = x[..., i, j]
    return blocked


def trans_data(outcome, src, formats, **attributes):
    return row("TransData", outcome, src, *formats.split(), formats=formats, **attributes)


def standardised(x, axes, eps):
    mean, variance = x.mean(axes, keepdims=True), x.var(axes, keepdims=True)
    return (x - mean) / np.sqrt(variance + eps), mean, (variance + eps) ** -0.5


def layer_normed(x):
    unit, mean, rstd = standardised(x, -1, 1e-5)
    return unit * ROW + OTHER_ROW, mean, rstd


def rms_normed(x):
    rstd = ((x * x).mean(-1, keepdims=True) + 1e-6) ** -0.5
    return x * rstd * ROW, rstd


def group_normed():
    unit, mean, rstd = standardised(NCHW.reshape(2, 2, -1), -1, 1e-5)
    return last(unit.reshape(NCHW.shape)) * GAMMA + BETA, mean[..., 0], rstd[..., 0]


def batch_normed():
    unit, mean, rstd = standardised(NHWC, (0, 1, 2), 1e-5)
    running = 0.9 * MEAN + 0.1 * mean.ravel(), 0.9 * VARIANCE + 0.1 * NHWC.var((0, 1, 2), ddof=1)
    return unit * GAMMA + BETA, *running, mean.ravel(), rstd.ravel()


def rotated(x):
    return x * COS + np.concatenate([-x[..., 3:], x[..., :3]], -1) * SIN


def written(index, values):
    result = X.copy()
    result[index] = values
    return result


def ranked(x, count):
    order = np.argsort(-x, axis=-1, kind="stable")[:, :count]
    return np.take_along_axis(x, order, -1), order.astype(np.int32)


def truncated(a, b):
    return np.trunc(a / b).astype(a.dtype)


def tanh_gelu(x):
    return x / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3)))


WIDE, MATRICES = floats(1, 19, 2, 3, dtype=np.float16), ints(2, 17, 35, dtype=np.int8)
EXACT = BYTES.astype(np.int32) @ BYTES.T.astype(np.int32)

# fmt: off
RESULTS = [
    *namesakes("Sin Cos Tan Asin Acos Atan Sinh Cosh Asinh Atanh Sqrt Expm1 Log1p Reciprocal Exp Log", UNIT),
    *namesakes("Abs Sign Floor Ceil Rint Square Tanh", X),
    *namesakes("IsFinite IsInf IsNan", SPECIAL),
    *namesakes("Add Maximum Minimum Atan2 Equal Less Greater IsClose", X, TIED),
    *rows(POSITIVE, Acosh=np.arccosh, Rsqrt=lambda x: x**-0.5),
    *rows(X, Neg=np.negative, Erf=special.erf, Erfc=special.erfc, Identity=X, TensorMove=X),
    *rows(X, ZerosLike=np.zeros_like, OnesLike=np.ones_like, Relu=X.clip(0), Sigmoid=special.expit),
    *rows(X, Gelu=tanh_gelu, GeluV2=X * special.ndtr(X), FastGelu=X * special.expit(1.702 * X)),
    *rows(X, Softplus=np.logaddexp(X, 0), Mish=X * np.tanh(np.logaddexp(X, 0)), LogSigmoid=special.log_expit),
    *rows(X, Selu=1.050701 * np.where(X > 0, X, 1.673263 * np.expm1(X))),
    *rows(X, HardSwish=X * (X + 3).clip(0, 6) / 6),
    *rows(X, SwiGlu=X[:, :3] * special.expit(X[:, :3]) * X[:, 3:], GLU=X[:, :3] * special.expit(X[:, 3:])),
    *rows(WHOLE, Invert=np.invert, Relu6=WHOLE.clip(0, 6)),
    *rows(X, ROW, AddV2=np.add, Sub=np.subtract, Mul=np.multiply, Div=np.divide, RealDiv=np.divide),
    *rows(X, TIED, NotEqual=np.not_equal, LessEqual=np.less_equal, GreaterEqual=np.greater_equal),
    *rows(WHOLE, DIVISORS, Div=truncated, TruncateDiv=truncated, FloorDiv=np.floor_divide),
    *rows(WHOLE, DIVISORS, FloorMod=np.mod, Mod=np.fmod, BitwiseAnd=np.bitwise_and),
    *rows(WHOLE, DIVISORS, BitwiseOr=np.bitwise_or, BitwiseXor=np.bitwise_xor),
    *rows(FLAGS, OTHER_FLAGS, LogicalAnd=np.logical_and, LogicalOr=np.logical_or),
    *rows(X, -UNIT, UNIT, ClipByValue=np.clip, ClipByValueV2=np.clip, Lerp=X + UNIT * (-UNIT - X)),
    *rows(X, Y, POSITIVE, TWO, Addcmul=X + 2 * Y * POSITIVE, Addcdiv=X + 2 * Y / POSITIVE),
    *rows(X, 1.5, Adds=np.add, Muls=np.multiply, Swish=X * special.expit(1.5 * X)),
    row("LogicalNot", np.logical_not, FLAGS),
    row("Pow", np.power, POSITIVE, Y),
    row("AddN", X + Y + Z, [X, Y, Z], N=3),
    row("Cast", HALVES, X, np.float16, truncate=True),
    row("Exp", 2 ** (3 * X + 1), X, base=2, scale=3, shift=1),
    row("Log", np.log2(3 * UNIT + 1), UNIT, base=2, scale=3, shift=1),
    row("Round", np.round, X, 1),
    row("Axpy", X + 2 * Y, X, Y, 2),
    row("Select", np.where(FLAGS[:, :1], X, Y), FLAGS[:, 0], X, Y),
    row("SelectV2", np.where, FLAGS[0], X, Y),
    row("MaskedFill", np.where(FLAGS, TWO, X), X, FLAGS, TWO),
    row("LeakyRelu", np.maximum(X, X / 4), X, 0.25),
    row("Elu", 3 * np.where(X > 0, X, 2 * np.expm1(X / 2)), X, alpha=2, scale=3, input_scale=0.5),
    row("SoftplusV2", np.logaddexp(2 * X, 0) / 2, X, beta=2),
    row("HardSigmoid", (X / 4 + 0.5).clip(0, 1), X, alpha=0.25),

    row("MatMul", X.T @ Y + ROW, X, Y, ROW, transpose_x1=True),
    row("MatMulV2", EXACT, BYTES, BYTES, transpose_x2=True),
    row("MatMulV2", HALVES.astype("f") @ HALVES.T, HALVES, HALVES.T, dtype=np.float32),
    row("BatchMatMul", CUBE @ CUBE.swapaxes(1, 2), CUBE, CUBE, adj_x2=True),
    row("BatchMatMulV2", CUBE @ X + ROW, CUBE, X, ROW),
    row("GEMM", 2 * X @ Y.T - Z[:, :4], X, Y, Z[:, :4], TWO, -TWO / 2, transpose_b=True),
    row("GEMM", 2 * X @ Y.T, X, Y.T, np.tile(SPECIAL, (4, 1)), TWO, 0 * TWO),
    row("GEMM", 4 * EXACT, BYTES, BYTES.T, EXACT, *[np.array(2, np.int32)] * 2),

    row("Conv2D", convolved() + FILTER_BIAS[:, None, None], NCHW, FILTER, FILTER_BIAS, None, **CONV,
        formats="NCHW NCHW ND NCHW"),
    *(row("Conv2D", last(convolved()), NHWC, FILTER.transpose(axes), None, None, [1, 2, 1, 1], CONV["pads"],
          f"NHWC {order} NHWC", [1, 1, 2, 1], 2)
      for order, axes in (("NCHW", (0, 1, 2, 3)), ("NHWC", (0, 2, 3, 1)), ("HWCN", (2, 3, 1, 0)))),
    row("MaxPool", last(pooled(np.nanmax, SAME_PADS)), NHWC, *LAST_WINDOW, "SAME", **AS_NHWC),
    row("MaxPoolV3", pooled(np.nanmax, [(2, 0), (0, 1)]), NCHW, *WINDOW, pads=[2, 0, 0, 1], **AS_NCHW),
    row("AvgPool", last(pooled(np.nanmean, SAME_PADS)), NHWC, *LAST_WINDOW, "SAME", "ND ND"),
    row("AvgPoolV2", pooled(np.mean, [(1, 1), (0, 0)], 0), NCHW, *WINDOW, pads=[1, 1, 0, 0], exclusive=False,
        **AS_NCHW),
    row("AvgPoolV2", NCHW.mean((2, 3), keepdims=True), NCHW, *WINDOW, global_pooling=True, **AS_NCHW),
    row("AdaptiveAvgPool2d", NHWC.reshape(2, 1, 5, 3, 2, 4).mean((2, 4)), NHWC, [1, 3], **AS_NHWC),
    row("ResizeBilinearV2", resized(np.arange(8) * 5 / 8, np.arange(4) * 1.5), NCHW, [8, 4], **AS_NCHW),
    row("ResizeBilinearV2", last(resized(np.linspace(0, 4, 8), np.linspace(0, 5, 4))), NHWC, [8, 4],
        align_corners=True, **AS_NHWC),
    row("ResizeBilinearV2", resized((np.arange(8) + 0.5) * 5 / 8 - 0.5, np.arange(4) * 1.5 + 0.25), NCHW,
        [8, 4], half_pixel_centers=True, **AS_NCHW),

    trans_data(NHWC, NCHW, "NCHW NHWC"),
    trans_data(NHWC, NHWC, "NHWC ND"),
    trans_data(five_dimensional(WIDE, 16), last(WIDE), "NHWC NC1HWC0"),
    trans_data(five_dimensional(NCHW, 8), NCHW, "NCHW NC1HWC0", out_shape=[2, 1, 5, 6, 8]),
    trans_data(last(WIDE), five_dimensional(WIDE, 16), "NC1HWC0 NHWC", out_shape=[1, 2, 3, 19]),
    trans_data(fractal(MATRICES, 32), MATRICES, "ND FRACTAL_NZ"),
    trans_data(MATRICES, fractal(MATRICES, 32), "FRACTAL_NZ ND", out_shape=MATRICES.shape),
    trans_data(np.pad(X, [(0, 12), (0, 10)]), fractal(X, 16), "FRACTAL_NZ ND"),

    *rows(CUBE, (0, -1), ReduceSum=np.sum, ReduceMean=np.mean, ReduceProd=np.prod, ReduceMax=np.max),
    *rows(CUBE, (0, -1), ReduceMin=np.min, ReduceLogSumExp=special.logsumexp),
    *rows(X > 2, (0,), ReduceAny=np.any),
    *rows(X < 2, (0,), ReduceAll=np.all),
    *rows(X, 1, ArgMaxV2=np.argmax, ArgMin=np.argmin, Cumsum=np.cumsum),
    row("ReduceSum", X, X, []),
    row("ReduceSum", WHOLE.sum(keepdims=True, dtype=np.int32), WHOLE, [], True, noop_with_empty_axes=False),
    row("ArgMaxV2", X.argmax(0).astype(np.int32), X, 0, out=np.empty(6, np.int32)),
    row("ArgMaxWithValue", (X.argmax(1).astype(np.int32), X.max(1)), X, 1),
    row("ArgMinWithValue", (X.argmin(1), X.min(1)), X, 1, indice_dtype=np.int64),
    row("ReduceVar", (X.var(1, ddof=1), X.mean(1)), X, [1]),
    row("SoftmaxV2", special.softmax(HALVES.astype("f"), -1), HALVES, half_to_float=True),
    row("SoftmaxV2", special.softmax, CUBE, (2, 0)),
    row("LogSoftmaxV2", special.log_softmax, X, (0,)),
    row("Sort", ranked(X, 6), X, descending=True),
    *rows(X, 2, TopK=ranked, TopKV2=ranked),

    *rows([X, Y], 1, ConcatD=np.concatenate, ConcatV2=np.concatenate, Pack=np.stack),
    row("Concat", np.hstack([X, Y]), -1, [X, Y], N=2),
    row("Split", np.hsplit(X, 3), 1, X, 3),
    row("SplitD", np.hsplit(X, 3), X, 1, 3),
    row("SplitV", np.hsplit(X, [1, 4]), X, [1, -1, 2], 1, 3),
    row("Unpack", list(X), X, 4),
    row("Slice", X[1:3, 2:], X, [1, 2], [2, -1]),
    *rows(X, (2, 3), Tile=np.tile),
    *rows(CUBE, (2, 0, 1), Transpose=np.transpose),
    *rows(X, (2, 4, 6), BroadcastTo=np.broadcast_to),
    row("Expand", np.broadcast_to(X, (2, 4, 6)), X, [2, 1, 6]),
    row("Reshape", np.reshape, X, (3, -1)),
    *rows(X, (0, -1), Unsqueeze=np.expand_dims, ReverseV2=np.flip),
    *rows(X, 1, ExpandDims=np.expand_dims, Tril=np.tril, Triu=np.triu),
    row("Flatten", CUBE.reshape(2, 12), CUBE),
    row("Squeeze", np.squeeze, COS),
    row("Roll", np.roll, X, [2], [1]),
    row("Fill", np.full((2, 3), TWO), [2, 3], TWO),
    row("Range", np.arange(1, 8, 2, np.int32), 1, 7, 2, is_closed=True, dtype=np.int32),
    row("Pad", np.pad(X, [(1, 2), (0, 3)]), X, [1, 2, 0, 3]),
    row("PadV2", np.pad(X, [(1, 2), (0, 3)], constant_values=7), X, [1, 2, 0, 3], 7),
    *(row("PadV3", np.pad(X, [(1, 0), (2, 3)], mode), X, [1, 2, 0, 3], None, mode, paddings_contiguous=False)
      for mode in ("reflect", "edge")),
    *rows(X, ROWS, Gather=X[ROWS], Embedding=X[ROWS], GatherNd=X[tuple(ROWS.T)]),
    row("GatherV2", X[:, -ROWS], X, -ROWS, 1, negative_index_support=True),
    row("GatherElements", np.take_along_axis, X, PLACES, 1),
    row("OneHot", np.where(np.eye(4)[ROWS], TWO, -TWO), ROWS, 4, TWO, -TWO),
    row("ScatterElements", written((np.arange(4)[:, None], PLACES), Y[:, :3]), X, PLACES, Y[:, :3], 1),
    row("TensorScatterUpdate", written(tuple(ROWS.T), ROW[:2]), X, ROWS, ROW[:2]),

    row("LayerNorm", (*layer_normed(X)[:2], X.var(1, keepdims=True)), X, ROW, OTHER_ROW, -1, -1, 1e-5),
    row("LayerNormV3", layer_normed(X), X, ROW, OTHER_ROW, 1, 1),
    row("LayerNormV4", layer_normed(X), X, [6], ROW, OTHER_ROW),
    row("AddLayerNorm", (*layer_normed(X + Y), X + Y), X, Y, ROW, OTHER_ROW, additional_output=True),
    row("RmsNorm", rms_normed(X), X, ROW),
    row("AddRmsNorm", (*rms_normed(X + Y), X + Y), X, Y, ROW),
    row("GroupNormV2", group_normed(), NHWC, GAMMA, BETA, 2, "NHWC ND ND NHWC ND ND"),
    row("BNInfer", ((NHWC - MEAN) / np.sqrt(VARIANCE + 0.5) * GAMMA + BETA).transpose(0, 3, 1, 2), NCHW,
        GAMMA, BETA, MEAN, VARIANCE, 0.5, "NCHW ND ND ND ND NCHW"),
    row("BatchNormV3", batch_normed(), NHWC, GAMMA, BETA, MEAN, VARIANCE,
        "NHWC ND ND ND ND NHWC ND ND ND ND"),
    row("BiasAdd", X + ROW, X, ROW, "ND ND ND"),
    row("BiasAdd", NCHW + BETA[:, None, None], NCHW, BETA, "NCHW ND NCHW", "NCHW"),
    row("RotaryPositionEmbedding", rotated(NCHW), NCHW, COS, SIN),
    row("ApplyRotaryPosEmb", (rotated(NCHW), rotated(-NCHW)), NCHW, -NCHW, COS, SIN),
]

conv = partial(row, "Conv2D", x=NCHW, filter=FILTER, bias=None, offset_w=None, **CONV,
        formats="NCHW NCHW NCHW")

REFUSALS = [
    row("Add", "`x2` is float16", X, HALVES),
    row("AddN", "`N` is 3", [X, Y], 3),
    row("Exp", "`base` is 0", X, base=0),
    row("Log", "`base` is 1", X, base=1),
    row("Select", "`condition.shape`", FLAGS[0], X, Y),
    row("Addcmul", "`value.shape`", X, X, X, X),
    row("MatMul", "`x1` has 3 dimensions", CUBE, X),
    row("MatMul", "equally long", X, Y),
    row("MatMul", "`y.dtype`", X, Y.T, dtype=np.int32),
    row("MatMul", "`bias.dtype`", X.T, Y, DIVISORS),
    row("MatMulV2", "`offset_w` is not implemented", X, Y.T, None, BYTES),
    row("MatMulV2", "`offset_x` is 1", X, Y.T, offset_x=1),
    row("GEMM", "`alpha.shape`", X, Y.T, TWO, ROW, TWO),
    conv("`x.format`", formats="NC1HWC0 NCHW NCHW"),
    conv("`filter.format`", formats="NCHW ND NCHW"),
    conv("`y.format`", formats="NCHW NCHW NHWC"),
    conv("`strides` is [1, 2, 2, 1]", strides=[1, 2, 2, 1]),
    conv("`len(pads)`", pads=[1, 1]),
    row("MaxPool", "`padding`", NHWC, *LAST_WINDOW, "CALCULATED", **AS_NHWC),
    row("MaxPool", "`ksize`", NCHW, *WINDOW, "SAME", **AS_NCHW),
    row("AvgPoolV2", "`ceil_mode`", NCHW, *WINDOW, pads=[1, 0, 0, 0], ceil_mode=True, **AS_NCHW),
    row("ResizeBilinearV2", "`x.format`", NCHW, [2, 2], "ND ND"),
    row("ResizeBilinearV2", "`size`", NCHW, [0, 2], **AS_NCHW),
    row("ResizeBilinearV2", "cannot both", NCHW, [2, 2], "NCHW NCHW", True, True),
    row("TransData", "`src_format` is 'NCHW', but", NCHW, "NCHW", "NHWC", "NHWC NHWC"),
    trans_data("`dst_format` is 'FRACTAL_Z'", NCHW, "NCHW FRACTAL_Z"),
    trans_data("`src_format` is 'ND'", NCHW, "ND NC1HWC0"),
    trans_data("`groups` is 2", NCHW, "NCHW NHWC", groups=2),
    trans_data("up to 4 bytes", X.astype(np.float64), "ND FRACTAL_NZ"),
    trans_data("`src.shape[-1]` is 16", fractal(BYTES, 16), "FRACTAL_NZ ND"),
    trans_data("a dimension of 17", fractal(X, 16), "FRACTAL_NZ ND", out_shape=[17, 6]),
    row("ReduceSum", "`axes` is 2", X, [2]),
    row("ReduceAll", "`len(axes)`", FLAGS, []),
    row("ArgMaxV2", "`dimension` is 2", X, 2),
    row("ArgMaxV2", "`dtype` is float32", X, 0, np.float32),
    row("SoftmaxV2", "`half_to_float`", X, half_to_float=True),
    row("Slice", "must lie within", X, [1, 2], [4, 1]),
    row("SplitD", "`num_split` is 0", X, 0, 0),
    row("SplitV", "only one can be -1", X, [-1, -1], 0, 2),
    row("Reshape", "`shape` is [5, -1]", X, [5, -1]),
    row("Squeeze", "`axis` is [0]", X, [0]),
    row("PadV3", "`mode` is 'circular'", X, [0] * 4, mode="circular"),
    row("PadV3", "the last two", CUBE, [1] * 6, mode="edge"),
    row("GatherV2", "`batch_dims` is 1", X, ROWS, 1, 1),
    row("Gather", "`indices`", X, -ROWS),
    row("BiasAdd", "`data_format` is 'NHWC', but", NCHW, ROW, "NCHW ND NCHW"),
    row("BNInfer", "`x.format`", NCHW, GAMMA, BETA, MEAN, VARIANCE, 0.5, "NC1HWC0 ND ND ND ND NC1HWC0"),
    row("ApplyRotaryPosEmb", "`rotary_mode`", NCHW, NCHW, COS, SIN, rotary_mode="quarter"),
]
# fmt: on


def test_every_op_type_has_a_reference():
    assert {call.name for call in RESULTS} == set(op_types())


@pytest.mark.parametrize(
    "backend", ["numpy", "native", pytest.param("cupy", marks=pytest.mark.gpu)], indirect=True
)
@pytest.mark.parametrize("call", RESULTS, ids=lambda call: call.name)
def test_results(backend, call):
    wanted = call.outcome(*call.arguments) if callable(call.outcome) else call.outcome
    results = (each if isinstance(each, tuple | list) else [each] for each in (call.run(), wanted))
    for result, reference in zip(*results, strict=True):
        assert (result.shape, result.dtype) == (reference.shape, reference.dtype)
        on_host = result if isinstance(result, np.ndarray) else result.get()  # Range has no array to follow
        np.testing.assert_allclose(on_host, reference, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("call", REFUSALS, ids=lambda call: call.name)
def test_refusals(interpreted, call):
    with pytest.raises(AclError, match=re.escape(call.outcome)):
        call.run()
