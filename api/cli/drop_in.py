"""Standing in for the original simulator."""

import json as json_text
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api import hosting
from ceosim.api.cli.options import DEFAULT_GAME, GameOptions
from ceosim.api.cli.output import JsonFlag, print_json
from ceosim.api.kit import EXECUTABLE
from ceosim.replays.input.data_files import parse_assignments


def kit(
    folder: Annotated[Path, Parameter(help="Where to write it.")],
    /,
    *,
    rules: Annotated[str, Parameter(help="The rule set of its manuals and its new games.")] = DEFAULT_GAME.rules,
    replace: Annotated[bool, Parameter(help="Overwrite the files of an earlier kit.")] = False,
    json: JsonFlag = False,
) -> None:
    written = hosting.write_kit(folder, rules=rules.lower(), replace=replace)
    if json:
        print_json({"folder": folder, "files": written})
    else:
        print(f"Wrote {folder / EXECUTABLE} and {folder / 'docs'}.")
        print(f"For the original's harness, set NOVAMIND_PUBLIC_DIR={folder.absolute()}")


def serve(
    folder: Annotated[Path, Parameter(help="A run to carry on, or a new folder.")],
    /,
    *,
    scored: Annotated[bool, Parameter(help="Make the new game a scored one, with a secret seed.")] = False,
    seed: Annotated[int | None, Parameter(help="A public seed for the new game; 42 unless it is scored.")] = None,
    game: GameOptions = DEFAULT_GAME,
    port: Annotated[int, Parameter(help="On 127.0.0.1; by default a free one.")] = 0,
    socket: Annotated[Path | None, Parameter(help="Listen on this Unix socket instead.")] = None,
    log_queries: Annotated[bool, Parameter(help="Note the player's queries in the log, for datasets.")] = False,
    json: JsonFlag = False,
) -> None:
    """Prints one line, the variable that clients need, and serves until SIGTERM or Ctrl-C."""
    from ceosim.api import server
    from ceosim.api.server.listening import catching_signals, listen, wait_for_end

    rules = None if game.rules == DEFAULT_GAME.rules else game.rules.lower()
    figures = {"days": game.days, "cash": game.cash, "rules": rules, "scenario": game.scenario}
    changes = parse_assignments(game.assignments) or None
    with (
        hosting.open_to_serve(folder, scored, log_queries, seed=seed, changes=changes, **figures) as run,
        catching_signals() as signals,
        listen(server.ServedGame(run), socket, port, owns_process=True) as served,
    ):
        facts = {"environment": served.environment} | {name: served.status[name] for name in ("day", "scored")}
        plain = " ".join(f"{name}={value}" for name, value in served.environment.items())
        print(json_text.dumps(facts) if json else plain, flush=True)
        wait_for_end(served, signals)
