"""Results from whatever the user names: files, runs, and folders of runs."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ceosim.engine.errors import Refused
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.engine.store.whole_files import is_draft
from ceosim.replays.evaluation.results.from_csv import read_results
from ceosim.replays.evaluation.results.result import Result


def gather(sources: Sequence[str]) -> list[Result]:
    """`NAME=PATH` credits all that is there to one agent. What is named twice counts once."""
    if not sources:
        raise Refused("name a sweep's results file, a run, or a folder of runs.")
    found: dict[Path, list[Result]] = {}
    for source in sources:
        name, equals, rest = source.partition("=")
        name, path = (name.strip(), Path(rest)) if equals and rest and not Path(source).exists() else ("", Path(source))
        for place in _runs_in(path) if path.is_dir() else [path]:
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


def _runs_in(folder: Path) -> list[Path]:
    def walk() -> Iterator[Path]:
        for place, inner, files in os.walk(folder):
            inner[:] = [] if LOG_FILE in files else sorted(name for name in inner if not is_draft(Path(name)))
            if LOG_FILE in files:
                yield Path(place)

    if runs := list(walk()):
        return runs
    raise Refused(f"there is no run in {folder}. For a sweep, name its results file.")
