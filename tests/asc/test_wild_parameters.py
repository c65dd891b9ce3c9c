"""Whatever its numbers and the check level, a kernel ends, and stays inside its memories.

The interpreter has NumPy check every access, so one that slips past the bounds pass raises another error.
"""

import numpy as np
import pytest

from ascgpu import asc
from tests.asc.instructions import test_copy_layouts as layouts
from tests.asc.instructions import test_data_copy as copies
from tests.asc.instructions import test_load_data as loads
from tests.asc.instructions import test_vector as vector
from tests.asc.instructions import test_vector_moves as moves
from tests.asc.reg import test_loads_and_stores as registers
from tests.support.kernels import at_lax_levels, run_wild

CUBE = {"at": (asc.TPosition.B2, asc.TPosition.A1)}
BODIES = {
    "pieces": (copies.by_pieces, (0, 0, 0, 2, 2, 1, 1), {}),
    "padded in": (copies.padded_in, (0, 2, 9, 0, 1, 1, 2, 2), {}),
    "padded out": (copies.padded_out, (0, 2, 8, 1, 1), {}),
    "slices": (layouts.by_slices, (1, 1, *(0, 15, 0, 16, *(0, 1, 0, 2) * 2) * 2), {}),
    "nddma": (layouts.by_loops, (1, 0xFFFF, 1, 9, 50, 1, 8, 64, *[2] * 9), {}),
    "to nz": (layouts.to_fractals, (2, 3, 20, 99, 20, 3, 1, 512), {}),
    "to nd": (layouts.from_fractals, (2, 3, 32, 1, 3, 32, 200), {}),
    "add": (vector.add_leading, (100, 0, 0, 0, 2, 1, 2, 1, 8, 8, 8), {}),
    "copy": (moves.copy, (2, 50, 2, 1, 2, 8, 8), {}),
    "gather": (moves.gather, (0, 9, 9, 1, 8), {}),
    "rectangle": (loads.by_rectangle, (0, 0, 2, 2, 2, 2, 1), CUBE),
    "squares": (loads.by_squares, (1, 0, 2, 1, 1, 0, 0, 0), CUBE),
    "image": (loads.by_image, (1, 1, 1, 1, 4, 4, 16, 32, 16, 0, 0, 1, 1, 3, 3, 1, 1), loads.INTO_A),
    "blocks": (registers.block_strided, (0, 99, 1, 1, 1), {}),
    "unaligned": (registers.unaligned, (1, 2, 3, 1, 5, 50, 1, 99), {}),
}


@at_lax_levels
@pytest.mark.parametrize("name", BODIES)
def test_only_kernel_errors_come_out(interpreted, name, check):
    body, usual, options = BODIES[name]
    run_wild(body, np.int16, usual, 60, check, **options)
