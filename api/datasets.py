"""Many games as one dataset."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal

from ceosim.api.arguments import Location
from ceosim.api.conversion import as_result
from ceosim.api.episodes.chat_form import HarnessChat
from ceosim.api.results import Export
from ceosim.api.simulation import Simulation, run_of
from ceosim.engine.errors import Refused, unknown_name
from ceosim.engine.progress import OnProgress
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.engine.store.whole_files import check_output, whole_folder
from ceosim.replays.evaluation.results.from_csv import read_results
from ceosim.replays.evaluation.results.gathering import runs_in
from ceosim.replays.reading.export import require_no_files
from ceosim.replays.training.datasets import FILES, Played, write_datasets

_Game = tuple[Simulation | Path, str | None]  # with its agent's name, if a sweep played it

_NOT_KEPT = 'kept no runs. Play it again with keep="runs", or --keep runs.'


def export_dataset(
    games: Simulation | Location | Iterable[Any],
    path: Location,
    *parts: str,
    harness: Literal["tools", "brief"] = "tools",
    on_progress: OnProgress | None = None,
) -> Export:
    """Write the trajectories of many games into a folder, as `ceosim export` does for a sweep or a folder of runs.

    `games` are simulations, runs, folders of runs, or the rows or results file of a sweep that kept its runs. `parts`
    are `chat` and `trajectories`, by default both. `harness` gives the prompts and tools. Progress is counted in games.
    """
    form, folder = HarnessChat(harness), Path(path)
    if unknown := [part for part in parts if str(part).lower() not in FILES]:
        raise unknown_name("part of a dataset", unknown[0], FILES)
    names = {part: FILES[part] for part in map(str.lower, parts or FILES)}
    check_output(folder, folder=True)
    require_no_files(files := [folder / name for name in names.values()])
    if not (found := list(_games(games))):
        raise Refused("there is no game to export.")
    with whole_folder(folder) as draft:
        write_datasets(_opened(found, on_progress), {part: draft / name for part, name in names.items()}, form)
    return as_result(Export, {"files": list(map(str, files))})


def _games(source: Any) -> Iterator[_Game]:
    if isinstance(source, Simulation):
        yield source, None
    elif isinstance(source, str | os.PathLike):
        yield from _games_at(Path(source))
    elif isinstance(source, Mapping):  # a sweep's row
        if "run" not in source:
            raise Refused(f"this sweep {_NOT_KEPT}")
        if isinstance(source["run"], str):  # a game whose process was lost has none
            yield Path(source["run"]), source.get("agent")
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        for each in source.to_dict("records") if hasattr(source, "to_dict") else source:
            yield from _games(each)
    else:
        raise Refused(f"games are simulations, saved runs or a sweep's rows, not {source!r:.60}.")


def _games_at(place: Path) -> list[_Game]:
    if place.is_dir():
        return [(run, None) for run in runs_in(place)]
    if not place.exists():
        raise Refused(f"there is no run, folder or results file at {place}.")
    kept = [(result.series.with_suffix(""), result.agent) for result in read_results(place) if result.series]
    if games := [(run, agent) for run, agent in kept if (run / LOG_FILE).is_file()]:
        return list(games)
    raise Refused(f"the sweep in {place} {_NOT_KEPT}")


def _opened(games: list[_Game], on_progress: OnProgress | None) -> Iterator[Played]:
    """Each game in turn, open only for as long as it is being read."""
    for number, (game, agent) in enumerate(games, start=1):
        with ExitStack() as opened:
            run = run_of(game, opened)
            yield Played(run.history, str(run.folder or f"game {number}"), agent)
        if on_progress:
            on_progress(number, len(games))
