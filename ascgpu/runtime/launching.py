"""From a finished program to a call."""

from __future__ import annotations

from operator import attrgetter

from .. import progress
from ..backends.dump import dump_if_asked
from ..backends.interface import Backend, Launch
from ..check.findings import deliver
from ..ir.statements import Program
from ..ir.verify import verify


class Runnable:
    def __init__(self, program: Program, backend: Backend) -> None:
        verify(program)
        dump_if_asked(program)
        self.program = program
        self._execute = progress.shown(
            f"running {program.name}", backend.prepare(program), attrgetter("slots")
        )

    def run(self, launch: Launch) -> bool:
        """Run the program, raise or warn of what it finds, and give whether that was nothing."""
        if findings := self._execute(launch):
            deliver(self.program, findings)
        return not findings
