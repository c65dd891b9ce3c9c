import numpy as np
import scipy.special

from tests.support.operator_cases import DTYPE, Call, Case, T

inf, nan = np.inf, np.nan
ROWS = T((4096, 4096))
FIRST = ("first",)
TWICE = Call(T((3, 4)), [1, -1])


def axes(x, dims):
    """For NumPy's `axis`."""
    return tuple(np.atleast_1d(dims)) if x.ndim and dims is not None and np.size(dims) else None


def as_dtype(x, dtype):
    """Rounded to `dtype`, and wide again."""
    x = x if dtype is None else x.astype(dtype)
    return x.astype(np.int64 if x.dtype.kind in "biu" else complex if x.dtype.kind == "c" else float)


def typed(result, dtype):
    """The suite rounds floats itself."""
    return result.astype(dtype) if dtype is not None and np.dtype(dtype).kind in "biu" else result


def total(function):
    def reference(self, dims=(), keep=False, dtype=None):
        return typed(function(as_dtype(self, dtype), axes(self, dims), keepdims=keep), dtype)

    return reference


def mean(self, dim=(), keep=False, dtype=None):
    sums = self.sum(axes(self, dim), keepdims=keep)
    result = sums / np.prod([self.shape[axis] for axis in axes(self, dim) or range(self.ndim)])
    return typed(result, dtype)


def mean_v2(self, dim=(), keep=False, noop=False):
    return self if noop and not dim else mean(self, dim, keep, self.dtype)


def log_sum(data, dims=(), keep=False, noop=False):
    return data if noop and not dims else np.log(data.sum(axes(data, dims), keepdims=keep))


def norm(self, p=2, dim=(), keep=False, dtype=None):
    return np.linalg.vector_norm(self, axis=axes(self, dim), keepdims=keep, ord=p)


def truth(function):
    rows = [[0, 0, 0], [0, 2, 0], [1, 3, 1]]
    return Case(
        lambda self, dim=(), keep=False: function(self, axes(self, dim), keepdims=keep),
        [
            Call(T((37, 2, 3), 0, 1), [1]),
            Call(T(values=rows), [-1], True),
            Call(T(values=[[nan, 0.5], [-0.0, 0]]), [1], only=FIRST),
            Call(T((0, 3)), [0], only=FIRST),
            Call(T((3, 2)), only=FIRST),
        ],
        rejects=[(TWICE, "`dim` is [1, -1], which names a dimension twice")],
        large=Call(ROWS, [1]),
    )


CASES = {
    "ReduceSum": Case(
        total(np.sum),
        [
            Call(T((5, 33, 7)), [0, -1], False, DTYPE),
            Call(T((13, 129), special=[inf, -inf, nan]), [1], True),
            Call(T((300_001,), 0, 1), only=("float32", "bfloat16")),
            Call(T((9001, 3), 0, 1), [0], only=FIRST),
            Call(T((9, 5)), [1], False, np.int32, only=FIRST),
            Call(T((0, 3)), [0], only=FIRST),
            Call(T(()), [-1], only=FIRST),
        ],
        rejects=[
            (TWICE, "`dims` is [1, -1], which names a dimension twice"),
            (Call(T((3,)), [0], False, np.uint16), "`dtype` is uint16"),
        ],
        large=Call(ROWS, [0]),
        baseline=lambda self, dims: self.sum(tuple(dims)),
    ),
    "ReduceNansum": Case(
        total(np.nansum),
        [Call(T((13, 29), special=[nan, nan, inf]), [1], False, DTYPE), Call(T((3, 5), special=[nan]))],
        rejects=[(Call(T((3,)), [0], False, np.int32), "`dtype` is int32; it can be float16")],
        large=Call(ROWS, [1]),
        baseline=lambda self, dim: np.nansum(self, tuple(dim)),
    ),
    "ReduceLogSum": Case(
        log_sum,
        [
            Call(T((5, 33, 7), 0, 4), [1], True),
            Call(T(values=[[0, 0], [-1, 0], [inf, 1]]), [1], only=FIRST),
            Call(T((3, 5)), [], False, True, only=FIRST),
        ],
        large=Call(T((4096, 4096), 0, 4), [1]),
    ),
    "LogSumExp": Case(
        lambda self, dim=(), keep=False: scipy.special.logsumexp(self * 1.0, axes(self, dim), keepdims=keep),
        [
            Call(T((13, 129), -120, 120), [1]),
            Call(T(values=[[-inf, -inf], [inf, 0], [nan, 0], [-inf, 3], [inf, inf]]), [1], True),
            Call(T((4, 0)), [1], only=FIRST),
            Call(T(()), only=FIRST),
        ],
        large=Call(ROWS, [1]),
        baseline=lambda x, dim: np.log(np.exp(x - (top := x.max(1, keepdims=True))).sum(1)) + top[:, 0],
    ),
    "Mean": Case(
        mean,
        [
            Call(T((5, 33, 7), -100, 100), [0, 2], True, DTYPE),
            Call(T((2, 3, 7, 7), special=[inf, nan]), [2, 3]),
            Call(T((0, 3)), [0], only=FIRST),
            Call(T(()), only=FIRST),
        ],
        rejects=[(Call(T((3,)), [0], False, np.int32), "`dtype` is int32")],
        large=Call(ROWS, [1]),
        baseline=lambda self, dim: self.mean(tuple(dim)),
    ),
    "MeanV2": Case(
        mean_v2,
        [Call(T((5, 33), -100, 100), [1]), Call(T((3, 5)), [], False, True), Call(T((3, 5)), only=FIRST)],
        large=Call(ROWS, [0]),
    ),
    "Prod": Case(
        lambda self, dtype=None: total(np.prod)(self, dtype=dtype),
        [Call(T((3, 5), 0.6, 2), DTYPE), Call(T((3, 5), 1, 3), only=("int8",)), Call(T((0,)), only=FIRST)],
        rejects=[(Call(T((3,)), np.int64), "`dtype` is int64")],
        large=Call(T((4096, 4096), 0.999, 1.001)),
        baseline=np.prod,
    ),
    "ProdDim": Case(
        total(np.prod),
        [Call(T((5, 9, 7), -2, 2), 1, False, DTYPE), Call(T((9, 5), special=[inf, nan, 0]), -1, True)],
        rejects=[(Call(T((3,)), 1), "`dim` is 1, and must be from -1 to 0")],
        large=Call(T((4096, 4096), 0.9, 1.1), 1),
        baseline=np.prod,
    ),
    "All": truth(np.all),
    "Any": truth(np.any),
    "Norm": Case(
        norm,
        [
            Call(T((13, 129), special=[inf, nan]), 2, [1]),
            *(
                Call(
                    T(values=[[0, 0], [0, 2], [inf, 1], [nan, 1], [3e30, -4e30], [inf, inf]]),
                    p,
                    [1],
                    only=FIRST,
                )
                for p in (0, 1, 2, 3.5, -2, inf, -inf)
            ),
            Call(T((4, 0)), 3, [1], True, only=FIRST),
        ],
        rejects=[(Call(T((4, 0)), inf, [1]), "must not be empty"), (Call(T((4,)), 1j), "`p_scalar` is 1j")],
        large=Call(ROWS, 2, [1]),
    ),
    "LinalgVectorNorm": Case(
        norm,
        [Call(T((5, 33, 7)), 3, [0, 2], True, DTYPE), Call(T((5, 3)), only=FIRST)],
        rejects=[(Call(T((3,)), 2, None, False, np.float16), "`dtype` is float16; it can be float32")],
        large=Call(ROWS, 1, [1]),
    ),
}
