"""The front door."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from msgspec import Struct, to_builtins
from msgspec.structs import asdict

from ceosim.domain.command import Data
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.notes.scripts import CODE_RUNNERS
from ceosim.engine.errors import Refused
from ceosim.engine.progress import OnProgress
from ceosim.replays.agents.loading import load_agent
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.reading.happenings import day_range, happenings
from ceosim.replays.reading.scoring import score
from ceosim.replays.reading.series import Series
from ceosim.replays.reading.truth import truth
from ceosim.replays.reading.why import Loss, Why, departures, lost_leads, why
from ceosim.replays.run.database import open_tables
from ceosim.replays.run.play import Agent, play
from ceosim.replays.run.player import Player
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.agent_arm import successor
from ceosim.replays.whatif.decisions import Selection
from ceosim.replays.whatif.diff import compare
from ceosim.replays.whatif.experiment import what_if
from ceosim.replays.whatif.mistakes import find_mistakes
from ceosim.replays.whatif.review import explain

if TYPE_CHECKING:
    from sqlmodel import Session

Folder = str | os.PathLike[str]
Days = int | range | None


class Simulation(Player):
    """One game: all that a player has, and with it time, branches and the digest. Use it from one thread at a time."""

    def __init__(self, run: Run) -> None:
        """Use `create` or `open`."""
        super().__init__(run)
        self._run = run

    @classmethod
    def create(
        cls,
        path: Folder | None = None,
        *,
        seed: int = 42,
        days: int | None = None,
        cash: float | None = None,
        rules: str = "standard",
        scenario: ScenarioSource = None,
        changes: Mapping[str, Any] | None = None,
    ) -> Self:
        """Start a game in a new folder, or in memory if there is no path.

        `scenario` is a preset's name, a TOML file or a mapping, and `changes` such as `{"competitor.enabled": False}`
        go on top of it. Unless something says otherwise, a game has 500 days and $1,000,000.
        """
        figures = load_scenario(rules, scenario, changes, days=days, cash=cash)
        return cls(Run.create(figures, seed, _folder(path)))

    @classmethod
    def open(cls, path: Folder, *, read_only: bool = False) -> Self:
        """Carry on where a saved run stopped. A run has one writer at a time, and any number of readers."""
        return cls(Run.open(Path(path), writable=not read_only))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the run. Everything has been saved already."""
        self._run.close()

    @property
    def path(self) -> Path | None:
        """The run's folder, or None if it is in memory."""
        return self._run.folder

    @property
    def digest(self) -> str:
        """A hash of the world as it is now."""
        return self._run.world.digest()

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

    def play(self, agent: Agent | Folder, *, every: int = WEEK_DAYS, until: int | None = None) -> Data:
        """Let an agent play until a day or the game's end. Returns the dashboard.

        The agent is a callable, a built-in agent's name, a plan file, or `file.py:name`. It is called today and then
        on the days that `every` divides, unless it returns the number of days to wait.
        """
        player = agent if callable(agent) else load_agent(os.fspath(agent), self._run.world.seed)
        play(self._run, player, every=every, until=until)
        return self.dashboard

    def branch(self, day: int | None = None, path: Folder | None = None, *, luck: int | None = None) -> Self:
        """A game of its own, from the world as the player met it on a day, or with no day from right now.

        It has the same luck as this one, unless a `luck` number re-keys everything that is not yet drawn.
        """
        return type(self)(self._run.branch(day, _folder(path), luck))

    def query(self, sql: str, *, day: int | None = None) -> Data:
        """Run one SELECT on the 19 tables, as they are now or as the player met them on a day."""
        return self._run.query(sql) if day is None else self._run.query_on(day, sql)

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

    def events(self, day: Days = None, *, kind: str | None = None, customer: int | None = None) -> list[Data]:
        """The log's events on a day or a range of days, each with `day`, `kind`, `text` and `fields`."""
        history = self._run.history
        return list(happenings(history, day_range(history, day), [kind] if kind else [], customer))

    def series(self, *, by_group: bool = False) -> list[Data]:
        """The company's figures, with a row for each day, or for each day and known group."""
        series = Series(self._run.history)
        return series.group_rows() if by_group else series.company_rows()

    def truth(self, day: Days = None, *, group: str | None = None) -> list[Data]:
        """What is hidden from the player, with a row for each day and group, undiscovered ones included."""
        return list(truth(self._run.history, day_range(self._run.history, day), group))

    def departures(self) -> list[Loss]:
        """The subscribers who left, as rows of `day`, `group`, `cause` and `count`."""
        return departures(self._run.history)

    def lost_leads(self) -> list[Loss]:
        """The leads that never subscribed, as rows of `day`, `group`, `cause` and `count`."""
        return lost_leads(self._run.history)

    def why(self) -> Why:
        """The game's turning points, causes of loss, margins and studies, as `ceosim why --json` gives them."""
        return why(self._run.history)

    def export(self, path: Folder, *parts: str) -> Data:
        """Write files into a folder, as `ceosim export` does."""
        from ceosim.replays.reading.export import export

        return export(self._run.history, Path(path), parts)

    def report(self, path: Folder, *others: "Simulation | Folder", what_ifs: Sequence[Data | Folder] = ()) -> None:
        """Write an HTML page about this game, side by side with any others, which may be given by their folders.

        Each of `what_ifs` is a result of `what_if`, or a file that holds one as JSON.
        """
        from ceosim.replays.report import write_report

        with ExitStack() as opened:
            write_report(Path(path), [self._run, *(_run_of(other, opened) for other in others)], what_ifs)

    def score(self) -> Data:
        """How the run has gone so far and how its player behaved, as `ceosim score --json` gives it."""
        return asdict(score(self._run.history))

    def what_if(
        self,
        day: int | None = None,
        *,
        do: str | Sequence[str] = (),
        drop: str | Sequence[str] = (),
        changes: Mapping[str, Any] | None = None,
        shocks: Mapping[int, float] | None = None,
        hold: bool = True,
        agent: Agent | Folder | None = None,
        every: int = WEEK_DAYS,
        futures: int = 0,
        until: int | None = None,
        path: Folder | None = None,
        workers: int | None = None,
    ) -> Data:
        """What a change on a day (by default today) does to final cash, as `ceosim whatif --json` gives it.

        `do` adds calls such as `"set_prices(A=19)"`, and `drop` leaves out recorded ones such as `"set_prices@84"`.
        `changes` alters scenario figures, and `shocks` maps days to the sizes of extra competitor launches. The
        recorded actions follow, or else `agent`; with `hold` they cannot undo a setting that was changed. The luck is
        this game's own, or else that of so many new `futures`. `path` saves the changed game. This one is untouched.
        """
        result = what_if(
            self._run,
            self.day if day is None else day,
            do=[do] if isinstance(do, str) else do,
            drop=[drop] if isinstance(drop, str) else drop,
            figures=changes,
            shocks=shocks,
            hold=hold,
            successor=None if agent is None else successor(agent, self._run, every),
            futures=futures,
            until=until,
            out=_folder(path),
            workers=workers,
        )
        return _data(result)

    def explain(
        self,
        *,
        mistakes: bool = False,
        days: Days = None,
        tools: str | Sequence[str] = (),
        until: int | None = None,
        budget_seconds: float | None = None,
        workers: int | None = None,
        on_progress: OnProgress | None = None,
    ) -> Data:
        """Each decision with what final cash would have been without it, as `ceosim explain --json` gives it.

        With `mistakes`, it ranks instead what should have been left out, or done less or more. `days` and `tools`
        choose the decisions, and `until` the day on which cash is compared.
        """
        selection = Selection(days, [tools] if isinstance(tools, str) else tools, until)
        review = find_mistakes if mistakes else explain
        return _data(
            review(self._run, selection, budget_seconds=budget_seconds, workers=workers, on_progress=on_progress)
        )

    def diff(self, other: "Simulation | Folder", day: int | None = None) -> Data:
        """Where two games part, and the other's cash less this one's, as `ceosim diff --json` gives it."""
        with ExitStack() as opened:
            return _data(compare(self._run, _run_of(other, opened), day))


def _run_of(game: Simulation | Folder, opened: ExitStack) -> Run:
    if isinstance(game, Simulation):
        return game._run
    if not isinstance(game, str | os.PathLike):
        raise Refused(f"another game is given as a Simulation or as a run's folder, not as {game!r:.60}.")
    return opened.enter_context(Run.open(Path(game), writable=False))


def _data(result: Struct) -> Data:
    return cast(Data, to_builtins(result))


def _folder(path: Folder | None) -> Path | None:
    return None if path is None else Path(path)
