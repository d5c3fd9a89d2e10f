"""Run one submission's cells, and read its answers, as the grader asks: a line of JSON each way."""

import json
import os
import random
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell

from lecture_utils import checks
from lecture_utils.checks.keys import Probe
from lecture_utils.checks.observe import describe, observe
from lecture_utils.teaching.shell import new_shell, run_cell


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


def start_shell() -> InteractiveShell:
    """A shell in which `check()` does nothing: the grader reads the answers for itself."""
    checks.Checker.__init__ = checks.Checker.__call__ = lambda *args, **kwargs: None  # type: ignore
    return new_shell(Path.home())


def serve(shell: InteractiveShell, requests: IO[bytes], replies: IO[bytes]) -> None:
    """Answer requests until the grader hangs up."""
    _silence()
    process, settings = os.getpid(), json.loads(requests.readline())
    _move_in(settings["folder"], settings["files"])
    reply: dict[str, Any] = {}
    encode = json.JSONEncoder().encode  # Bound now, in case a cell reassigns json's functions.
    while os.getpid() == process:  # A cell that forks returns here twice.
        replies.write(encode(reply).encode() + b"\n")
        replies.flush()
        if not (line := requests.readline()):
            return
        request = json.loads(line)
        try:
            with _time_limit(settings["seconds"]):
                if "probe" in request:
                    reply = observe(Probe(**request["probe"]), shell.user_ns)
                else:
                    reply = _run(shell, settings["answers"], **request)
        except OutOfTime as error:
            reply = {"error": describe(error)}


def _silence() -> None:
    """Throw output away, and give `input()` nothing to wait for."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


def _move_in(folder: str, files: str) -> None:
    shutil.copytree(files, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    os.chdir(folder)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
    # So that work which forgot its seed gets the same grade every time.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002


def _run(shell: InteractiveShell, answers: list[str], source: str, is_ours: bool) -> dict[str, Any]:
    variables = shell.user_ns
    names_before = set(variables)
    before = {name: variables[name] for name in answers if name in variables}
    error = run_cell(shell, source)
    if isinstance(error, SyntaxError):
        error.filename = None  # IPython's name for the cell means nothing to a student.
    if isinstance(error, MemoryError):  # Let go of the hoard, or every later cell fails too.
        error.__traceback__ = None
        for name in set(variables) - names_before - set(answers):
            if not callable(variables[name]) and not isinstance(variables[name], type(sys)):
                del variables[name]
    if is_ours:  # A spare copy of a blank cell must not wipe the answer out.
        variables.update(before)
    rebound = [name for name in before if variables.get(name) is not before[name]]
    return {"error": None if error is None else describe(error), "rebound": rebound}


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupt, and keep the variables. If that fails, or on Windows, the grader kills us."""
    if sys.platform == "win32":
        yield
        return

    def interrupt(*_: object) -> None:
        raise OutOfTime

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


if __name__ == "__main__":
    serve(start_shell(), os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
