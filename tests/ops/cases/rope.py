import numpy as np

from tests.support.operator_cases import Call, Case, T


def rotary_position_embedding(x, cos, sin, mode=0):
    if mode == 1:
        return x * cos + np.stack([-x[..., 1::2], x[..., ::2]], -1).reshape(x.shape) * sin
    if mode == 2:
        a, b, c, d = np.split(x, 4, -1)
        return x * cos + np.concatenate([-b, a, -d, c], -1) * sin
    if mode == 3:
        x = np.concatenate([x[..., ::2], x[..., 1::2]], -1)
    a, b = np.split(x, 2, -1)
    return x * cos + np.concatenate([-b, a], -1) * sin


def angles(*shape):
    return [T(shape, -1, 1)] * 2


X = T((2, 5, 3, 12))

CASES = {
    "RotaryPositionEmbedding": Case(
        rotary_position_embedding,
        [
            Call(T((2, 5, 3, 22), special=[np.nan, np.inf]), *angles(1, 5, 1, 22)),
            Call(X, *angles(2, 5, 1, 12), 1),
            Call(X, *angles(2, 5, 3, 12), 2),
            Call(X, *angles(1, 1, 3, 12), 3),
            Call(T((2, 0, 3, 8)), *angles(1, 0, 1, 8), only=["float32"]),
        ],
        rejects=[
            (Call(T((5, 3, 12)), *angles(5, 1, 12)), "`x` has 3 dimensions"),
            (Call(X, *angles(1, 5, 1, 12), 4), "`mode` is 4; it can be 0, 1, 2 or 3"),
            (Call(X, *angles(1, 4, 1, 12)), "`cos` has shape [1, 4, 1, 12]"),
            (Call(X, T((1, 5, 1, 12)), X), "`sin.shape` is [2, 5, 3, 12]"),
            (Call(T((1, 1, 1, 6)), *angles(1, 1, 1, 6), 2), "heads of 6, which must be a multiple of 4"),
        ],
        large=Call(T((2, 2048, 32, 128)), *angles(1, 2048, 1, 128)),
    ),
    "ApplyRotaryPosEmb": Case(
        lambda query, key, cos, sin: [rotary_position_embedding(x, cos, sin) for x in (query, key)],
        [Call(T((2, 5, 4, 128)), T((2, 5, 2, 128)), *angles(2, 5, 1, 128))],
        rejects=[
            (Call(X, X, *angles(2, 5, 1, 12), 2), "`layout` is 2; it can be 1"),
            (Call(X, T((2, 4, 3, 12)), *angles(2, 5, 1, 12)), "it must have that of `key`"),
        ],
        large=Call(T((2, 2048, 24, 128)), T((2, 2048, 8, 128)), *angles(2, 2048, 1, 128)),
    ),
}
