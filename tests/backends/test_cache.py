import os
import subprocess
import sys
from pathlib import Path

import pytest

from ascgpu.backends import cache
from ascgpu.drivers import HOST, Compiler, cc


class Counting(Compiler):
    def __init__(self, identity="one"):
        self.identity, self.calls = identity, 0

    def compile(self, source):
        self.calls += 1
        return f"{self.identity} built {source}".encode()


def build(compiler, source):
    return cache.compile_once(compiler, source, bytes)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCGPU_CACHE_DIR", str(tmp_path / "缓存 cache"))
    return tmp_path / "缓存 cache"


def test_entries_are_private_and_keyed_on_source_and_compiler(folder):
    compilers = Counting(), Counting("two")
    for _ in range(2):
        built = [build(compiler, source) for compiler in compilers for source in "ab"]
        assert built == [b"one built a", b"one built b", b"two built a", b"two built b"]
    assert [each.calls for each in compilers] == [2, 2]
    assert [path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())] == [0] * 5


def test_the_host_compilers_identity_covers_its_options_and_the_cpu(monkeypatch):
    monkeypatch.setenv("CC", sys.executable)
    identities = {HOST.compiler().identity}
    monkeypatch.setenv("CC", f"{sys.executable} -g")
    identities.add(HOST.compiler().identity)
    monkeypatch.setattr(cc, "_cpu", lambda: ["another"])
    assert len(identities | {HOST.compiler().identity}) == 3


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: b"", lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_rebuilt(folder, damage):
    compiler = Counting()
    build(compiler, "a")
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [build(compiler, "a") for _ in range(2)] == [b"one built a"] * 2
    assert compiler.calls == 2


def test_the_least_recently_used_entries_are_evicted(folder, monkeypatch):
    compiler = Counting()
    for source in "abc":
        build(compiler, source)
    (folder / ("0" * 64)).write_bytes(bytes(1000))
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    monkeypatch.setattr(cache, "MAX_BYTES", 2 * len(bytes(32) + b"one built a"))
    monkeypatch.setattr(cache, "SWEEP_EVERY", 1)
    for source in "bdbd":
        build(compiler, source)
    assert (compiler.calls, len(list(folder.iterdir())), (folder / ("0" * 64)).exists()) == (4, 3, True)


def test_a_directory_that_others_can_write_is_not_used(folder):
    compiler = Counting()
    build(compiler, "a")
    folder.chmod(0o777)
    assert build(compiler, "a") == b"one built a"
    assert compiler.calls == 2


def test_a_home_that_cannot_be_written_costs_only_a_compile(tmp_path, monkeypatch):
    (tmp_path / "file").touch()  # which stops even root
    monkeypatch.setenv("HOME", str(tmp_path / "file"))
    for name in ("ASCGPU_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert cache.directory() is None
    assert build(Counting(), "a") == b"one built a"


def test_a_failed_write_leaves_nothing_behind(folder, monkeypatch):
    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "replace", full_disk)
    assert build(Counting(), "a") == b"one built a"
    assert list(folder.iterdir()) == []


def test_processes_can_fill_one_cache_at_once(folder):
    example = Path(__file__).parents[2] / "examples" / "hello_cann.py"
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    processes = [
        subprocess.Popen([sys.executable, example], env=environment, stdout=subprocess.DEVNULL)
        for _ in range(4)
    ]
    assert [process.wait() for process in processes] == [0] * 4
    assert not list(folder.glob("*.part"))
