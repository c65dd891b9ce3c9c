"""As `test_wild_parameters`, for the instructions that rearrange UB or unfold feature maps."""

import numpy as np
import pytest

import ascgpu
from ascgpu import asc
from tests.asc.instructions import test_cube_extras as cube
from tests.asc.instructions import test_image_loads as images
from tests.asc.instructions import test_transposes as transposes
from tests.asc.instructions import test_vector_indexed as indexed
from tests.asc.instructions.test_load_data import INTO_A, INTO_B
from tests.support.kernels import at_lax_levels, run_wild

P, DST = asc.TPosition, indexed.DST
IN_UB = {"nbytes": 32768, "prepare": indexed.block_offsets}
WINDOW = 1, 1, 3, 3, 1, 1
BODIES = {
    "brcb": (indexed.by_blocks, (0, DST, 2, 1, 8), "dav-3510", IN_UB),
    "gatherb": (indexed.by_blocks, (1, DST, 2, 1, 8), "dav-3510", IN_UB),
    "scatter": (indexed.scatter, (3, DST, 0, 200, 0, 2, 8), "dav-3510", IN_UB),
    "pattern tensor": (indexed.compact, (0, DST, 1, 200, 1, 2, 8, 1), "dav-2002", IN_UB),
    "pattern number": (indexed.compact, (3, DST, 1, 200, 1, 2, 8, 1), "dav-3510", IN_UB),
    "bilinear": (indexed.interpolate, (0, 128, 2, 1, 1, 128, 2), "dav-3510", IN_UB),
    "transpose": (transposes.turn, (11, 256, 2, 3, 4, 4), "dav-3510", IN_UB),
    "lists": (transposes.by_arrays, (0, 0, 2, 16, 16, *range(100, 116), *range(16)), "dav-3510", IN_UB),
    "3-D V1": (
        images.by_fractals,
        (1, 1, 1, 1, 5, 5, 0, 0, 0, -1, -1, *WINDOW, 1, 0, 2, 0),
        "dav-2002",
        INTO_B,
    ),
    "3-D V2": (
        images.by_rectangles,
        (2, 1, 0, 1, 1, 1, 1, 5, 5, 20, 32, 16, 0, 0, *WINDOW, 1),
        "dav-3510",
        INTO_A,
    ),
    "boundary": (images.past_a_boundary, (1600, 0), "dav-2201", INTO_A),
    "fill": (cube.init_const, (2, 2, 1), "dav-2201", INTO_A),
    "fixpipe": (cube.to_plain_matrices, (2, 20, 5, 1), "dav-3510", {"at": (None, P.CO1), "nbytes": 16384}),
}


@at_lax_levels
@pytest.mark.parametrize("name", BODIES)
@pytest.mark.parametrize("backend", ["numpy", pytest.param("native", marks=pytest.mark.slow)], indirect=True)
def test_only_kernel_errors_come_out(backend, name, check):
    body, usual, chip, options = BODIES[name]
    with ascgpu.configure(chip=chip):
        run_wild(body, np.float32 if name == "fixpipe" else np.float16, usual, 20, check, **options)
