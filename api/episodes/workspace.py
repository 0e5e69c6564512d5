"""A model's shell and workspace. What they need of the system is imported only once one is asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ceosim.api.sandbox.bubblewrap import Sandbox
from ceosim.api.server.game import ServedGame


def require_sandbox_if(needed: bool) -> None:
    """Refuse to go on if the sandbox is needed and does not work here."""
    if needed:
        from ceosim.api.sandbox.player_shell import require_shell

        require_shell(needed)


@contextmanager
def open_shell(game: ServedGame, folder: Path, sandboxed: bool, files: dict[str, str]) -> Iterator[Sandbox]:
    """A shell in the workspace of the run in `folder`. A new workspace gets `files`, and the manuals of this game."""
    from ceosim.api.kit.manuals import manuals
    from ceosim.api.sandbox.player_shell import WORKSPACE_FOLDER, furnish, player_shell

    with game.locked() as run:
        docs = {f"docs/{name}": text for name, text in manuals(run.world.scenario).items()}
    furnish(folder / WORKSPACE_FOLDER, docs | files)
    with player_shell(game, folder / WORKSPACE_FOLDER, sandboxed) as shell:
        yield shell
