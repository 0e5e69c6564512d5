"""Serving a game to an MCP client."""

from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.options import DEFAULT_GAME, GameOptions, NoSandboxFlag
from ceosim.api.direct_tools import DirectTools
from ceosim.api.episodes.prompts import mcp_instructions
from ceosim.api.episodes.workspace import open_shell, require_sandbox_if
from ceosim.api.server import ServedGame, create_scored_run
from ceosim.engine.errors import Refused
from ceosim.engine.extras import needs_extra
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.replays.run.run import Run

_USUAL_SEED = 42


def mcp(
    folder: Annotated[Path, Parameter(help="The run's folder. A run that is there is carried on as it is.")],
    /,
    *,
    seed: Annotated[int | None, Parameter(help="42 by default, or a secret one if the game is scored.")] = None,
    game: GameOptions = DEFAULT_GAME,
    scored: Annotated[bool, Parameter(help="Vouch that the client cannot read the folder.")] = False,
    code_tools: Annotated[bool, Parameter(help="Also offer the tools that keep and run Python.")] = False,
    no_sandbox: NoSandboxFlag = False,
) -> None:
    if not find_spec("mcp"):
        raise Refused(needs_extra("ceosim mcp", "mcp"))
    from ceosim.api.mcp import serve_stdio

    require_sandbox_if(code_tools and not no_sandbox)
    with ExitStack() as opened:
        run = opened.enter_context(Run.open(folder)) if (folder / LOG_FILE).exists() else None
        if code_tools and no_sandbox and (run.history.scored if run else scored):
            raise Refused("code outside the sandbox could read the seed, so a scored game cannot have --no-sandbox.")
        if run is None and scored:
            run = opened.enter_context(create_scored_run(game.build(), folder, seed))
        elif run is None:
            run = opened.enter_context(Run.create(game.build(), _USUAL_SEED if seed is None else seed, folder))
        instructions, served, shell = mcp_instructions(run.world.scenario), ServedGame(run), None
        opened.callback(served.stop)
        if code_tools:
            shell = opened.enter_context(open_shell(served, folder, not no_sandbox, {}))
        serve_stdio(DirectTools(served, shell), instructions)
