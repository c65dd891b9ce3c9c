import numpy as np

from tests.support.operator_cases import Call, Case, T

from .activations import FLOAT32

ROWS = [
    Call(T((13, 129), -30, 30, special=[-np.inf, np.inf, np.nan]), -1),
    Call(T((5, 33, 7)), 1),
    Call(T(values=[[0, -np.inf], [-np.inf, -np.inf], [1e4, 1e4]]), 1),
    Call(T((0, 8)), 0),
    Call(T(()), 0),
]
BAD_DIM = (Call(T((3, 4)), 2), "`dim` is 2, and must be from -2 to 1")
LARGE, LARGE_SCORES, LARGE_MASK = T((4096, 4096)), T((4, 16, 512, 512)), T((4, 1, 512, 512), dtype="bool")
SCORES, MASK = T((2, 3, 5, 37)), T((2, 1, 5, 37), dtype="bool")
WINDOWED, BIAS = T((6, 2, 5, 19)), T((2, 5, 19))


def along(x, dim):
    return {"axis": dim if x.ndim else None, "keepdims": True}


def softmax(self, dim=-1):
    weights = np.exp(self - self.max(**along(self, dim), initial=-np.inf))
    return weights / weights.sum(**along(self, dim))


def log_softmax(self, dim=-1):
    shifted = self - self.max(**along(self, dim), initial=-np.inf)
    return shifted - np.log(np.exp(shifted).sum(**along(self, dim)))


def softmax_backward(grad, y, dim=-1):
    return y * (grad - (grad * y).sum(**along(y, dim)))


def window_softmax(x, mask, bias, scale=1):
    scores = x * scale + bias.reshape(x.shape[-3:])
    if mask is not None:
        mask = mask.reshape(-1, 1, *x.shape[-2:])
        scores = scores.reshape(-1, len(mask), *x.shape[-3:]) + mask
    return softmax(scores).reshape(x.shape)


def backward(reference, low, high):
    shapes = [((13, 129), -1), ((5, 33, 7), 1), ((0, 8), 0), ((), 0)]
    return Case(
        reference,
        [Call(T(shape), T(shape, low, high), dim) for shape, dim in shapes],
        rejects=[
            (Call(T((3, 4)), T((3, 4)), 2), "`dim` is 2"),
            (Call(T((4,)), T((3, 4))), "`grad_output.shape` is [4]; it can be [3, 4]"),
        ],
        large=Call(LARGE, T(LARGE.shape, low, high), -1),
    )


CASES = {
    "Softmax": Case(softmax, ROWS, rejects=[BAD_DIM], large=Call(LARGE, -1)),
    "LogSoftmax": Case(log_softmax, ROWS, rejects=[BAD_DIM], large=Call(LARGE, -1)),
    "SoftmaxBackward": backward(softmax_backward, 0, 1),
    "LogSoftmaxBackward": backward(lambda grad, y, dim: grad - np.exp(y) * grad.sum(**along(y, dim)), -9, 0),
    "ScaledMaskedSoftmax": Case(
        lambda x, mask, scale=1: softmax(np.where(mask, -1e30, x * scale)),
        [
            Call(SCORES, MASK, 0.5),
            Call(T((2, 1, 2, 2)), T(values=[[[[1, 1], [0, 1]]]], dtype="bool"), only=FLOAT32),
            Call(T((0, 3, 5, 37)), T((1, 1, 5, 37), dtype="bool"), only=FLOAT32),
        ],
        rejects=[
            (Call(T((5, 37)), MASK), "`x` has 2 dimensions"),
            (Call(SCORES, T((5, 37), dtype="bool")), "`mask` has 2 dimensions"),
            (Call(T((1, 3, 5, 37)), MASK), "`mask` has shape [2, 1, 5, 37], and must broadcast"),
            (Call(SCORES, MASK, 1, True), "`fix_triu_mask` is True"),
        ],
        large=Call(LARGE_SCORES, LARGE_MASK, 0.125),
    ),
    "ScaledMaskedSoftmaxBackward": Case(
        lambda grad, y, mask, scale: softmax_backward(grad, y) * scale * ~mask,
        [Call(SCORES, T(SCORES.shape, 0, 1), MASK, 0.5)],
        rejects=[(Call(SCORES, SCORES, MASK, 1, True), "`fix_triu_mask` is True")],
        large=Call(LARGE_SCORES, LARGE_SCORES, LARGE_MASK, 0.125),
    ),
    "MaskedSoftmaxWithRelPosBias": Case(
        window_softmax,
        [
            Call(WINDOWED, T((3, 5, 19), special=[-np.inf]), BIAS, 0.5),
            Call(T((2, 3, 2, 5, 19)), T((1, 3, 1, 5, 19)), T((1, 1, 2, 5, 19)), only=FLOAT32),
            Call(WINDOWED, None, T((1, 2, 5, 19)), only=FLOAT32),
            Call(T((0, 2, 5, 19)), T((3, 1, 5, 19)), BIAS, only=FLOAT32),
        ],
        rejects=[
            (Call(BIAS, None, BIAS), "`x` has 3 dimensions"),
            (Call(WINDOWED, None, T((3, 5, 19))), "`relative_pos_bias.shape` is [3, 5, 19]"),
            (Call(WINDOWED, T(()), BIAS), "`atten_mask` has 0 dimensions"),
            (Call(WINDOWED, T((3, 5, 1)), BIAS), "`atten_mask.shape` is [3, 5, 1]"),
            (Call(WINDOWED, T((4, 5, 19)), BIAS), "`atten_mask` has 4 windows"),
        ],
        large=Call(T((512, 8, 64, 64)), T((64, 64, 64)), T((8, 64, 64)), 0.125),
    ),
}
