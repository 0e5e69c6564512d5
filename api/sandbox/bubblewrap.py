"""Runs code that is not trusted under bubblewrap, where it sees a workspace, the system's programs and little else."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from ceosim.engine.errors import Refused

WORKSPACE = "/workspace"

_SYSTEM = (
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/etc/alternatives",
    "/etc/ld.so.cache",
)
_SYSTEM_PATH = "/usr/bin:/usr/local/bin:/bin"
_ALIASES = "/opt/aliases"  # holds `python`, which many systems lack
_NOBODY = "65534"


class Limits(NamedTuple):
    """What a sandboxed command may use."""

    seconds: float = 1200  # on the clock, for one `run`
    memory_bytes: int = 4 * 2**30  # of each process
    file_bytes: int = 2**30  # of each file, and of /tmp as a whole
    processes: int = 256  # Linux does not hold root to this one
    output_bytes: int = 30_000  # of stdout and of stderr; the middle is dropped


DEFAULT_LIMITS = Limits()


class Finished(NamedTuple):
    """How a command ended, and what it printed."""

    code: int
    stdout: str
    stderr: str
    timed_out: bool


class Sandbox:
    """A place to run commands that are not trusted.

    Only the workspace outlasts a command. The caller must not follow links that it finds there.

    `shared` maps environment variables to files, folders or Unix sockets. Each is visible inside, read-only, at the
    path that its variable gives.
    """

    def __init__(
        self, workspace: Path, shared: Mapping[str, Path] | None = None, limits: Limits = DEFAULT_LIMITS
    ) -> None:
        self.workspace = workspace.resolve()
        self.limits = limits
        self._shared = {variable: path.resolve() for variable, path in (shared or {}).items()}
        self._running: set[subprocess.Popen[bytes]] = set()

    def start(self, command: Sequence[str], **streams: Any) -> subprocess.Popen[bytes]:
        """Start a command, and return at once.

        For a process to talk to: `streams` go to `Popen`. It has no time limit, and dies with the calling thread.
        """
        arguments, environment = self._wrap(command)
        return subprocess.Popen(arguments, env=environment, cwd=self.workspace, start_new_session=True, **streams)

    def run(self, command: Sequence[str], stdin: bytes = b"") -> Finished:
        """Run a command to its end or its time limit. Whatever it started ends with it."""
        with tempfile.TemporaryFile() as given:
            given.write(stdin)
            given.seek(0)
            process = self.start(command, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self._running.add(process)
        with process, ThreadPoolExecutor(2) as pool:
            pipes = [pipe for pipe in (process.stdout, process.stderr) if pipe]
            stdout, stderr = (pool.submit(_both_ends, pipe, self.limits.output_bytes) for pipe in pipes)
            try:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(self.limits.seconds)
                timed_out = process.returncode is None
            finally:
                self._running.discard(process)
                _kill(process)
            return Finished(process.wait(), stdout.result(), stderr.result(), timed_out)

    def interrupt(self) -> None:
        """End any `run` that another thread is waiting for."""
        for process in list(self._running):
            _kill(process)

    def _wrap(self, command: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        bubblewrap, limits = _program("bwrap"), self.limits
        inside = {variable: f"/run/{variable.lower()}/{path.name}" for variable, path in self._shared.items()}
        options = [
            ("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--cap-drop", "ALL"),
            ("--uid", _NOBODY, "--gid", _NOBODY, "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"),
            *(("--size", str(limits.file_bytes), "--tmpfs", folder) for folder in ("/tmp", "/dev/shm")),
            *(("--ro-bind-try", folder, folder) for folder in _SYSTEM),
            *(("--tmpfs", str(folder), "--remount-ro", str(folder)) for folder in _engine_folders()),
            *(("--ro-bind", str(path), inside[variable]) for variable, path in self._shared.items()),
            ("--symlink", _program("python3", _SYSTEM_PATH), f"{_ALIASES}/python"),
            ("--bind", str(self.workspace), WORKSPACE, "--chdir", WORKSPACE),
            ("--remount-ro", "/dev", "--remount-ro", "/"),
            ("--", "prlimit", "--core=0", f"--as={limits.memory_bytes}", f"--fsize={limits.file_bytes}"),
            (f"--nproc={limits.processes}", "--", *command),
        ]
        # bubblewrap's own environment can be read from inside, so it too is given nothing of the user's.
        environment = _environment(f"{_ALIASES}:{_SYSTEM_PATH}", WORKSPACE) | inside
        return [bubblewrap, *(word for option in options for word in option)], environment


class NoSandbox(Sandbox):
    """The same commands with the user's own rights, files and network. Only the time and output limits hold."""

    def _wrap(self, command: Sequence[str]) -> tuple[list[str], dict[str, str]]:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        shared = {variable: str(target) for variable, target in self._shared.items()}
        return list(command), _environment(path, str(self.workspace)) | shared


def require_sandbox() -> None:
    """Refuse unless a sandbox really starts here."""
    with tempfile.TemporaryDirectory() as workspace:
        trial = Sandbox(Path(workspace), limits=Limits(seconds=60)).run(["python", "-S", "-c", ""])
    if trial.code:
        cause = " ".join(trial.stderr.split()).rstrip(".") or f"exit code {trial.code}"
        raise Refused(f"the sandbox does not start: {cause}. It needs bubblewrap 0.8 or later, and user namespaces.")


def _program(name: str, path: str | None = None) -> str:
    if found := shutil.which(name, path=path):
        return found
    package = "bubblewrap" if name == "bwrap" else name
    raise Refused(f"the sandbox needs {package}, on Linux. On Debian or Ubuntu, run: sudo apt install {package}.")


def _environment(path: str, home: str) -> dict[str, str]:
    # OpenBLAS reserves memory for each core, which on a large machine would use up the limit.
    return {"PATH": path, "HOME": home, "LANG": "C.UTF-8", "PYTHONUNBUFFERED": "1", "OPENBLAS_NUM_THREADS": "1"}


def _engine_folders() -> Iterator[Path]:
    """Copies of ceosim that lie among the system's files."""
    installed = {Path(__file__).resolve().parents[1]}
    for libraries in ("/lib", "/usr/lib", "/usr/lib64", "/usr/local/lib"):
        installed.update(Path(libraries).glob("python3*/*-packages/ceosim"))
    return (folder for folder in sorted(installed) if any(map(folder.is_relative_to, _SYSTEM)))


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def _both_ends(pipe: IO[bytes], limit: int) -> str:
    head, tail, size = pipe.read(limit // 2), b"", 0
    while chunk := pipe.read(2**16):
        size += len(chunk)
        tail = (tail + chunk)[len(head) - limit :]
    gap = f"\n[{size - len(tail):,} bytes left out]\n".encode() if size > len(tail) else b""
    return (head + gap + tail).decode(errors="replace")
