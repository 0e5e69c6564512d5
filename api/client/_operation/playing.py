"""The commands that play the game."""

import json
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from .. import _client
from .._running import python_environment, time_limit_seconds
from .._transport import Data, NovaMindAPIError, exchange, has_later_wording, server_is_named
from .managing import show
from .sessions import Home, Session

_PREVIEW_CHARACTERS = 200


def next_week(home: Home, options: Namespace) -> None:
    """Play seven days, and show the dashboard."""
    forecast = options.predictions, options.rationale
    _step(home, options, "next_week", lambda: _client.next_week(*forecast, _request_id(options)))


def next_day(home: Home, options: Namespace) -> None:
    """Play one day, and show the dashboard."""
    forecast = options.predictions, options.rationale
    _step(home, options, "next_day", lambda: _client.next_day(*forecast, _request_id(options), options.days))


def resume(home: Home, options: Namespace) -> None:
    """Finish a step that was cut short, if there is one, and show the dashboard."""
    _step(home, options, "resume", _client.resume)


def request_status(home: Home, options: Namespace) -> None:
    """Show what became of the request with this id."""
    _connect(home, options)
    show(_client.request_status(options.request_id))


def call(home: Home, options: Namespace) -> int:
    """Use one tool, and show its answer as JSON."""
    try:
        arguments = json.loads(options.args)
    except ValueError as error:
        raise NovaMindAPIError(f"--args is not valid JSON: {error}.") from None
    _connect(home, options)
    try:
        show({"success": True, "data": _client.call(options.tool, arguments, _request_id(options))})
    except NovaMindAPIError as error:
        if error.outcome != "unknown":
            show({"success": False, "error": str(error), "data": None})
        raise
    return 0


def query(home: Home, options: Namespace) -> None:
    """Run one SELECT on the company's tables."""
    session, result = _connect(home, options), {}
    try:
        result = _client.query(options.sql)
    finally:
        if session:
            sql = options.sql[:_PREVIEW_CHARACTERS]
            session.remember("query", sql=sql, row_count=result.get("row_count", 0), success=bool(result))
    show({name: result[name] for name in ("columns", "rows", "row_count")}, indented=bool(result["rows"]))


def python(home: Home, options: Namespace) -> int:
    """Run a Python script that can import novamind_api."""
    script = Path(options.script).absolute()
    if not script.exists():
        raise NovaMindAPIError(f"there is no script {options.script}.")
    if script.is_file() and script.parent != Path("/dev"):
        with script.open(errors="replace") as file:
            return _run(
                home, options, [str(script), *options.arguments], options.script, file.read(_PREVIEW_CHARACTERS)
            )
    code = script.read_text(errors="replace")  # a pipe, such as /dev/stdin, can be read only once
    return _run(home, options, ["-c", code, *options.arguments], options.script, code)


def python_c(home: Home, options: Namespace) -> int:
    """Run Python code that can import novamind_api."""
    return _run(home, options, ["-c", options.code], "inline", options.code)


def register_daily_script(home: Home, options: Namespace) -> None:
    """Keep a copy of a script, under its file's name."""
    script = Path(options.path)
    content = script.read_text(encoding="utf-8-sig", errors="replace")
    _connect(home, options)
    _client._post("/daily-scripts", {"name": script.name, "content": content})
    show({"success": True, "registered": script.name, "path": str(script.absolute())})


def list_daily_scripts(home: Home, options: Namespace) -> None:
    """List the kept scripts."""
    _connect(home, options)
    show(_client._get("/daily-scripts")["data"])


def remove_daily_script(home: Home, options: Namespace) -> None:
    """Drop a kept script."""
    _connect(home, options)
    show({"success": True} | _client._delete("/daily-scripts", {"name": options.script_name})["data"])


def _connect(home: Home, options: Namespace) -> Session | None:
    """There is no session when someone else has named the server."""
    if server_is_named():
        return None
    session = home.session(options.session)
    home.connect(session)
    return session


def _request_id(options: Namespace) -> str | None:
    """The id that was given. Under the later rule sets one is otherwise made up and shown, for a retry to use."""
    given: str | None = options.request_id
    # A server of the first release has no such route, and its answer names no rules.
    if given is not None or not has_later_wording(exchange("GET", "/rules").body.get("rules", "original")):
        return given
    made_up = _client._new_request_id()
    print(json.dumps({"request_id": made_up}), file=sys.stderr, flush=True)
    return made_up


def _step(home: Home, options: Namespace, kind: str, send: Callable[[], Data]) -> None:
    session, result = _connect(home, options), send()
    if session:
        session.remember(kind, day=result["day"])
    print(result["dashboard"])


def _run(home: Home, options: Namespace, arguments: list[str], source: str, code: str) -> int:
    seconds, session = time_limit_seconds(), _connect(home, options)
    environment = python_environment([home.base / "docs", *([session.workspace] if session else []), home.base])
    environment.setdefault("PYTHONIOENCODING", "utf-8")
    exit_code = None
    with tempfile.TemporaryFile() as errors:  # held back, since they are to follow all that the script prints
        try:
            command = [sys.executable, "-u", *arguments]
            exit_code = subprocess.run(
                command, cwd=home.base, env=environment, stderr=errors, timeout=seconds
            ).returncode
        except subprocess.TimeoutExpired:
            raise NovaMindAPIError(f"the script was stopped at the time limit of {seconds:g} s.") from None
        finally:
            errors.seek(0)
            shutil.copyfileobj(errors, sys.stderr.buffer)
            if session:
                preview = code[:_PREVIEW_CHARACTERS]
                session.remember("python_exec", source=source, code_preview=preview, exit_code=exit_code)
    return exit_code if exit_code >= 0 else 128 - exit_code
