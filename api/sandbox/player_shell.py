"""Where a player's own code runs: a sandbox with the kit in its workspace and a socket to the game."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ceosim.api.client._transport import SOCKET_VARIABLE, has_unix_sockets
from ceosim.api.kit import write_kit
from ceosim.api.sandbox.bubblewrap import NoSandbox, Sandbox, require_sandbox
from ceosim.api.server.game import ServedGame
from ceosim.api.server.listening import listen
from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import whole_folder

WORKSPACE_FOLDER = "workspace"  # within the run's folder


def require_shell(sandboxed: bool) -> None:
    """Refuse if a sandbox is wanted and none starts here."""
    if sandboxed:
        try:
            require_sandbox()
        except Refused as refusal:
            raise Refused(f"{refusal} --no-sandbox would run the model's code with your rights, unscored.") from None


def furnish(workspace: Path, files: dict[str, str]) -> None:
    """Make a workspace with the kit and these files.

    One that exists is left alone: a link that the player put there could lead a write anywhere.
    """
    if workspace.exists():
        return
    with whole_folder(workspace) as draft:
        write_kit(draft)
        for name, text in files.items():
            (draft / name).write_bytes(text.encode())


@contextmanager
def player_shell(game: ServedGame, workspace: Path, sandboxed: bool) -> Iterator[Sandbox]:
    if not has_unix_sockets():
        raise Refused("running the model's own code needs Linux, or macOS with --no-sandbox. The game's tools do not.")
    # A socket's path may have only about a hundred characters, so it cannot lie in the run's folder.
    """A shell in the workspace, to which the game is served until the block ends."""
    with tempfile.TemporaryDirectory() as folder, listen(game, socket := Path(folder, "game")):
        shell = (Sandbox if sandboxed else NoSandbox)(workspace, {SOCKET_VARIABLE: socket})
        try:
            yield shell
        finally:
            shell.interrupt()
