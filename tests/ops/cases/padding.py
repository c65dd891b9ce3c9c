import numpy as np

from tests.ops.cases.reductions import FIRST
from tests.ops.cases.shapes import BLOCK, moving
from tests.support.operator_cases import Call, T


def padded(x, amounts, **options):
    pairs = np.reshape([*amounts, *[0] * (2 * x.ndim - len(amounts))], (-1, 2))[::-1]
    wide = np.pad(x, pairs.clip(0), **options) if x.ndim else x
    return wide[tuple(slice(max(-before, 0), min(after, 0) or None) for before, after in pairs)]


def images(mode, *rejects):
    return moving(
        lambda self, padding: padded(self, padding, mode=mode),
        [
            Call(BLOCK, [2, 8, 0, 3]),
            Call(T((2, 1, 4, 5)), [-1, 2, 3, -2], only=FIRST),
            Call(T((0, 1, 4, 5)), [1, 1, 1, 1], only=FIRST),
        ],
        rejects=[
            (Call(T((4, 5)), [1] * 4), "`self` has 2 dimensions"),
            (Call(BLOCK, [1, 1]), "`len(padding)` is 2"),
            (Call(T((1, 0, 5)), [0] * 4), "its images must not be empty"),
            *rejects,
        ],
        large=Call(T((16, 16, 256, 256)), [3] * 4),
    )


CASES = {
    "ConstantPadNd": moving(
        lambda self, pad, value=0: padded(self, pad, constant_values=value),
        [
            Call(BLOCK, [1, 2, 0, 3], 1),
            Call(BLOCK, [-2, 1, 3, -1, -1, -1], -2.5),
            Call(T((0, 3)), [0, 0, 1, 1], only=FIRST),
            Call(T(()), [], only=FIRST),
        ],
        rejects=[
            (Call(T((3,)), [1]), "`len(pad)` is 1; it can be 0 or 2"),
            (Call(T((3,)), [-2, -2]), "cuts more than there is"),
            (Call(T((3,)), [1, 1], 1j), "`value` is 1j"),
        ],
        large=Call(T((16, 16, 256, 256)), [3] * 4),
    ),
    "ReflectionPad2d": images("reflect", (Call(BLOCK, [0, 9, 0, 0]), "`padding` holds 9")),
    "ReplicationPad2d": images("edge"),
}
