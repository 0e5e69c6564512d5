"""A Python that lacks what Windows lacks. No test here runs on Windows itself."""

import subprocess
import sys

PROGRAM = """
import asyncio, contextlib, functools, importlib, io, os, socket, subprocess, sys
import filelock, psutil  # they choose their ways by the platform's name, which stays
for name in ("fcntl", "resource", "pwd", "grp", "termios"):
    sys.modules[name] = None
socket.socketpair = functools.partial(socket.socketpair, socket.AF_UNIX)  # Windows has its own, for asyncio
del socket.AF_UNIX, os.killpg, os.fork

for name in ("contest", "drop_in", "episode", "mcp"):
    importlib.import_module(f"ceosim.api.cli.{name}")
from ceosim.api import Refused, Simulation
from ceosim.api.cli import main
from ceosim.api.sandbox.player_shell import player_shell, require_shell
from novamind_api._operation import main as operation

def refusal(command, *words):
    with contextlib.redirect_stderr(io.StringIO()) as shown:
        assert command(words) == 1, words
    return shown.getvalue()

assert main(["kit", "kit"]) == main(["contest", "create", "cup", "--days", "7"]) == 0
with Simulation.create() as sim:  # this serves the game to the code, on a port
    assert sim.call("python_exec", code="print(nm.vars.current_day)")["stdout"] == "0\\n"
assert "Linux" in refusal(operation, "new-session")
assert "Linux" in refusal(main, "serve", "run", "--socket", "game")
require_shell(sandboxed=False)  # as the commands do whose model runs no code
try:
    player_shell(None, None, sandboxed=False).__enter__()
    sys.exit("a shell was opened")
except Refused as error:
    assert "Linux" in str(error)
"""


def test_what_needs_no_sandbox_works_and_the_rest_says_what_it_needs(tmp_path):
    finished = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, input="", capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
