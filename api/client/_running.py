"""Running the player's code. That happens here, on the player's side, and never in the server."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from ._transport import Data, NovaMindAPIError

_TIME_LIMIT_VARIABLE = "NOVAMIND_TIME_LIMIT"
_TIME_LIMIT_SECONDS = 300.0
_CALCULATION_SECONDS = 30.0
_CALCULATION_CHARACTERS = 500
_OUTPUT_BYTES = 1_000_000
_CALCULATING_VARIABLE = "NOVAMIND_CALCULATING"
_INBOX = "--- Inbox ---"
_FROM_STDIN = (
    "import sys, novamind_api as nm; "
    "exec(compile(sys.stdin.buffer.read(), '<code>', 'exec'), {'__name__': '__main__', 'nm': nm, 'query': nm.query})"
)


def time_limit_seconds() -> float:
    """How long the player's code may run."""
    given = os.environ.get(_TIME_LIMIT_VARIABLE) or _TIME_LIMIT_SECONDS
    try:
        if 0 < float(given) <= 1e6:
            return float(given)
    except ValueError:
        pass
    raise NovaMindAPIError(f"{_TIME_LIMIT_VARIABLE} must be a number of seconds, not {given!r}.", outcome="rejected")


def python_environment(folders: Sequence[Path] = (), changes: Mapping[str, str] | None = None) -> dict[str, str]:
    """This process's environment, with these folders and this library importable."""
    environment = {**os.environ, **(changes or {})}
    paths = [*map(str, folders), environment.get("PYTHONPATH", "")]
    library = Path(__file__).parent
    if library.name == "novamind_api" and library.parent.name not in ("site-packages", "dist-packages"):
        paths.append(str(library.parent))
    return environment | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}


def run_code(code: str, seconds: float | None = None, variables: Mapping[str, str] | None = None) -> Data:
    """Run code in a Python of its own, where `nm` and `query` are defined."""
    seconds = seconds or time_limit_seconds()
    environment = python_environment(changes={"PYTHONIOENCODING": "utf-8", **(variables or {})})
    # Files, unlike pipes, hold any amount of output and are not kept open by a process that the code leaves behind.
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        try:
            exit_code: int | None = subprocess.run(
                [sys.executable, "-u", "-c", _FROM_STDIN],
                input=code.encode(),
                stdout=out,
                stderr=err,
                env=environment,
                timeout=seconds,
            ).returncode
        except subprocess.TimeoutExpired:
            exit_code = None
        stopped = f"Stopped at the time limit of {seconds:g} s.\n" if exit_code is None else ""
        return {
            "stdout": _text(out),
            "stderr": _text(err) + stopped,
            "exit_code": exit_code,
            "timed_out": bool(stopped),
        }


def with_calculations(dashboard: str, calculations: Mapping[str, str]) -> str:
    """A dashboard with the output of these calculations added."""
    if os.environ.get(_CALCULATING_VARIABLE):  # a calculation that takes a step would otherwise set itself off again
        return dashboard
    lines = ["--- Weekly Calculations ---"]
    for name, code in calculations.items():
        ran = run_code(code, min(_CALCULATION_SECONDS, time_limit_seconds()), {_CALCULATING_VARIABLE: "1"})
        fault = ran["stderr"].strip().splitlines()[-1:] if ran["exit_code"] != 0 else []
        lines += [f"[{name}]", "\n".join([*fault, ran["stdout"]]).rstrip()[:_CALCULATION_CHARACTERS]]
    before, inbox, after = dashboard.rpartition(_INBOX)
    return before + "\n".join(lines) + "\n\n" + inbox + after


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    text = file.read(_OUTPUT_BYTES).decode(errors="replace")
    return text + (f"\n[cut at {_OUTPUT_BYTES:,} bytes]\n" if file.read(1) else "")
