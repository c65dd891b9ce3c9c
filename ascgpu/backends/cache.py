"""The disk cache of compiled code. It is disposable: whatever goes wrong with it costs only a compile."""

from __future__ import annotations

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from .. import config
from ..drivers import Compiler

_DIGEST_BYTES = sha256().digest_size


def directory() -> Path | None:
    """The cache directory, or None if there is none that this user alone can write to."""
    try:
        path = config.directory("ASCGPU_CACHE_DIR")
        path = path or (config.directory("XDG_CACHE_HOME") or Path.home() / ".cache") / "ascgpu"
        path.mkdir(0o700, parents=True, exist_ok=True)
        status = path.stat()
    except (OSError, RuntimeError):
        return None
    # Whoever can write here can run code as this user.
    private = os.name != "posix" or (status.st_uid == os.getuid() and not status.st_mode & 0o022)
    return path if private else None


def compile_once(compiler: Compiler, source: str) -> bytes:
    key = sha256(f"{compiler.identity}\0{source}".encode(errors="surrogateescape"))
    folder = directory()
    if folder is None:
        return compiler.compile(source)
    path = folder / key.hexdigest()

    def digest(binary: bytes) -> bytes:
        return sha256(key.digest() + binary).digest()

    with suppress(OSError):
        entry = path.read_bytes()
        if entry[:_DIGEST_BYTES] == digest(entry[_DIGEST_BYTES:]):
            return entry[_DIGEST_BYTES:]
    binary = compiler.compile(source)
    with suppress(OSError):
        _write_atomically(path, digest(binary) + binary)
    return binary


def _write_atomically(path: Path, content: bytes) -> None:
    import tempfile

    descriptor, name = tempfile.mkstemp(".part", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
