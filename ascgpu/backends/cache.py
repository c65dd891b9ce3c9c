"""The disk cache of compiled code. It is disposable: whatever goes wrong with it costs only a compile."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from .. import config
from ..drivers import Compiler

MAX_BYTES = 1 << 28
SWEEP_EVERY = 32
"""About one new entry in so many has the directory measured."""
_SUFFIX = ".ascgpu-binary"
_DIGEST_BYTES = sha256().digest_size
_T = TypeVar("_T")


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


def compile_once(compiler: Compiler, source: str, load: Callable[[bytes], _T]) -> _T:
    """Only what has been loaded is kept, so that a broken compiler leaves nothing behind."""
    key = sha256(f"{compiler.identity}\0{source}".encode(errors="surrogateescape"))
    folder = directory()
    if folder is None:
        return load(compiler.compile(source))
    path, entry = folder / f"{key.hexdigest()}{_SUFFIX}", b""

    def digest(binary: bytes) -> bytes:
        return sha256(key.digest() + binary).digest()

    with suppress(OSError):
        entry = path.read_bytes()
        os.utime(path)
    if entry[:_DIGEST_BYTES] == digest(entry[_DIGEST_BYTES:]):
        return load(entry[_DIGEST_BYTES:])
    loaded = load(binary := compiler.compile(source))
    with suppress(OSError):
        _write_atomically(path, digest(binary) + binary)
        if key.digest()[0] % SWEEP_EVERY == 0:
            _evict(folder)
    return loaded


def _evict(folder: Path) -> None:
    """The least recently used go first. Other files are left alone."""
    entries = [(each.stat(), each) for each in folder.glob(f"*{_SUFFIX}*")]
    kept = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        kept += status.st_size
        if kept > MAX_BYTES:
            path.unlink(missing_ok=True)


def _write_atomically(path: Path, content: bytes) -> None:
    import tempfile

    descriptor, name = tempfile.mkstemp(f"{_SUFFIX}.part", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
