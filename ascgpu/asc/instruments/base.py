"""What adds code to a kernel, and needs memory or has results at each launch."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from ...chips import Chip
from ...ir.expr import Input
from ...ir.statements import Program, Statement
from ..core import Core
from ..parameters import Parameters
from ..passing import Passed


class Instrument:
    """One is made for each compilation. Its passes run in the order of its methods."""

    inputs: Sequence[Input] = ()
    """Those that it adds to the program, as they stand once its passes have run."""

    def __init__(self, chip: Chip, parameters: Parameters) -> None:
        self.chip, self.parameters = chip, parameters

    def on_side(self, body: list[Statement], core: Core) -> list[Statement]:
        """Change what the cube cores, or the vector cores, run for one block. Bounds are enforced later."""
        return body

    def on_program(self, program: Program) -> Program:
        """Change the whole, whose bounds have been enforced and which is yet to be simplified."""
        return program

    def launching(self, passed: Passed, blocks: int, slots: int) -> AbstractContextManager[Sequence[Any]]:
        """It is held during a launch, and gives a number for each of the inputs."""
        return nullcontext(())
