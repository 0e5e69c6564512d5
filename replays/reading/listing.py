"""Where runs stand, read from the two ends of each log, and which run each branch came from."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Literal, NamedTuple, TypedDict

from ceosim.domain.day.closing import DayClosed
from ceosim.domain.day.interventions import Branched
from ceosim.domain.notes.episode import EpisodeStarted
from ceosim.domain.notes.journal import CommandHandled
from ceosim.engine.errors import Refused
from ceosim.engine.store.disk_log import LOG_FILE, DiskLog, GlancedDiskLog
from ceosim.engine.store.log import Kind
from ceosim.replays.run.history import History

_DEEPEST = 4  # folders below the one that is listed


class RunInfo(TypedDict):
    """Where a run stands. While a scored game is in play it is `sealed`, and its seed is None."""

    day: int
    days: int
    cash: float
    outcome: Literal["horizon", "bankrupt"] | None
    rules: str
    seed: int | None
    scored: bool
    sealed: bool
    player: str | None
    fork_day: int | None


class ListedRun(TypedDict):
    """One run of a folder. `name` and `parent` are paths inside it. A run that cannot be read has `damage` instead of
    `info`, and a branch has no `parent` if that is not in the folder."""

    name: str
    parent: str | None
    info: RunInfo | None
    damage: str | None


class _Fork(NamedTuple):
    position: int
    day: int
    event: Branched


def run_info(history: History) -> RunInfo:
    """Where a run stands, without rebuilding its world."""
    return _described(history)[0]


def list_runs(folder: Path) -> list[ListedRun]:
    """The runs in a folder and the folders below it, by name. Links are not followed, so nothing outside is read."""
    if not folder.is_dir():
        raise Refused(f"there is no folder {folder}.")
    runs: dict[str, ListedRun] = {}
    forks: dict[str, _Fork] = {}
    for name, has_links in _run_folders(folder):
        run = runs[name] = ListedRun(name=name, parent=None, info=None, damage=None)
        try:
            if has_links:
                raise Refused(f"{name} holds a symbolic link, which is not followed.")
            run["info"], fork = _glance(folder / name)
            if fork:
                forks[name] = fork
        except (Refused, OSError) as error:
            run["damage"] = str(error)
    _find_parents(folder, runs, forks)
    return list(runs.values())


def _run_folders(folder: Path | str, above: tuple[str, ...] = ()) -> Iterator[tuple[str, bool]]:
    """Each run's name, and whether any of its files is a link."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return
    if above and any(entry.name == LOG_FILE for entry in entries):
        yield "/".join(above), any(entry.is_symlink() for entry in entries)
    elif len(above) < _DEEPEST:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                yield from _run_folders(entry.path, (*above, entry.name))


def _glance(folder: Path) -> tuple[RunInfo, _Fork | None]:
    with suppress(Refused), closing(GlancedDiskLog(folder)) as glanced:
        return _described(History(glanced))
    with closing(DiskLog(folder, writable=False)) as log:
        return _described(History(log))


def _described(history: History) -> tuple[RunInfo, _Fork | None]:
    log, start = history.log, history.start
    night = log.last_position([Kind.OPENING, Kind.DAY], log.head.position) or 0
    closed: DayClosed = history.events_at(night, DayClosed)[0]
    calls = (history.events_at(position, CommandHandled) for position in range(log.head.position, night, -1))
    cash_cents = next((events[0].cash_cents for events in calls if events), closed.cash_cents)
    is_plain = log.last_position([Kind.CHANGE, Kind.NOTE], log.head.position) is None  # which spares two searches
    fork = None if is_plain else _last_fork(history)
    model = None if is_plain else _model(history, fork.position if fork else 0)
    scored = start.scored and (is_plain or history.scored)
    sealed = scored and not closed.outcome
    info = RunInfo(
        day=log.head.day,
        days=start.days,
        cash=cash_cents / 100,
        outcome=closed.outcome,
        rules=start.rules,
        seed=None if sealed else int(start.seed),
        scored=scored,
        sealed=sealed,
        player=model or log.player() or (None if fork else start.player),
        fork_day=fork.day if fork else None,
    )
    return info, fork


def _last_fork(history: History) -> _Fork | None:
    position = history.log.head.position + 1
    while position := history.log.last_position([Kind.CHANGE], position - 1) or 0:
        for event in history.events_at(position, Branched):
            return _Fork(position, history.log.entry(position).day, event)
    return None


def _model(history: History, after: int) -> str | None:
    """The first model to sit down after a position."""
    for entry in history.log.entries_of([Kind.NOTE], after + 1):
        for event in history.events_at(entry.position, EpisodeStarted):
            return str(event.model)
    return None


def _find_parents(folder: Path, runs: dict[str, ListedRun], forks: dict[str, _Fork]) -> None:
    """A branch stores its parent's path as it was then. That is only compared with the names here, and never opened."""
    namesakes = _Namesakes(name for name, run in runs.items() if run["info"])
    with closing(_Pasts(folder)) as pasts:
        for name, fork in sorted(forks.items(), key=lambda named: named[1].event.parent or ""):
            for other in namesakes.likeliest_first(fork.event.parent or "", name):
                if not _descends_from(other, name, runs) and pasts.holds(other, fork):
                    runs[name]["parent"] = other
                    break


class _Namesakes:
    """The names of a folder's runs, filed by how they end, so that no branch is compared with them all."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_ending: dict[tuple[str, ...], dict[str, None]] = {}  # each is a set that keeps its order
        for name in names:
            parts = tuple(name.split("/"))
            for start in range(len(parts)):
                self._by_ending.setdefault(parts[start:], {})[name] = None

    def likeliest_first(self, path: str, branch: str) -> Iterator[str]:
        """The runs whose names end as a path does: those that share most of it, and of those, one beside the branch."""
        parts, seen = PureWindowsPath(path).parts[-_DEEPEST:], set[str]()  # which splits at either kind of slash
        for start in range(len(parts)):
            alike = self._by_ending.get(parts[start:], ())
            beside = branch[: branch.rfind("/") + 1] + parts[-1]
            for name in chain([beside] if beside in alike else [], alike):
                if name not in seen:
                    seen.add(name)
                    yield name


def _descends_from(name: str | None, ancestor: str, runs: dict[str, ListedRun]) -> bool:
    while name is not None and name != ancestor:
        name = runs[name]["parent"]
    return name is not None


class _Pasts:
    """The logs of a folder's runs. The last one stays open, since a parent tends to have many branches."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._name = ""
        self._log: GlancedDiskLog | None = None

    def holds(self, name: str, fork: _Fork) -> bool:
        """Whether a run has the very past that a branch was made from."""
        with suppress(Refused, OSError):
            if self._log is None or self._name != name:
                self.close()
                self._name, self._log = name, GlancedDiskLog(self._folder / name)
            return self._log.entry(fork.position - 1).chain.hex() == fork.event.parent_chain
        return False

    def close(self) -> None:
        if self._log:
            self._log.close()
        self._log = None
