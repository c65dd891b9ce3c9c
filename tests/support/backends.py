"""Narrower choices for the `backend` fixture."""

import pytest

on_the_host = pytest.mark.parametrize(
    "backend",
    [
        "numpy",
        "native",
        pytest.param("stand-in", marks=pytest.mark.slow),
        pytest.param("cupy", marks=pytest.mark.gpu),
    ],
    indirect=True,
)
"""Leaves the stand-in GPU, which takes longest to compile for, to the slow tests."""
