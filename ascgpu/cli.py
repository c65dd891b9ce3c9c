"""The `ascgpu` command."""

from __future__ import annotations

import argparse
import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType
from typing import TextIO

from . import __version__, chips, config
from .alias import install_alias
from .errors import BackendError, ConfigError, Error

_NOT_THE_PROGRAM = (__package__, "runpy", "pkgutil", "contextlib")


def _info(_: argparse.Namespace) -> int:
    from .backends import cache
    from .runtime.selection import NAMES, attempt, backend_named

    asked = config.requested()
    outcomes = {name: attempt(name) for name in NAMES}
    chosen = None if isinstance(outcomes.get(asked.backend), str) else backend_named(asked.backend)
    print(f"backend  {chosen.name if chosen else 'none'} (asked for: {asked.backend})")
    for name, outcome in outcomes.items():
        if isinstance(outcome, str):
            verdict = f"unavailable: {outcome}"
        else:
            passed_over = (
                "available, but slower" if asked.backend == "auto" else "available, but not asked for"
            )
            verdict = f"{'chosen' if outcome is chosen else passed_over}: {outcome.driver.description}"
        print(f"  {name:7}{verdict}")
    chip = chips.BY_NAME[asked.chip]
    cores = f"{chip.cube_cores} cube cores, {chip.vector_cores} vector cores"
    print(f"chip     {chip}: {cores}, {chip.memories['UB'] // chips.KIB} KiB of UB")
    print(f"check    {asked.check}")
    print(f"cache    {cache.directory() or 'none: no private, writable directory; set ASCGPU_CACHE_DIR'}")
    return 0 if chosen else 1


def _demo(_: argparse.Namespace) -> int:
    from .demo.report import run_demo

    return run_demo()


def _require_program(options: argparse.Namespace) -> None:
    if not options.module and not Path(options.program).exists():
        raise ConfigError(f"there is no file {options.program!r}")


def _run(options: argparse.Namespace) -> int:
    _require_program(options)
    install_alias()
    sys.argv = [options.program, *options.arguments]
    if options.module:
        sys.path.insert(0, str(Path.cwd()))
        runpy.run_module(options.program, run_name="__main__", alter_sys=True)
    else:
        sys.path.insert(0, str(Path(options.program).resolve().parent))
        runpy.run_path(options.program, run_name="__main__")
    return 0


def _print_if_possible(text: str, output: TextIO) -> None:
    """Neither a narrow encoding nor a reader that has left, such as `head`, may change the exit status."""
    if output.closed:
        return
    encoding = output.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), file=output, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), output.fileno())  # or Python's last flush fails too


def _profile(options: argparse.Namespace) -> int:
    from .profiling import profile, writable_page

    _require_program(options)
    name = options.program if options.module else Path(options.program).resolve().stem
    page, output, status = writable_page(options.page or f"{name}.profile.html"), sys.stdout, 0
    with profile() as launches:
        try:
            _run(options)
        except SystemExit as exit_:
            if exit_.code:
                raise
        finally:  # what ran is reported, and the program's own failure goes on
            try:
                launches.save(page)
                ending = f"The page is {page}"
            except ConfigError as error:
                ending, status = f"No page was written: {error}", 2
            _print_if_possible(f"\n{launches}\n\n{ending}", output)
    return status


def _programs_part(error: Exception) -> TracebackType | None:
    """Its traceback less the command's frames, and less the package's where the message says it all."""
    entry, theirs = error.__traceback__, []
    while entry:
        if entry.tb_frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_PROGRAM:
            theirs.append(entry)
        entry = entry.tb_next
    if not theirs:
        return None if isinstance(error, SyntaxError | ImportError) else error.__traceback__
    if isinstance(error, Error):
        theirs[-1].tb_next = None
    return theirs[0]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="ascgpu", description="Run Huawei Ascend programs with no Ascend card."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("info", help="show the backend and the chip in use, and why").set_defaults(act=_info)
    commands.add_parser("demo", help="run, verify and time an operator and some kernels").set_defaults(
        act=_demo
    )
    run = commands.add_parser("run", help="run a Python program in which `import asc` means ascgpu.asc")
    profile = commands.add_parser("profile", help="as `run`, and count what each kernel launch does")
    profile.add_argument("-o", dest="page", metavar="PAGE.html", help="by default, PROGRAM.profile.html here")
    for each, act in ((run, _run), (profile, _profile)):
        each.add_argument(
            "-m", dest="module", action="store_true", help="PROGRAM is a module, as in `python -m`"
        )
        each.add_argument("program", metavar="PROGRAM")
        each.add_argument("arguments", nargs=argparse.REMAINDER, metavar="ARGS")
        each.set_defaults(act=act)
    options = parser.parse_args(argv)
    try:
        return int(options.act(options))
    except (ConfigError, BackendError) as error:
        print(f"ascgpu: {error}", file=sys.stderr)
        return 2
    except Exception as error:
        if "program" not in options:
            raise
        shown = _programs_part(error)
        sys.excepthook(type(error), error.with_traceback(shown), shown)
        return 1
