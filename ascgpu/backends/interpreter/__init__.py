"""The reference backend. It runs all cores at once, as one NumPy call for each operation.

`machine` follows control flow, `lanes` evaluates statements, and `storage` reads and writes memory.
"""

from .machine import Interpreter

__all__ = ["Interpreter"]
