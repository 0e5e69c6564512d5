"""Session folders, and the servers that belong to them."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from .._transport import PORT_VARIABLE, Data, NovaMindAPIError, exchange

_STOP_SECONDS = 60


def require_file_locks() -> None:
    """Refuse to keep sessions where a server cannot hold a lock on a file, as on Windows."""
    try:
        import fcntl  # noqa: F401
    except ImportError:
        raise NovaMindAPIError(
            f"sessions need Linux or macOS. Here, start a game with `ceosim serve`, and set {PORT_VARIABLE}."
        ) from None


def _lock(file: IO[str]) -> None:
    """Wait to be the only holder of a file's lock, which lasts until the file is closed."""
    require_file_locks()
    import fcntl

    fcntl.flock(file, fcntl.LOCK_EX)


def _is_locked(file: IO[str]) -> bool:
    require_file_locks()
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


class Session:
    """The folder of one game.

    A server holds a lock on `.server.pid` for as long as it lives, so a stale pid or port is never trusted.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name
        self.workspace = folder / "workspace"
        self.logs = folder / "logs"
        self.pid_file = folder / ".server.pid"
        self.port_file = folder / ".server.port"
        self._facts_file = folder / "session.json"
        self._history_file = folder / "history.jsonl"
        self._announced_port: int | None = None
        self._held_pid_file = ExitStack()

    def facts(self) -> Data:
        """What `session.json` says."""
        try:
            return dict(json.loads(self._facts_file.read_bytes()))
        except (ValueError, TypeError) as error:
            raise NovaMindAPIError(f"{self._facts_file} is damaged: {error}.") from None

    def save_facts(self, facts: Data) -> None:
        """Write `session.json` whole."""
        unfinished = self._facts_file.with_suffix(".unfinished")
        unfinished.write_text(json.dumps(facts, indent=2) + "\n")
        unfinished.replace(self._facts_file)

    def remember(self, kind: str, **details: object) -> None:
        """Add an entry to the session's history."""
        with self._history_file.open("ab", buffering=0) as file:
            file.write(json.dumps({"type": kind, **details, "timestamp": time.time()}).encode() + b"\n")

    def history(self) -> list[Data]:
        """The session's history, oldest first."""
        entries = []
        for line in self._history_file.read_bytes().splitlines() if self._history_file.exists() else ():
            with suppress(ValueError):  # a line cut short by a crash
                entries.append(json.loads(line))
        return entries

    def server(self) -> Data | None:
        """The port and pid of the live server."""
        try:
            with self.pid_file.open() as file:
                if _is_locked(file):
                    return {"port": int(self.port_file.read_text()), "pid": int(file.read())}
        except FileNotFoundError:
            pass
        except ValueError:
            raise NovaMindAPIError(f"session {self.id} has a server, whose pid or port file is damaged.") from None
        return None

    @contextmanager
    def turn_to_start(self) -> Iterator[None]:
        """Wait until nobody else is starting a server for this session, and keep them waiting until the block ends."""
        with (self.folder / ".start.lock").open("w") as turn:
            _lock(turn)
            yield

    @contextmanager
    def announcing(self, port: int) -> Iterator[None]:
        """Make this process known as the session's server, until the block ends."""
        self._announced_port = port
        with self._held_pid_file:
            try:
                self.renew_announcement()
                yield
            finally:
                self._announced_port = None
                self.pid_file.unlink(missing_ok=True)
                self.port_file.unlink(missing_ok=True)

    def renew_announcement(self) -> None:
        """Write the pid and port files, if this process is the server. A player may have replaced or deleted them."""
        if self._announced_port is None:
            return
        self.port_file.write_text(str(self._announced_port))
        unfinished = self.pid_file.with_suffix(".unfinished")
        with self._held_pid_file.pop_all():  # the old lock lasts until the new one is in its place
            file = self._held_pid_file.enter_context(unfinished.open("w"))
            print(os.getpid(), end="", file=file, flush=True)
            _lock(file)
            unfinished.replace(self.pid_file)

    def stop_server(self) -> int | None:
        """Stop the server, and return its pid once it has saved the run. None if there is no server."""
        if not (server := self.server()):
            return None
        with suppress(ProcessLookupError):
            os.kill(server["pid"], signal.SIGTERM)
        self.await_end_of(server)
        return int(server["pid"])

    def await_end_of(self, server: Data, seconds: float = _STOP_SECONDS) -> None:
        """Wait until this server has ended."""
        deadline = time.monotonic() + seconds
        while self.server() == server:
            if time.monotonic() > deadline:
                raise NovaMindAPIError(f"the server, process {server['pid']}, has not ended after {seconds:g} s.")
            time.sleep(0.02)


class Home(NamedTuple):
    """The folder that holds `sessions/`."""

    base: Path
    engine_python: str  # the Python that wrote the kit
    server_mode: bool

    def sessions(self) -> list[Session]:
        """The sessions here, oldest first."""
        found = [Session(file.parent) for file in self.base.glob("sessions/*/session.json")]
        return sorted(found, key=lambda session: session.facts().get("created_at", 0))

    def session(self, wanted: str | None) -> Session:
        """The session with this id, or else the newest."""
        if wanted and (self.base / "sessions" / Path(wanted).name / "session.json").exists():
            return Session(self.base / "sessions" / Path(wanted).name)
        if wanted:
            raise NovaMindAPIError(f"there is no session {wanted!r} in {self.base}. See list-sessions.")
        if not (sessions := self.sessions()):
            raise NovaMindAPIError(f"there is no session in {self.base}. Start one with new-session.")
        return sessions[-1]

    def engine(self, action: str, **details: object) -> list[str]:
        """The command line of a process that has the engine."""
        from importlib.util import find_spec

        require_file_locks()
        if not (has_own := os.access(self.engine_python, os.X_OK)) and not find_spec("ceosim"):
            raise NovaMindAPIError("this needs ceosim, which is not installed in this Python.")
        python = self.engine_python if has_own else sys.executable
        return [python, "-P", "-m", "ceosim.api.server", action, json.dumps(details)]

    def connect(self, session: Session) -> None:
        """Point this process, and those it starts, at the session's server. Start that if need be."""
        with session.turn_to_start():
            if server := session.server():
                os.environ[PORT_VARIABLE] = str(server["port"])
                with suppress(NovaMindAPIError):
                    exchange("GET", "/health")  # also keeps it from ending as idle
                    return
                session.await_end_of(server)
            os.environ[PORT_VARIABLE] = str(self._start(session))

    def _start(self, session: Session) -> int:
        session.logs.mkdir(exist_ok=True)
        command = self.engine("serve", folder=str(session.folder), on_demand=True)
        with (session.logs / "server.log").open("a+", errors="replace") as log:
            logged = log.tell()
            process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log, start_new_session=True
            )
            assert process.stdout
            with process.stdout:
                if line := process.stdout.readline():
                    return int(json.loads(line)["port"])
            process.wait()
            log.seek(logged)
            cause = log.read().strip().rpartition("\n")[2].removeprefix("Error: ")
        raise NovaMindAPIError(f"the server did not start: {cause}")
