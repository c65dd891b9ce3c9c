"""Narrower choices for the `backend` fixture."""

import pytest


def slow_on(*names):
    """Runs a test on every backend, but leaves these to the slow tests."""
    marks = {name: [pytest.mark.slow] * (name in names) for name in ("numpy", "native", "stand-in", "cupy")}
    marks["cupy"].append(pytest.mark.gpu)
    cases = [pytest.param(name, marks=each) for name, each in marks.items()]
    return pytest.mark.parametrize("backend", cases, indirect=True)


on_the_host = slow_on("stand-in")
"""The stand-in GPU takes longest to compile for."""
wide = slow_on("native", "stand-in", "cupy")
"""For a wide table, which takes long to compile for any."""
