"""The ways to put the game in a model's hands."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from ceosim.api.direct_tools import ToolSpec, object_schema
from ceosim.api.episodes.direct_harness import DirectHarness
from ceosim.api.episodes.memory import MEMORY_FILE, RememberingGame
from ceosim.api.episodes.settings import Settings
from ceosim.api.episodes.workspace import open_shell
from ceosim.api.sandbox.bubblewrap import Sandbox
from ceosim.domain.command import Data
from ceosim.engine.errors import Refused

_SHELL_TOOLS = [
    ToolSpec(
        "bash",
        "Run a command in a new shell in the workspace, for up to 20 minutes. Long output loses its middle.",
        object_schema({"command": "string"}),
    ),
    ToolSpec(
        "read_file",
        "Show a file with numbered lines. `offset` is the first line, counted from 1, and `limit` how many.",
        object_schema({"path": "string"}, {"offset": "integer", "limit": "integer"}),
    ),
    ToolSpec("write_file", "Create or replace a file.", object_schema({"path": "string", "content": "string"})),
    ToolSpec(
        "edit_file",
        "Replace text that occurs exactly once in a file.",
        object_schema({"path": "string", "old_string": "string", "new_string": "string"}),
    ),
    ToolSpec(
        "search_files",
        "Find the lines that match a regular expression, in the files under `path` whose names match `glob`.",
        object_schema({"pattern": "string"}, {"path": "string", "glob": "string"}),
    ),
    ToolSpec("glob_files", "List the paths that match, as in docs/**/*.json.", object_schema({"pattern": "string"})),
]


class Harness(NamedTuple):
    """The tools that a model is given, and the function that calls one by name, which may raise `Refused`."""

    specs: list[ToolSpec]
    call: Callable[[str, Data], str]
    checks_calls: bool = False  # whether that function refuses wrong names and arguments itself


@contextmanager
def open_harness(game: RememberingGame, folder: Path, settings: Settings) -> Iterator[Harness]:
    """The harness that the settings name, for the game that is kept in `folder`."""
    if settings.harness != "shell":
        direct = DirectHarness(game, settings.harness, settings.allowances)
        yield Harness(direct.specs, direct.call, checks_calls=True)
        return
    with open_shell(game, folder, settings.sandboxed, {MEMORY_FILE: game.memory}) as shell:
        game.memory_file = shell.workspace / MEMORY_FILE
        yield Harness(_SHELL_TOOLS, partial(_call_in_shell, shell))


def _call_in_shell(shell: Sandbox, name: str, arguments: Data) -> str:
    if name != "bash":
        program = files(__package__).joinpath("file_tools.py").read_text(encoding="utf-8")
        finished = shell.run(["python", "-I", "-S", "-c", program], json.dumps([name, arguments]).encode())
        if finished.code:
            raise Refused(finished.stderr.strip() or "it was stopped at a limit on time or memory.")
        return finished.stdout or "(nothing to show)"
    # The command goes by stdin, since an argument may have only 128 kB and models write long scripts.
    finished = shell.run(["bash", "-c", 'eval "$(cat)"'], arguments["command"].encode(errors="replace"))
    parts = [finished.stdout.rstrip("\n"), finished.stderr and f"[stderr]\n{finished.stderr.rstrip()}"]
    if finished.timed_out:
        parts.append(f"[stopped at the time limit of {shell.limits.seconds:g} s]")
    elif finished.code:
        parts.append(f"[exit code: {finished.code}]")
    return "\n".join(filter(None, parts)) or "(no output)"
