"""Letting another program play: a game served over HTTP, and the kit that its player is given."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ceosim.api import kit
from ceosim.api.arguments import Location, optional_path
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET
from ceosim.engine.errors import Refused
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.run.run import Run

_USUAL_SEED = 42


@contextmanager
def serve(
    path: Location,
    *,
    scored: bool = False,
    seed: int | None = None,
    days: int | None = None,
    cash: float | None = None,
    rules: str | None = None,
    scenario: ScenarioSource = None,
    changes: Mapping[str, Any] | None = None,
    port: int = 0,
    socket: Location | None = None,
    log_queries: bool = False,
) -> Iterator[dict[str, str]]:
    """Serve the run in a folder, or a new game there, until the `with` block ends.

    It gives the environment variables by which `novamind_api` finds the server. That listens on a Unix `socket`, or
    else on a `port` of 127.0.0.1, by default a free one. A new `scored` game has a secret seed, unless one is given.
    With `log_queries`, the player's queries are noted in the log.
    """
    from ceosim.api import server  # writing a kit can do without the web server

    options = {"seed": seed, "days": days, "cash": cash, "rules": rules, "scenario": scenario, "changes": changes}
    with (
        open_to_serve(Path(path), scored, log_queries, **options) as run,
        server.serve(run, socket_path=optional_path(socket), port=port) as served,
    ):
        yield dict(served.environment)


def open_to_serve(folder: Path, scored: bool, log_queries: bool = False, **game: Any) -> Run:
    """The run that is in a folder, or else a new one there. `game` holds the options of `serve` that describe it."""
    run = _open_or_create(folder, scored, game)
    run.logs_queries = bool(log_queries)
    return run


def _open_or_create(folder: Path, scored: bool, game: Mapping[str, Any]) -> Run:
    from ceosim.api.server import create_scored_run

    if not (folder / LOG_FILE).exists():
        rules, seed = game["rules"] or DEFAULT_RULE_SET, game["seed"]
        figures = load_scenario(rules, game["scenario"], game["changes"], days=game["days"], cash=game["cash"])
        if scored:
            return create_scored_run(figures, folder, seed)
        return Run.create(figures, _USUAL_SEED if seed is None else seed, folder)
    if any(option is not None for option in game.values()):
        raise Refused(f"{folder} holds a game already. Leave out the options that describe a new one.")
    run = Run.open(folder)
    if scored and not run.history.scored:
        run.close()
        raise Refused(f"{folder} holds an unscored game, which cannot become a scored one.")
    return run


def write_kit(path: Location, *, rules: str = DEFAULT_RULE_SET, replace: bool = False) -> list[Path]:
    """Write `novamind-operation` and the player's manuals for a rule set into a folder, and return the files.

    A file that is there with other content is refused, unless `replace` is set.
    """
    return kit.write_kit(Path(path), load_scenario(rules), replace=replace)
