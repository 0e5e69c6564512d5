"""`ceosim app` in a process of its own, for tests and for the benchmark."""

import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

COMMAND = [sys.executable, "-P", "-c", "from ceosim.api.cli import main; raise SystemExit(main())", "app"]


class RunningApp(NamedTuple):
    folder: Path
    port: int
    token: str
    process: subprocess.Popen
    stderr: IO[bytes]

    @property
    def origin(self):
        return f"http://127.0.0.1:{self.port}"

    def address(self, path="/"):
        """The address of a page, with the token."""
        return f"{self.origin}{path}{'&' if '?' in path else '?'}token={self.token}"

    def errors(self):
        """What the app has written to stderr since this was last called."""
        return re.sub("Compiling the rules.*\n", "", self.stderr.read().decode())

    def stop(self):
        """Press Ctrl-C, and return the exit code."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)


@contextmanager
def running_app(folder, cwd=None, command=COMMAND):
    with tempfile.NamedTemporaryFile("ab") as errors, Path(errors.name).open("rb") as stderr:
        command = [*command, str(folder), "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True, cwd=cwd) as process:
            try:
                printed = re.search(r"http://127.0.0.1:(\d+)/\?token=(\S+)", process.stdout.readline())
                assert printed, stderr.read().decode()
                app = RunningApp(Path(folder), int(printed[1]), printed[2], process, stderr)
                yield app
                app.stop()
            finally:
                process.kill()
