"""Results from whatever the user names: rows, files, runs, and folders of runs."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ceosim.engine.errors import Refused
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.engine.store.whole_files import is_draft
from ceosim.replays.evaluation.results.from_csv import read_results, results_of_rows
from ceosim.replays.evaluation.results.result import Result


def gather(sources: Iterable[Any]) -> list[Result]:
    """The results in rows, frames, paths and lists of them. A path that is named twice counts once.

    `NAME=PATH` credits all that is there to one agent.
    """
    given = list(_flattened(sources))
    if not given:
        raise Refused("name a sweep's results file, a run, or a folder of runs.")
    rows = [each for each in given if isinstance(each, Mapping)]
    return [*results_of_rows(rows), *_results_in_paths(each for each in given if isinstance(each, str))]


def _flattened(sources: Iterable[Any]) -> Iterator[str | Mapping[str, Any]]:
    for source in sources:
        if isinstance(source, str | os.PathLike | Mapping):
            yield source if isinstance(source, Mapping) else os.fspath(source)
        elif hasattr(source, "to_dict"):  # a pandas frame
            yield from source.to_dict("records")
        elif isinstance(source, Iterable):
            yield from _flattened(source)
        else:
            raise Refused(f"results are rows, files or saved runs, not {source!r:.60}.")


def _results_in_paths(sources: Iterable[str]) -> list[Result]:
    found: dict[Path, list[Result]] = {}
    for source in sources:
        name, equals, rest = source.partition("=")
        name, path = (name.strip(), Path(rest)) if equals and rest and not Path(source).exists() else ("", Path(source))
        for place in runs_in(path) if path.is_dir() else [path]:
            if name or place.resolve() not in found:
                found[place.resolve()] = _credited(_results_at(place), name, place)
    return [result for results in found.values() for result in results]


def _results_at(place: Path) -> list[Result]:
    if place.is_dir():
        from ceosim.replays.evaluation.results.from_run import (
            result_of_run,  # loads the engine, which files can do without
        )

        return [result_of_run(place)]
    if results := read_results(place):
        return results
    raise Refused(f"{place} has a header but no results.")


def _credited(results: list[Result], name: str, place: Path) -> list[Result]:
    if name and len({result.agent.casefold() for result in results}) > 1:
        raise Refused(f"{place} holds several agents, which cannot all be called {name!r}.")
    return [replace(result, agent=name) for result in results] if name else results


def runs_in(folder: Path) -> list[Path]:
    """The run that a folder is, or those at any depth below it."""

    def walk() -> Iterator[Path]:
        for place, inner, files in os.walk(folder):
            inner[:] = [] if LOG_FILE in files else sorted(name for name in inner if not is_draft(Path(name)))
            if LOG_FILE in files:
                yield Path(place)

    if runs := list(walk()):
        return runs
    raise Refused(f"there is no run in {folder}. For a sweep, name its results file.")
