import numpy as np

from tests.support.operator_cases import Call, T, elementwise

ROW, MASK = T((40,)), T(dtype=bool)
GRID, COLUMN_MASK = T((5, 7)), T((5, 1), dtype=bool)


def masked_fill(self, mask, value):
    return np.where(mask, np.asarray(value).astype(self.dtype), self)


def clamp(self, clip_value_min=None, clip_value_max=None):
    return np.clip(np.clip(self, None, clip_value_max), clip_value_min, None)


def nan_to_num(self, nan=0.0, posinf=None, neginf=None):
    """The defaults are tested in float16."""
    largest = float(np.finfo(np.float16).max)
    return np.nan_to_num(self, nan=nan, posinf=posinf or largest, neginf=neginf or -largest)


CASES = {
    "SWhere": elementwise(
        np.where,
        Call(MASK, T(), T()),
        more=[Call(T((5, 1), high=2, dtype=np.uint8), T((7,)), T(()))],
        exact=True,
    ),
    "InplaceMaskedFillScalar": elementwise(
        masked_fill,
        Call(T(), MASK, 2.5),
        more=[Call(GRID, COLUMN_MASK, -1e9, only=["float16"])],
        rejects=[(Call(T((7,)), COLUMN_MASK, 1), "`mask`"), (Call(GRID, COLUMN_MASK, 1j), "`value` is 1j")],
        exact=True,
    ),
    "InplaceMaskedFillTensor": elementwise(
        masked_fill,
        Call(T(), MASK, T(())),
        more=[Call(GRID, COLUMN_MASK, T((), dtype=np.int64))],
        rejects=[(Call(GRID, COLUMN_MASK, T((1,))), "`value` has 1 dimensions")],
        exact=True,
    ),
    "Maximum": elementwise(np.maximum, Call(T(), T()), exact=True),
    "Minimum": elementwise(np.minimum, Call(T(), T()), exact=True),
    "Clamp": elementwise(
        clamp,
        Call(T(), 1, 3),
        more=[
            Call(ROW, 2, -1),
            Call(ROW, None, 0.5),
            Call(ROW, np.nan, 1, only=["float32"]),
            Call(ROW, -5, 257, only=["uint8"]),
        ],
        exact=True,
        baseline=np.clip,
    ),
    "ClampMin": elementwise(np.maximum, Call(T(), 1), exact=True),
    "ClampMax": elementwise(np.minimum, Call(T(), 1), exact=True),
    "ClampTensor": elementwise(
        clamp, Call(T(), T(), T()), more=[Call(GRID, None, T((7,))), Call(T((7,)), GRID)], exact=True
    ),
    "ClampMinTensor": elementwise(np.maximum, Call(T(), T()), exact=True),
    "ClampMaxTensor": elementwise(np.minimum, Call(T(), T()), exact=True),
    "NanToNum": elementwise(nan_to_num, Call(T(), 1.5, 7.0, -9.0), Call(T(), only=["float16"]), exact=True),
}
