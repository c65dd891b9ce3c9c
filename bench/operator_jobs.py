"""Operators, each beside the way to write it for speed in NumPy and in PyTorch.

Arguments are named: `x` and `y` are square, and `w` and `b` are rows. `np` is CuPy on a GPU.
"""

from collections.abc import Callable
from typing import NamedTuple

from ascgpu import ops


class Job(NamedTuple):
    arguments: str
    ours: Callable
    numpy: Callable
    torch: Callable
    """It takes `out` where PyTorch does."""
    one_ufunc: bool = False
    """Whether NumPy takes 16-bit floats as they are, and need not widen them."""


def ufunc(arguments, ours, name, torch_name=None):
    def torch(t, *arrays, **out):
        return getattr(t, torch_name or name)(*arrays, **out)

    return Job(arguments, getattr(ops, ours), lambda np, *arrays: getattr(np, name)(*arrays), torch, True)


def fold(ours, name, torch_name, axis, arguments="x"):
    def torch(t, x, **out):
        return getattr(t, torch_name)(x, axis, **out)

    return Job(
        arguments,
        lambda x, **out: getattr(ops, ours)(x, axis, False, **out),
        lambda np, x: getattr(x, name)(axis),
        torch,
    )


def sigmoid(np, x):
    result = np.negative(x)
    np.exp(result, out=result)
    result += 1
    return np.reciprocal(result, out=result)


def silu(np, x):
    result = sigmoid(np, x)
    result *= x
    return result


def gelu(np, x):
    inner = x * x
    inner *= 0.044715 * 0.7978845608
    inner += 0.7978845608
    inner *= x
    np.tanh(inner, out=inner)
    inner += 1
    inner *= x
    inner *= 0.5
    return inner


def swiglu(np, x):
    gate, value = np.split(x, 2, -1)
    result = silu(np, gate)
    result *= value
    return result


def softmax(np, x, axis=-1):
    result = x - x.max(axis, keepdims=True)
    np.exp(result, out=result)
    result /= result.sum(axis, keepdims=True)
    return result


def log_softmax(np, x):
    result = x - x.max(-1, keepdims=True)
    result -= np.log(np.exp(result).sum(-1, keepdims=True))
    return result


def mean_square(np, x):
    return (np.vecdot(x, x) if hasattr(np, "vecdot") else (x * x).sum(-1))[:, None] / x.shape[-1]


def rms_norm(np, x, w):
    result = x * (mean_square(np, x) + 1e-6) ** -0.5
    result *= w
    return result


def layer_norm(np, x, w, b):
    result = x - x.mean(-1, keepdims=True)
    result *= (mean_square(np, result) + 1e-5) ** -0.5
    result *= w
    result += b
    return result


def addcmul(np, x, y, z):
    result = y * z
    result += x
    return result


def first(function):
    """An operator whose other outputs are small."""
    return lambda *arrays: function(*arrays)[0]


MEMORY_BOUND = {
    "add": ufunc("x y", "add", "add"),
    "add, a row": ufunc("x w", "add", "add"),
    "add, transposed": ufunc("x turned", "add", "add"),
    "mul, prime sides": ufunc("odd odd2", "mul", "multiply"),
    "div": ufunc("x y", "div", "divide"),
    "maximum": ufunc("x y", "maximum", "maximum"),
    "lt_tensor": ufunc("x y", "lt_tensor", "less"),
    "exp": ufunc("x", "exp", "exp"),
    "log": ufunc("positive", "log", "log"),
    "sqrt": ufunc("positive", "sqrt", "sqrt"),
    "sin": ufunc("x", "sin", "sin"),
    "tanh": ufunc("x", "tanh", "tanh"),
    "relu": Job("x", ops.relu, lambda np, x: np.maximum(x, x.dtype.type(0)), lambda t, x: t.relu(x), True),
    "addcmul": Job("x y positive", ops.addcmul, addcmul, lambda t, *xs, **out: t.addcmul(*xs, **out)),
    "s_where": Job(
        "mask x y",
        ops.s_where,
        lambda np, *xs: np.where(*xs),
        lambda t, *xs, **out: t.where(*xs, **out),
        True,
    ),
    "sigmoid": Job("x", ops.sigmoid, sigmoid, lambda t, x, **out: t.sigmoid(x, **out)),
    "silu": Job("x", ops.silu, silu, lambda t, x: t.nn.functional.silu(x)),
    "gelu_v2, tanh": Job(
        "x", lambda x: ops.gelu_v2(x, 1), gelu, lambda t, x: t.nn.functional.gelu(x, approximate="tanh")
    ),
    "swi_glu": Job(
        "x", ops.swi_glu, swiglu, lambda t, x: t.nn.functional.silu(x.chunk(2, -1)[0]).mul_(x.chunk(2, -1)[1])
    ),
    "reduce_sum, rows": fold("reduce_sum", "sum", "sum", 1),
    "reduce_sum, columns": fold("reduce_sum", "sum", "sum", 0),
    "reduce_sum, all": fold("reduce_sum", "sum", "sum", (0, 1)),
    "mean, rows of 24": fold("mean", "mean", "mean", 1, "narrow"),
    "amax, rows": fold("amax", "max", "amax", 1),
    "amax, columns": fold("amax", "max", "amax", 0),
    "arg_max, rows": fold("arg_max", "argmax", "argmax", 1),
    "var_mean, rows": Job(
        "x",
        first(lambda x: ops.var_mean(x, [1], 1, False)),
        lambda np, x: x.var(1, ddof=1),
        lambda t, x: t.var_mean(x, 1),
    ),
    "cumsum, rows": Job(
        "positive",
        lambda x, **out: ops.cumsum(x, 1, **out),
        lambda np, x: x.cumsum(1),
        lambda t, x, **out: t.cumsum(x, 1, **out),
    ),
    "softmax": Job("x", ops.softmax, softmax, lambda t, x, **out: t.softmax(x, -1, **out)),
    "softmax, prime sides": Job("odd", ops.softmax, softmax, lambda t, x, **out: t.softmax(x, -1, **out)),
    "softmax, columns": Job(
        "x", lambda x: ops.softmax(x, 0), lambda np, x: softmax(np, x, 0), lambda t, x: t.softmax(x, 0)
    ),
    "log_softmax": Job("x", ops.log_softmax, log_softmax, lambda t, x, **out: t.log_softmax(x, -1, **out)),
    "rms_norm": Job(
        "x w",
        first(lambda x, w: ops.rms_norm(x, w, 1e-6)),
        rms_norm,
        lambda t, x, w: t.rms_norm(x, w.shape, w, 1e-6),
    ),
    "layer_norm": Job(
        "x w b",
        first(lambda x, w, b: ops.layer_norm(x, w.shape, w, b, 1e-5)),
        layer_norm,
        lambda t, x, w, b: t.layer_norm(x, w.shape, w, b, 1e-5),
    ),
}
