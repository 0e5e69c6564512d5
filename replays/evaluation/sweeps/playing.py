"""Playing whatever a results file still lacks of a sweep, and keeping what was asked for."""

import atexit
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, cast, get_args

from ceosim.domain.day.opening import RULES_VERSION
from ceosim.engine.errors import Refused, unknown_name
from ceosim.engine.progress import Cancelled, OnProgress
from ceosim.engine.store.whole_files import check_output, is_draft
from ceosim.replays.evaluation.jobs import Failure, Job, Pool, open_pool
from ceosim.replays.evaluation.jobs.pool import checked_limit
from ceosim.replays.evaluation.results.growing_file import ResultsFile, Row, open_results
from ceosim.replays.evaluation.results.identical import identical_scenarios
from ceosim.replays.evaluation.results.kept import Keep, games_folder, series_file, write_series
from ceosim.replays.evaluation.results.rows import SweepRow, SweepRows
from ceosim.replays.evaluation.sweeps.game import Played, SweepGame, warm_up, why_unloadable
from ceosim.replays.evaluation.sweeps.sweep import Sweep, key_of


def play_sweep(
    sweep: Sweep,
    out: Path | None,
    *,
    keep: Keep | None,
    retry_failed: bool,
    limit_seconds: float,
    workers: int | None,
    cluster: str | None,
    on_progress: OnProgress,
) -> SweepRows:
    """The rows of all the sweep's games. A cancellation or an interruption carries the finished ones, as `rows`."""
    checked_limit(limit_seconds)
    if keep not in (None, *get_args(Keep)):
        raise unknown_name("thing to keep", keep, get_args(Keep))
    if keep == "runs" and cluster is not None:
        raise Refused("a cluster's workers would keep whole runs on their own disks. Keep series, or play here.")
    with ExitStack() as opened:
        out = out or _spare_folder(opened, lasting=keep is not None) / "sweep.csv"
        check_output(out)
        if keep:
            check_output(games_folder(out), folder=True)
        recorder = _Recorder(sweep, opened.enter_context(open_results(out)), keep)
        opened.callback(_remove_drafts, games_folder(out))  # once the workers have ended
        pool = opened.enter_context(open_pool(workers, cluster))
        games = recorder.lacking(retry_failed=retry_failed)
        try:
            on_progress(0, len(games))
            for game, played in _play(games, pool, limit_seconds):
                recorder.record(game, played)
                on_progress(recorder.played, len(games))
        except (Cancelled, KeyboardInterrupt) as stop:
            vars(stop)["rows"] = recorder.rows()
            raise
        return recorder.rows()


class _Recorder:
    """A sweep's results file, with what is kept beside it."""

    def __init__(self, sweep: Sweep, file: ResultsFile, keep: Keep | None) -> None:
        self._sweep, self._file, self._keep = sweep, file, keep
        self._games = sweep.games()
        self._digests: dict[object, str] = {}  # of the games that are played again, to keep more of them
        self.played = 0

    def lacking(self, *, retry_failed: bool) -> list[SweepGame]:
        """The games that have no row, and those of which less was kept than is wanted now."""
        unplayed = {game.key for game in self._sweep.unplayed(self._file, retry_failed=retry_failed)}
        if not self._keep:
            return [game for key, game in self._games.items() if key in unplayed]
        self._digests = {
            key: row["digest"]
            for key, row in self._own_rows().items()
            if row["digest"] and not all(self._kept(self._games[key]).values())
        }
        return [
            replace(game, with_series=True, folder=self._folder(game) if self._keep == "runs" else None)
            for key, game in self._games.items()
            if key in unplayed or key in self._digests
        ]

    def record(self, game: SweepGame, played: Played) -> None:
        if played.series:
            write_series(series_file(self._folder(game)), played.series)
        self.played += 1
        if game.key in self._digests:
            if played.row.get("digest") in (self._digests[game.key], None):
                return
            self._file.remove(lambda result: key_of(result) == game.key)  # the agent has luck of its own
        self._file.widen(self._sweep.grid_columns)
        self._file.add(played.row)

    def rows(self) -> SweepRows:
        own, blank = self._own_rows(), dict.fromkeys(self._sweep.grid_columns)
        games = [self._games[key] for key in self._sweep.keys_by_agent() if key in own]
        rows = ({**own[game.key], **blank, **game.grid_cells, **self._kept(game)} for game in games)
        results = [result for result in self._file.read() if key_of(result) in self._games]
        warnings = [*self._sweep.repeated_scenarios(), *identical_scenarios(results)]
        return SweepRows(cast(Iterator[SweepRow], rows), self.played, warnings)

    def _own_rows(self) -> dict[object, Row]:
        keyed = zip(map(key_of, self._file.read()), self._file.rows(), strict=True)
        return {key: row for key, row in keyed if key in self._games}

    def _folder(self, game: SweepGame) -> Path:
        return game.folder_beside(self._file.path)

    def _kept(self, game: SweepGame) -> dict[str, Any]:
        if not self._keep:
            return {}
        run = self._folder(game)
        places = {"series": series_file(run)} | ({"run": run} if self._keep == "runs" else {})
        return {name: str(place) if place.exists() else None for name, place in places.items()}


def _play(games: Sequence[SweepGame], pool: Pool, limit_seconds: float) -> Iterator[tuple[SweepGame, Played]]:
    """Each game as it ends. An agent that cannot even be loaded is refused before any game."""
    prepare = partial(warm_up, RULES_VERSION)
    users_own = {game.entrant.name: game.entrant for game in games if game.entrant.may_fail_to_load}
    checks = ((name, Job(partial(why_unloadable, own), limit_seconds, prepare)) for name, own in users_own.items())
    for _, why in pool.run(checks):
        if isinstance(why, str):
            raise Refused(why)
    for game, played in pool.run((game, Job(game.play, limit_seconds, prepare)) for game in games):
        yield game, Played(game.row({}, played)) if isinstance(played, Failure) else played


def _spare_folder(opened: ExitStack, *, lasting: bool) -> Path:
    """A temporary folder. One that is `lasting` stays until Python ends, since rows name what is kept in it."""
    if not lasting:
        return Path(opened.enter_context(TemporaryDirectory()))
    folder = mkdtemp(prefix="ceosim-sweep-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _remove_drafts(folder: Path) -> None:
    """A worker that is killed leaves its unfinished run behind."""
    for draft in filter(is_draft, list(folder.glob("*/.*"))):
        shutil.rmtree(draft, ignore_errors=True)
