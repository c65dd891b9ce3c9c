"""The kinds of finding, and what each does at each check level."""

from __future__ import annotations

import enum


class Severity(enum.Enum):
    """The value says what happens at each level: raise, warn, or nothing where a level is absent."""

    FATAL = (("on", True), ("warn", True), ("off", True))
    """The kernel cannot go on."""
    UNSAFE = (("on", True), ("warn", False), ("off", True))
    """The kernel can go on only if its accesses are clipped, as they are at `warn`."""
    ERROR = (("on", True), ("warn", False))
    WARNING = (("on", False), ("warn", False))

    def is_fatal(self, level: str) -> bool | None:
        return dict(self.value).get(level)


def plain_level(chosen: str) -> str:
    """The level that severities go by. What `full` adds to `on` are passes of their own."""
    return "on" if chosen == "full" else chosen


FIXES = {
    "buffer-capacity": "Use fewer or smaller buffers, or reserve more room for them.",
    "division-by-zero": "Test the divisor first.",
    "gm-out-of-bounds": "Check the offset and the length, or pass a larger array.",
    "local-out-of-bounds": "Check the offset, the count and the strides, or give the tensor a larger buffer.",
    "misaligned-address": "Pad rows and tiles so that each starts on that boundary.",
    "param-overflow": "Split the work over several calls, or use a form with wider fields.",
    "repeat-overflow": "Split the repeats over several calls, or use the form that takes a count.",
}
"""What to do about a kind, where that is the same whichever instruction finds it."""

KINDS = {
    "atomic-state-leak": Severity.ERROR,
    "buffer-capacity": Severity.ERROR,
    "buffer-uninitialised": Severity.FATAL,
    "cache-line-conflict": Severity.ERROR,
    "copy-length-truncated": Severity.WARNING,
    "cross-core-flag-overflow": Severity.ERROR,
    "cross-core-race": Severity.ERROR,
    "dead-write": Severity.WARNING,
    "deadlock": Severity.FATAL,
    "division-by-zero": Severity.ERROR,
    "double-free": Severity.ERROR,
    "event-exhausted": Severity.FATAL,
    "flag-double-set": Severity.ERROR,
    "flag-id-misuse": Severity.ERROR,
    "flag-unconsumed": Severity.ERROR,
    "gm-out-of-bounds": Severity.UNSAFE,
    "local-out-of-bounds": Severity.UNSAFE,
    "mask-state-leak": Severity.ERROR,
    "misaligned-address": Severity.ERROR,
    "missing-mem-bar": Severity.ERROR,
    "missing-pipe-barrier": Severity.ERROR,
    "offset-overflow": Severity.ERROR,
    "operand-overlap": Severity.ERROR,
    "output-unwritten": Severity.WARNING,
    "param-overflow": Severity.ERROR,
    "param-range": Severity.ERROR,
    "partly-checked": Severity.WARNING,
    "print-overflow": Severity.WARNING,
    "queue-empty": Severity.FATAL,
    "queue-exhausted": Severity.FATAL,
    "queue-overflow": Severity.ERROR,
    "queue-state": Severity.ERROR,
    "race-raw": Severity.ERROR,
    "race-war": Severity.ERROR,
    "race-waw": Severity.ERROR,
    "repeat-overflow": Severity.ERROR,
    "stale-scalar-cache": Severity.ERROR,
    "tail-overrun": Severity.UNSAFE,
    "tensor-leak": Severity.WARNING,
    "unaligned-state": Severity.ERROR,
    "uninit-read": Severity.ERROR,
    "use-after-free": Severity.ERROR,
    "wrong-position": Severity.FATAL,
    "assertion": Severity.FATAL,
}
