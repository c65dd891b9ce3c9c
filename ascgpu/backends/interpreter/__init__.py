"""The reference backend. It runs all cores at once, as one NumPy call for each operation.

`machine` follows control flow for `groups` of cores, `script` and `lanes` evaluate, `storage` holds bytes.
Operators need none of that: `sweeps` runs them.
"""

from .machine import Interpreter

__all__ = ["Interpreter"]
