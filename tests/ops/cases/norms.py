import numpy as np

from tests.ops.cases.reductions import FIRST, ROWS
from tests.support.operator_cases import Call, Case, T

F32 = np.float32
ROW, IMAGES, CHANNELS = T((4096,)), T((16, 64, 128, 128)), T((64,), 0.5, 2)


def last(count):
    return tuple(range(-count, 0))


def mean_of(x, axes):
    return x.sum(axes, keepdims=True) / int(np.prod([x.shape[axis] for axis in axes]))


def standardised(x, axes, eps):
    mean = mean_of(x, axes)
    centred = x - mean
    variance = mean_of(centred * centred, axes)
    return centred / np.sqrt(variance + eps), mean, variance


def affine(x, weight, bias, trailing=0):
    spread = (..., *[None] * trailing)
    x = x if weight is None else x * weight[spread]
    return x if bias is None else x + bias[spread]


def rms_norm(x, gamma, epsilon=1e-6):
    rstd = 1 / np.sqrt(mean_of(x * x, last(gamma.ndim)) + epsilon)
    return x * rstd * gamma, rstd


def add_rms_norm(x1, x2, gamma, epsilon=1e-6):
    x = x1 + x2
    return *rms_norm(x, gamma.ravel() if len(gamma) == 1 else gamma, epsilon), x


def rms_norm_grad(dy, x, rstd, gamma):
    rstd = rstd.reshape(x.shape[: -gamma.ndim] + (1,) * gamma.ndim)
    dx = dy * gamma * rstd - x * rstd**3 * mean_of(dy * gamma * x, last(gamma.ndim))
    return dx, (dy * x * rstd).reshape(-1, *gamma.shape).sum(0)


def layer_norm(input, shape, weight=None, bias=None, eps=1e-5):
    unit, mean, variance = standardised(input, last(len(shape)), eps)
    return affine(unit, weight, bias), mean, 1 / np.sqrt(variance + eps)


def add_layer_norm(x1, x2, gamma, beta, bias=None, epsilon=1e-5, additional_output=False):
    x = affine(x1 + x2, None, bias)
    return *layer_norm(x, gamma.shape, gamma, beta, epsilon), x if additional_output else None


def group_norm(self, gamma, beta, n, c, hxw, group, eps=1e-5):
    unit, mean, rstd = layer_norm(self.reshape(n, group, c // group * hxw), [0], eps=eps)
    return affine(unit.reshape(self.shape), gamma, beta, self.ndim - 2), mean[..., 0], rstd[..., 0]


def group_norm_silu(self, gamma, beta, group, eps=1e-5):
    y, mean, rstd = group_norm(self, gamma, beta, *self.shape[:2], self[0, 0].size, group, eps)
    return y / (1 + np.exp(-y)), mean, rstd


def instance_norm(x, gamma, beta, data_format="NCHW", eps=1e-5):
    axes, trailing = {"NCHW": ((2, 3), 2), "NHWC": ((1, 2), 0)}[data_format]
    unit, mean, variance = standardised(x, axes, eps)
    return affine(unit, gamma, beta, trailing), mean, variance


def batch_norm(
    x, weight=None, bias=None, old_mean=None, old_var=None, training=False, momentum=0.1, eps=1e-5
):
    trailing = x.ndim - 2
    if not training:
        scale = affine(1 / np.sqrt(old_var + eps), weight, None)
        y = affine(x, scale, affine(-old_mean * scale, None, bias), trailing)
        return y, None, None, old_mean, old_var
    unit, mean, variance = standardised(x, (0, *range(2, x.ndim)), eps)
    mean, variance, count = mean.ravel(), variance.ravel(), x[:, 0].size
    running = [
        old if old is None or not count else old + (new - old) * momentum
        for old, new in ((old_mean, mean), (old_var, variance * count / (count - 1)))
    ]
    return affine(unit, weight, bias, trailing), mean, 1 / np.sqrt(variance + eps), *running


def channels(count):
    return T((count,)), T((count,)), T((count,)), T((count,), 0.1, 4)


CASES = {
    "RmsNorm": Case(
        rms_norm,
        [
            Call(T((3, 5, 129), -300, 300, special=[np.inf, np.nan]), T((129,))),
            Call(T((3, 5, 7)), T((5, 7), dtype=F32), 0.5),
            Call(T((0, 8)), T((8,)), only=FIRST),
        ],
        rejects=[
            (Call(T((3, 4)), T((3,))), "`gamma.shape` is [3], and must be the last one or more of [3, 4]"),
            (Call(T((3, 4)), T(())), "`gamma.shape` is []"),
            (Call(T((3, 0)), T((0,))), "`gamma` has shape [0], and must not be empty"),
            (Call(T((3, 4)), T((4,), dtype=np.float16)), "`gamma.dtype` is float16; it can be float32"),
            (Call(T((3, 4)), T((4,)), -1.0), "`epsilon` is -1.0"),
        ],
        result_types=lambda dtype: (dtype, F32),
        large=Call(ROWS, ROW),
    ),
    "GemmaRmsNorm": Case(
        lambda x, gamma: rms_norm(x, 1 + gamma),
        [Call(T((5, 129)), T((129,)))],
        result_types=lambda dtype: (dtype, F32),
        large=Call(ROWS, ROW),
    ),
    "AddRmsNorm": Case(
        add_rms_norm,
        [
            Call(T((3, 5, 129)), T((3, 5, 129)), T((129,))),
            Call(T((2, 3, 7)), T((2, 3, 7)), T((1, 7)), only=FIRST),
        ],
        rejects=[(Call(T((3, 4)), T((4,)), T((4,))), "`x2.shape` is [4]")],
        result_types=lambda dtype: (dtype, F32, dtype),
        large=Call(ROWS, ROWS, ROW),
    ),
    "RmsNormGrad": Case(
        rms_norm_grad,
        [
            Call(T((3, 5, 33)), T((3, 5, 33)), T((3, 5, 1), 0.3, 0.6, F32), T((33,))),
            Call(T((3, 5, 7)), T((3, 5, 7)), T((3,), 0.3, 0.6, F32), T((5, 7)), only=FIRST),
        ],
        rejects=[
            (Call(T((3, 4)), T((3, 4)), T((4,)), T((4,))), "`rstd.shape` is [4]"),
            (Call(T((4,)), T((3, 4)), T((3,)), T((4,))), "`dy.shape` is [4]"),
        ],
        result_types=lambda dtype: (dtype, F32),
        large=Call(ROWS, ROWS, T((4096, 1), 0.3, 0.6, F32), ROW),
    ),
    "LayerNorm": Case(
        layer_norm,
        [
            Call(T((3, 5, 129), special=[np.inf, np.nan]), [129], T((129,)), T((129,))),
            Call(T((3, 5, 7)), [5, 7], None, T((5, 7), dtype=F32), 0.5),
            Call(T((3, 64), 99, 101), [64], only=FIRST),
            Call(T(values=[[10.1] * 768, [1000.1] * 768, [1e30] * 768]), [768], eps=1e-12, only=FIRST),
            Call(T(values=[[np.inf] * 768, [1e6] + [0.1] * 767]), [768], only=FIRST),
            Call(T((3, 1)), [1], only=FIRST),
            Call(T((0, 8)), [8], only=FIRST),
        ],
        rejects=[
            (Call(T((3, 4)), [3]), "`normalized_shape` is [3]"),
            (Call(T((3, 4)), [4], T((3,))), "`weight.shape` is [3]; it can be [4]"),
        ],
        large=Call(ROWS, [4096], ROW, ROW),
    ),
    "AddLayerNorm": Case(
        add_layer_norm,
        [
            Call(T((5, 129)), T((5, 129)), T((129,)), T((129,)), T((129,)), 1e-5, True),
            Call(T((3, 5, 7)), T((3, 5, 7)), T((5, 7), dtype=F32), T((5, 7), dtype=F32)),
            Call(T((3, 7)), T((3, 7), dtype=np.float16), T((7,)), T((7,)), T((3, 7)), only=FIRST),
        ],
        rejects=[
            (Call(T((3, 4)), T((4,)), T((4,)), T((4,))), "`x2.shape` is [4]"),
            (Call(T((3, 4)), T((3, 4)), T((4,)), T((4,)), T((3, 1))), "`bias.shape` is [3, 1]"),
        ],
        result_types=lambda dtype: (dtype, F32, F32, dtype),
        large=Call(ROWS, ROWS, ROW, ROW),
    ),
    "GroupNorm": Case(
        group_norm,
        [
            Call(T((3, 6, 5, 7)), T((6,)), T((6,)), 3, 6, 35, 2),
            Call(T((3, 6)), None, None, 3, 6, 1, 1, only=FIRST),
            Call(T((0, 6, 2)), T((6,)), None, 0, 6, 2, 3, only=FIRST),
        ],
        rejects=[
            (Call(T((3, 6)), None, None, 3, 6, 1, 4), "`group` is 4"),
            (Call(T((3, 6)), None, None, 3, 6, 1, 0), "`group` is 0"),
            (Call(T((3, 6)), None, None, 3, 6, 2, 2), "`hxw` is 2, and must be 1"),
            (Call(T((3, 6)), None, None, 3, 6, 1, 2, 0.0), "`eps` is 0.0"),
            (Call(T((6,)), None, None, 1, 6, 1, 2), "`self.ndim` is 1"),
        ],
        large=Call(IMAGES, CHANNELS, CHANNELS, 16, 64, 128 * 128, 32),
    ),
    "GroupNormSilu": Case(
        group_norm_silu,
        [Call(T((3, 6, 35)), T((6,), -100, 100), T((6,)), 3)],
        large=Call(IMAGES, CHANNELS, CHANNELS, 32),
    ),
    "InstanceNorm": Case(
        instance_norm,
        [
            Call(T((2, 3, 5, 7)), T((3,)), T((3,))),
            Call(T((2, 3, 5, 7)), T((7,)), T((7,)), "NHWC", only=FIRST),
        ],
        rejects=[
            (Call(T((2, 3, 5, 7)), T((3,)), T((3,)), "HWCN"), "`data_format` is 'HWCN'"),
            (Call(T((2, 3, 5)), T((3,)), T((3,))), "`x` has 3 dimensions"),
        ],
        large=Call(IMAGES, CHANNELS, CHANNELS),
    ),
    "BatchNorm": Case(
        batch_norm,
        [
            Call(T((4, 3, 5, 7)), *channels(3), True, 0.25),
            Call(T((4, 3, 5, 7), special=[np.inf, np.nan]), *channels(3)),
            Call(T((9, 5)), None, None, None, None, True, only=FIRST),
            Call(T((9, 5)), None, None, *channels(5)[2:], only=FIRST),
            Call(T((0, 3, 2)), *channels(3), True, only=FIRST),
        ],
        rejects=[
            (Call(T((4, 3))), "`running_mean` and `running_var` must be given"),
            (Call(T((4, 3)), *channels(4)), "`weight.shape` is [4]; it can be [3]"),
        ],
        result_types=lambda dtype: (dtype, F32, F32, dtype, dtype),
        large=Call(IMAGES, *channels(64)),
    ),
}
