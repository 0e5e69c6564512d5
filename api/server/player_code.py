"""`python_exec` and `run_script`, for a player who holds the run itself and so has no client to run them."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ceosim.api.client._running import run_code
from ceosim.api.client._transport import has_unix_sockets
from ceosim.api.server.listening import serve
from ceosim.domain.command import Data
from ceosim.replays.run.run import Run


def run_player_code(run: Run, tool: str, arguments: Mapping[str, Any]) -> Data:
    """Run a player's code. The code runs in a process of its own, and the run is served to it for that long."""
    code = run.call(tool, arguments)["code"]
    with (
        TemporaryDirectory() as folder,
        serve(run, socket_path=Path(folder, "game") if has_unix_sockets() else None) as game,
    ):
        return run_code(code, variables=game.environment)
