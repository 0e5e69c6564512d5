"""Many games at once: sweeps, leaderboards and tuning.

Each function imports what it needs when it is called: a leaderboard does without the engine and a sweep without SciPy,
and each takes about a second to load.
"""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET
from ceosim.engine.errors import Refused, unknown_name
from ceosim.engine.progress import OnProgress
from ceosim.replays.evaluation.results.kept import Keep
from ceosim.replays.evaluation.results.rows import SweepRows
from ceosim.replays.output.destinations import check_different_files
from ceosim.replays.output.pages import check_page_path, write_page

if TYPE_CHECKING:
    from ceosim.replays.evaluation.leaderboard.board import Measure
    from ceosim.replays.evaluation.leaderboard.ranking import Ranking
    from ceosim.replays.evaluation.sweeps.entrant import Agents
    from ceosim.replays.evaluation.sweeps.scenarios import Changes, Scenarios
    from ceosim.replays.evaluation.sweeps.sweep import Seeds
    from ceosim.replays.evaluation.tuning.tune import Tuning
    from ceosim.replays.input.data_files import ScenarioSource

__all__ = ["SweepWarning", "leaderboard", "sweep", "tune"]

File = str | os.PathLike[str]


class SweepWarning(UserWarning):
    """Something about a sweep's games that should be known before its rows are trusted."""


def sweep(
    agents: "Agents" = "baseline",
    seeds: "Seeds" = 10,
    days: int | Iterable[int] | None = None,
    *,
    scenarios: "Scenarios | None" = None,
    rules: str | Iterable[str] = DEFAULT_RULE_SET,
    cash: float | None = None,
    changes: "Changes | None" = None,
    parameters: Mapping[str, Any] | Sequence[str] | None = None,
    figures: Mapping[str, Any] | Sequence[str] | None = None,
    ablations: bool = False,
    every: int = WEEK_DAYS,
    out: File | None = None,
    keep: Keep | None = None,
    html: File | None = None,
    time_limit: float = 1800,
    retry_failed: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
    on_progress: OnProgress | None = None,
) -> SweepRows:
    """Play every agent in every scenario on every seed, and return a row for each game.

    `agents` are functions, classes, built-in agents' names or files: one, a list, or a mapping that names them. Each
    game gets a fresh copy. `seeds` is a count, or the seeds themselves. `scenarios` are presets or files, or a mapping
    from names to those or to changes. `changes` go on top of each. `parameters` and `figures` are grids, as in
    `{"price": [10, 20]}`, over the agents' parameters and the scenario's figures.

    `out` is a CSV file that gains a row as each game ends; games that it holds are not played again. `keep` saves each
    game's daily `"series"`, or whole `"runs"`. `on_progress(done, total)` may raise `Cancelled`, which then carries
    the finished games as its `rows`.
    """
    from ceosim.replays.evaluation.sweeps.planning import plan_sweep
    from ceosim.replays.evaluation.sweeps.playing import play_sweep

    planned = plan_sweep(
        agents,
        seeds=seeds,
        days=days,
        scenarios=scenarios,
        rules=rules,
        cash=cash,
        changes=changes or (),
        parameters=parameters,
        figures=figures,
        ablations=ablations,
        every=every,
    )
    results_file, page = _path(out), _path(html)
    if page:
        check_different_files(out=results_file, html=page)
        check_page_path(page, "ablations" if ablations else "leaderboard")
    rows = play_sweep(
        planned,
        results_file,
        keep=keep,
        retry_failed=retry_failed,
        limit_seconds=time_limit,
        workers=workers,
        cluster=cluster,
        on_progress=on_progress or _ignore,
    )
    if page:
        from ceosim.replays.evaluation.sweeps.page import sweep_page

        write_page(page, sweep_page(rows, planned.ablations, results_file.name if results_file else ""))
    for warning in (*rows.warnings, *_failure_warnings(rows)):
        warnings.warn(warning, SweepWarning, stacklevel=2)
    return rows


def leaderboard(*results: Any, rank_by: "Measure" = "iqm") -> "Ranking":
    """Rank agents by final cash, on one board for each scenario, as `ceosim leaderboard --json` gives it.

    `results` are a sweep's rows or a frame of them, results files, saved runs or their folders, or lists of these.
    `rank_by` is `iqm` (the interquartile mean), `median`, `mean` or `best`.
    """
    from ceosim.replays.evaluation.leaderboard.board import MEASURES
    from ceosim.replays.evaluation.leaderboard.ranking import Ranking
    from ceosim.replays.evaluation.results.gathering import gather

    if rank_by not in MEASURES:
        raise unknown_name("measure", rank_by, MEASURES)
    return Ranking(gather(map(_saved_games_as_folders, results)), rank_by)


def tune(
    agent: str | Callable[..., Any] = "strong",
    parameters: Mapping[str, Any] | Sequence[str] | None = None,
    *,
    trials: int = 50,
    minutes: float | None = None,
    seeds: "Seeds" = 5,
    held_out: "Seeds" = range(101, 111),
    market_scale: float = 1,
    search_seed: int = 0,
    days: int | None = None,
    cash: float | None = None,
    rules: str = DEFAULT_RULE_SET,
    scenario: "ScenarioSource" = None,
    changes: "Changes | None" = None,
    every: int = WEEK_DAYS,
    out: File | None = None,
    on_progress: OnProgress | None = None,
) -> "Tuning":
    """Search an agent's parameters on training seeds and test the best on held-out ones, as `ceosim tune --json` does.

    The agent is `strong`, `file.py:name`, or a function or class, whose parameters are its arguments with defaults.
    In `parameters` a tuple is a range and a list holds choices, as in `{"price": (10, 50), "tier": [1, 2]}`. By default
    the agent's own `search_space` is searched. `on_progress(done, total)` counts trials, and may raise `Cancelled`.
    """
    from ceosim.domain.validation import whole_number
    from ceosim.replays.evaluation.jobs.packing import Packed
    from ceosim.replays.evaluation.sweeps.scenarios import figures_in
    from ceosim.replays.evaluation.sweeps.sweep import seeds_of
    from ceosim.replays.evaluation.tuning import tune as tuning
    from ceosim.replays.evaluation.tuning.scaling import scale_market
    from ceosim.replays.evaluation.tuning.search import Trainee
    from ceosim.replays.evaluation.tuning.space import search_space
    from ceosim.replays.input.data_files import load_scenario

    game = load_scenario(rules.lower(), scenario, figures_in(changes or ()), days=days, cash=cash)
    trainee = Trainee(
        Packed.of(agent) if callable(agent) else os.fspath(agent),
        scale_market(game, market_scale),
        whole_number("every", every, 1),
        market_scale,
    )
    return tuning.tune(
        trainee,
        search_space(trainee.recipe(), parameters or ()),
        training=seeds_of(seeds),
        testing=seeds_of(held_out),
        trials=trials,
        minutes=minutes,
        search_seed=search_seed,
        out=_path(out),
        on_progress=on_progress or _ignore,
    )


def _failure_warnings(rows: SweepRows) -> list[str]:
    failures = rows.failures()
    return [
        f"{len(failures):,} of {len(rows):,} games failed, and score 0. The first: {first}" for first in failures[:1]
    ]


def _saved_games_as_folders(source: Any) -> Any:
    if isinstance(source, list | tuple):
        return list(map(_saved_games_as_folders, source))
    if not hasattr(type(source), "digest"):  # told from a `Simulation` in this way, the engine need not be loaded
        return source
    if source.path is None:
        raise Refused("a game in memory has no name to be ranked by. Create it with a path.")
    return source.path


def _path(file: File | None) -> Path | None:
    return None if file is None else Path(file)


def _ignore(done: int, total: int) -> None:
    """Stands in for a progress callback."""
