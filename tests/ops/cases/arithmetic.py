import numpy as np

from tests.support.operator_cases import Call, Case, T, elementwise

BROADCAST = Call(T((5, 1, 7)), T((3, 1)))
ROW = T((40,))
X = T((2, 3, 4, 5))


def add(self, other, alpha=1):
    return self + np.array(alpha * np.asarray(other)).astype(self.dtype)


def sub(self, other, alpha=1):
    return self ^ other if self.dtype == bool else self - alpha * other


def rsub(self, other, alpha=1):
    return other - alpha * self


def addcdiv(self, tensor1, tensor2, value=1):
    if self.dtype.kind == "f":
        return self + value * tensor1 / tensor2
    return self + np.where(tensor2 == 0, 0, value * tensor1 / tensor2).astype(self.dtype)


def lerp(self, end, weight):
    return (1 - weight) * self + weight * end


def lerp_quickly(self, end, weight):
    return self + weight * (end - self)


def scale(x, scale, bias=None, axis=1, num_axes=1, scale_from_blob=True):
    along = (..., *[None] * (x.ndim - axis % max(x.ndim, 1) - scale.ndim))
    return x * scale[along] if bias is None else x * scale[along] + bias[along]


def sign(self):
    return self if self.dtype == bool else np.where(np.isnan(self), 0, np.sign(self))


CASES = {
    "Add": elementwise(
        add,
        Call(T(), T()),
        more=[Call(ROW, ROW, -3), BROADCAST],
        rejects=[(Call(T((4,)), T((3,))), "`self` [4], `other` [3]")],
        baseline=np.add,
    ),
    "Adds": elementwise(add, Call(T(), True), more=[Call(ROW, 2, 3)], baseline=np.add),
    "AddV3": elementwise(
        lambda self, other, alpha=1: self + alpha * other,
        Call(2, T()),
        more=[Call(2, ROW, 3)],
        baseline=np.add,
    ),
    "Sub": elementwise(sub, Call(T(), T()), more=[Call(ROW, ROW, -3)], baseline=np.subtract),
    "Subs": elementwise(sub, Call(T(), True), more=[Call(ROW, 2, 3)], baseline=np.subtract),
    "Rsub": elementwise(
        rsub, Call(T(), T()), more=[Call(ROW, ROW, -3)], baseline=lambda self, other: other - self
    ),
    "Rsubs": elementwise(rsub, Call(T(), 2, 3)),
    "Mul": elementwise(np.multiply, Call(T(), T())),
    "Muls": Case(
        np.multiply,
        [
            Call(T((23, 43)), True),
            Call(T((40,), special=[np.inf, np.nan]), 0),
            Call(ROW, -2.5),
            Call(T(()), 3),
        ],
        large=Call(T((4096, 4096)), 2.5),
    ),
    # A product that overflows float32 but not the reference's float64 may then meet an infinity.
    "Addcmul": elementwise(
        lambda self, tensor1, tensor2, value=1: self + value * tensor1 * tensor2,
        Call(T(), T(), T(), 3),
        special=False,
        more=[Call(T((5, 1, 7), special=[np.inf, np.nan]), T((3, 1)), T((7,), special=[-np.inf]))],
        rejects=[(Call(ROW, ROW, ROW, 0.5, only=["int32"]), "`value` is 0.5")],
    ),
    "Addcdiv": elementwise(
        addcdiv,
        Call(T(), T(), T(), 3),
        special=False,
        more=[
            Call(
                T((3, 1), special=[np.inf]),
                ROW,
                T((40,), special=[0, np.inf, np.nan]),
                -0.5,
                only=["float32"],
            )
        ],
    ),
    "Lerp": elementwise(
        lerp,
        Call(T(), T(), T(low=-1, high=2)),
        special=False,
        more=[Call(T(values=[[1e8], [np.nan]]), T(values=[1]), T(values=[0, 1]))],
        baseline=lerp_quickly,
    ),
    "Lerps": elementwise(
        lerp,
        Call(T(), T(), 0.25),
        special=False,
        more=[Call(ROW, ROW, 0.75), Call(T(values=[1e8, np.nan]), T(values=[1]), 1)],
        baseline=lerp_quickly,
    ),
    "MaskedScale": elementwise(
        lambda self, mask, scale: self * mask * scale,
        Call(T(), T(high=1, dtype=np.uint8), 1.25),
        more=[Call(ROW, T((40,), dtype=np.float16), -2)],
        rejects=[(Call(ROW, T((1,), dtype=np.uint8), 1), "`mask.shape` is [1]")],
    ),
    "Scale": Case(
        scale,
        [
            Call(X, T((3, 4)), T((3, 4)), 1, 2),
            Call(X, T((4, 5)), None, -2, -1),
            Call(X, T((2,)), None, 0, 9, False),
            Call(X, T((1,)), None, 1, 0),
            Call(T((0, 3)), T((3,))),
            Call(T(()), T(()), None, 0),
        ],
        rejects=[
            (Call(X, T((3,)), None, 4), "`axis` is 4"),
            (Call(X, T((3,)), None, 1, 4), "`num_axes` is 4, and must be from -1 to 3"),
            (Call(X, T((4,))), "`scale.shape` is [4]; it can be [3]"),
            (Call(X, T((3,)), T((1,))), "`bias.shape` is [1]"),
        ],
        large=Call(T((64, 256, 32, 32)), T((256,)), T((256,))),
    ),
    "Neg": elementwise(np.negative, Call(T()), exact=True),
    "Abs": elementwise(np.abs, Call(T())),
    "Sign": elementwise(
        sign, Call(T()), more=[Call(T(values=[0, 2j]), only=["complex64"])], baseline=np.sign
    ),
}
