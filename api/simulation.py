"""The front door. A method imports what it alone needs, since every command that looks at a run loads this."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, cast, overload

from ceosim.api import results
from ceosim.api.arguments import Location, optional_path, texts
from ceosim.api.conversion import as_result, as_table
from ceosim.api.long_work import play_with_progress
from ceosim.api.results import Table
from ceosim.api.what_ifs import Days, WhatIfs
from ceosim.domain.command import Data
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.notes.scripts import CODE_RUNNERS
from ceosim.domain.validation import plain_data, whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.progress import OnProgress
from ceosim.engine.sql.guard import MAX_ROWS, MAX_SECONDS
from ceosim.engine.store.log import Kind
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.reading.happenings import day_range, happenings
from ceosim.replays.reading.listing import run_info
from ceosim.replays.reading.scoring import score
from ceosim.replays.reading.series import Series
from ceosim.replays.reading.truth import truth
from ceosim.replays.reading.why import departures, lost_leads, why
from ceosim.replays.run.database import open_past_tables, open_tables
from ceosim.replays.run.play import Agent
from ceosim.replays.run.run import Run

if TYPE_CHECKING:
    from sqlmodel import Session

    from ceosim.replays.training.situations import Situation


class Simulation(WhatIfs):
    """One game: all that a player has, and with it time, branches and the digest. Use it from one thread at a time."""

    def __init__(self, run: Run) -> None:
        """Use `create` or `open`."""
        super().__init__(run)
        self._closed = False

    @classmethod
    def create(
        cls,
        path: Location | None = None,
        *,
        seed: int = 42,
        days: int | None = None,
        cash: float | None = None,
        rules: str = "standard",
        scenario: ScenarioSource = None,
        changes: Mapping[str, Any] | None = None,
        log_queries: bool = False,
    ) -> Self:
        """Start a game in a new folder, or in memory if there is no path.

        `scenario` is a preset's name, a TOML file or a mapping, and `changes` such as `{"competitor.enabled": False}`
        go on top of it. Unless something says otherwise, a game has 500 days and $1,000,000. With `log_queries`, each
        query of the present tables is noted in the log, for datasets.
        """
        figures = load_scenario(rules, scenario, changes, days=days, cash=cash)
        run = Run.create(figures, seed, optional_path(path))
        run.logs_queries = bool(log_queries)
        return cls(run)

    @classmethod
    def open(cls, path: Location, *, read_only: bool = False, cache: bool = True, log_queries: bool = False) -> Self:
        """Carry on where a saved run stopped. A run has one writer at a time, and any number of readers.

        With `cache=False`, a reader's queries leave no tables in the run's folder. `log_queries` is as for `create`.
        """
        if not (cache or read_only):
            raise Refused("cache=False needs read_only=True.")
        if log_queries and read_only:
            raise Refused("a run that is opened read-only cannot log queries.")
        run = Run.open(Path(path), writable=not read_only)
        run.shares_tables, run.logs_queries = cache, bool(log_queries)
        return cls(run)

    def refresh(self) -> bool:
        """Bring a reader up to date with the run's writer. Returns whether anything was added."""
        return self._run.refresh()

    @classmethod
    def start(cls, situation: "Situation") -> Self:
        """The game of a situation, in memory and under the `hardened` rules, as an environment would begin it."""
        from ceosim.replays.training.situations import Situation
        from ceosim.replays.training.starts import start_run

        if not isinstance(situation, Situation):
            raise Refused(f"start takes a Situation, not {situation!r:.60}.")
        return cls(start_run(situation))

    def save(self, path: Location) -> None:
        """Write the game as it stands into a new folder, as a run. What is played afterwards is not added to it."""
        self._run.save(Path(path))

    def __copy__(self) -> Self:
        """The same game in memory, free to play on by itself. So are a deep copy, and a pickle once it is loaded."""
        return type(self)(self._run.copy())

    def __reduce__(self) -> tuple[type[Self], tuple[Run]]:
        return type(self), (self._run,)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the run. Everything has been saved already."""
        self._closed = True
        self._run.close()

    def __repr__(self) -> str:
        from ceosim.api.notebook import one_line, place

        return f"<{type(self).__name__} {f'{place(self.path)}: closed' if self._closed else one_line(self._run)}>"

    def _repr_html_(self) -> str | None:
        """What a notebook shows. For a closed game it falls back on `repr`."""
        from ceosim.api.notebook import card

        return None if self._closed else card(self._run)

    @property
    def path(self) -> Path | None:
        """The run's folder, or None if it is in memory."""
        return self._run.folder

    @property
    def digest(self) -> str:
        """A hash of the world as it is now."""
        return self._run.world.digest()

    def info(self) -> results.RunInfo:
        """Where the game stands, and whose it is. It is quick, since the world is not rebuilt."""
        return run_info(self._run.history)

    def dashboard_on(self, day: int) -> Data:
        """The dashboard as the player met a day. It comes from the log alone, and so is quick for any company.

        It lacks `threads_awaiting_you`, and has each plan's quality to seven digits, without its base and bonuses.
        """
        from ceosim.replays.reading.past_dashboard import dashboard_on

        return dashboard_on(self._run.history, day)

    def call(self, tool: str, /, **arguments: Any) -> Data:
        """Use a tool by name. Returns its data, or raises `Refused`."""
        if tool in CODE_RUNNERS:
            from ceosim.api.server.player_code import run_player_code

            return run_player_code(self._run, tool, arguments)
        return super().call(tool, **arguments)

    def step(self, days: int = 1) -> Data:
        """Play some days, or fewer if the game ends. Returns the dashboard."""
        self._run.step(days)
        return self.dashboard

    def resume(self) -> Data:
        """Finish the latest step, if it was cut short. Returns the dashboard."""
        self._run.resume()
        return self.dashboard

    def play(
        self,
        agent: Agent | Location,
        *,
        every: int = WEEK_DAYS,
        until: int | None = None,
        on_progress: OnProgress | None = None,
    ) -> Data:
        """Let an agent play until a day or the game's end. Returns the dashboard.

        The agent is a callable, a built-in agent's name, a plan file, or `file.py:name`. It is called today and then
        on the days that `every` divides, unless it returns the number of days to wait. Progress is counted in days.
        If that cuts a step short, `resume` finishes it.
        """
        from ceosim.replays.agents.loading import agent_name, load_agent

        player = agent if callable(agent) else load_agent(os.fspath(agent), self._run.world.seed)
        self._run.name_player(agent_name(agent))
        play_with_progress(self._run, player, every, until, on_progress)
        return self.dashboard

    def branch(
        self,
        day: int | None = None,
        path: Location | None = None,
        *,
        luck: int | None = None,
        changes: Mapping[str, Any] | None = None,
        shocks: Mapping[int, float] | None = None,
    ) -> Self:
        """A game of its own, from the world as the player met it on a day, or with no day from right now.

        It has the same luck as this one, unless a `luck` number re-keys everything that is not yet drawn. `changes`
        alters scenario figures from then on, and `shocks` maps days to the sizes of extra competitor launches.
        """
        from ceosim.replays.whatif.change import Change
        from ceosim.replays.whatif.saving import check_run_folder, save_branch

        folder, change = optional_path(path), Change(figures=plain_data(changes or {}), shocks=dict(shocks or {}))
        if change == Change():
            if folder:
                check_run_folder(folder)
            return type(self)(self._run.branch(day, folder, luck))
        if folder:
            save_branch(self._run, day, folder, luck, change)
            return self.open(folder, log_queries=self._run.logs_queries)
        child = self._run.branch(day, luck=luck)
        child.record(Kind.CHANGE, change.world_events(child.world))
        return type(self)(child)

    def query(
        self,
        sql: str,
        *,
        day: int | None = None,
        limit: int | None = MAX_ROWS,
        time_limit_seconds: float = MAX_SECONDS,
    ) -> results.QueryResult:
        """Run one SELECT on the 19 tables, as they are now or as the player met them on a day.

        The answer has at most `limit` rows, or with None all of them. A player always has the usual limit.
        """
        limit = None if limit is None else whole_number("limit", limit, 1)
        if day is None:
            answer = self._run.query(sql, time_limit_seconds, limit)
        elif limit == MAX_ROWS:
            answer = self._run.query_on(day, sql, time_limit_seconds)
        else:
            self._run.database  # noqa: B018 (a closed run refuses here)
            with closing(open_past_tables(self._run.log)) as past:
                past.move_to(self._run.history.position_on(day))
                answer = past.query(sql, time_limit_seconds, limit)
        return results.QueryResult(answer, rows=Table(answer["rows"], list(dict.fromkeys(answer["columns"]))))

    def session(self, *, day: int | None = None) -> "Session":
        """A read-only SQLModel session for the classes in `ceosim.api.tables`, with no limit on rows.

        It follows the game as it is played, or with a `day` shows the tables as the player met them then.
        """
        from ceosim.engine.sql.session import ReadOnlySession

        self._run.database  # noqa: B018 (a closed run refuses here)
        if day is None:
            return ReadOnlySession(lambda: self._run.database)
        past = open_tables(self._run.history.as_of(day).log, None)
        return ReadOnlySession(lambda: self._run.database and past, past.close)

    def events(
        self, day: Days = None, *, kind: str | Iterable[str] | None = None, customer: int | None = None
    ) -> Table[results.EventRow]:
        """The log's events on a day or a range of days, of one kind or several, or one customer's story."""
        history = self._run.history
        return as_table(results.EventRow, happenings(history, day_range(history, day), texts(kind or None), customer))

    @overload
    def series(self, *, by_group: Literal[False] = False) -> Table[results.CompanyRow]: ...
    @overload
    def series(self, *, by_group: Literal[True]) -> Table[results.GroupRow]: ...
    @overload
    def series(self, *, by_group: bool) -> Table[Any]: ...
    def series(self, *, by_group: bool = False) -> Table[Any]:
        """The company's figures, with a row for each day, or for each day and known group."""
        series = Series(self._run.history)
        return Table(series.group_rows() if by_group else series.company_rows())

    def truth(self, day: Days = None, *, group: str | None = None) -> Table[results.TruthRow]:
        """What is hidden from the player, with a row for each day and group, undiscovered ones included."""
        return as_table(results.TruthRow, truth(self._run.history, day_range(self._run.history, day), group))

    def departures(self) -> Table[results.Loss]:
        """The subscribers who left, as rows of `day`, `group`, `cause` and `count`."""
        return as_table(results.Loss, departures(self._run.history))

    def lost_leads(self) -> Table[results.Loss]:
        """The leads that never subscribed, as rows of `day`, `group`, `cause` and `count`."""
        return as_table(results.Loss, lost_leads(self._run.history))

    def why(self, *, on_progress: OnProgress | None = None) -> results.Why:
        """The game's turning points, causes of loss, margins and studies, as `ceosim why --json` gives them.

        Progress is counted in days.
        """
        return as_result(results.Why, why(self._run.history, on_progress=on_progress))

    def export(
        self, path: Location, *parts: str, day: int | None = None, harness: Literal["tools", "brief"] = "tools"
    ) -> results.Export:
        """Write files into a folder, as `ceosim export` does: of the whole run, or as the player met it on a day.

        The parts `chat` and `trajectories` are datasets, with the prompts, tools and answers of `harness`.
        """
        from ceosim.api.episodes.chat_form import HarnessChat
        from ceosim.replays.reading.export import Datasets, export
        from ceosim.replays.training.datasets import FILES, Played, write_datasets

        history = self._run.history if day is None else self._run.history.as_of(day)
        played, form = Played(history, str(self.path or "game 1")), HarnessChat(harness)
        datasets = Datasets(FILES, lambda files: write_datasets([played], files, form))
        return as_result(results.Export, export(history, Path(path), parts, datasets))

    def report(
        self,
        path: Location,
        *others: "Simulation | Location",
        what_ifs: Sequence[results.WhatIf | Data | Location] = (),
    ) -> None:
        """Write an HTML page about this game, side by side with any others, which may be given by their folders.

        Each of `what_ifs` is a result of `what_if`, or a file that holds one as JSON.
        """
        from ceosim.replays.report import write_report

        with ExitStack() as opened:
            runs = [self._run, *(run_of(other, opened) for other in others)]
            write_report(Path(path), runs, cast(Sequence[Data | Location], what_ifs))

    def score(self) -> results.Score:
        """How the run has gone so far and how its player behaved, as `ceosim score --json` gives it."""
        return as_result(results.Score, score(self._run.history))

    def diff(self, other: "Simulation | Location", day: int | None = None) -> results.Diff:
        """Where two games part, and the other's cash less this one's, as `ceosim diff --json` gives it."""
        from ceosim.replays.whatif.diff import compare

        with ExitStack() as opened:
            return as_result(results.Diff, compare(self._run, run_of(other, opened), day))


def run_of(game: Simulation | Location, opened: ExitStack) -> Run:
    """The run behind a game. One that is given by its folder is opened read-only, until `opened` closes."""
    if isinstance(game, Simulation):
        return game._run
    if not isinstance(game, str | os.PathLike):
        raise Refused(f"a game is given as a Simulation or as a run's folder, not as {game!r:.60}.")
    return opened.enter_context(Run.open(Path(game), writable=False))
