import numpy as np

from tests.support.operator_cases import Call, T, elementwise

BROADCAST = Call(T((5, 1, 7)), T((3, 1)))


def add(self, other, alpha=1):
    return self + np.array(alpha * np.asarray(other)).astype(self.dtype)


CASES = {
    "Add": elementwise(
        add,
        Call(T(), T()),
        more=[Call(T((40,)), T((40,)), -3), BROADCAST],
        rejects=[(Call(T((4,)), T((3,))), "`self` [4], `other` [3]")],
    ),
    "Adds": elementwise(add, Call(T(), True), more=[Call(T((40,)), 2, 3)]),
}
