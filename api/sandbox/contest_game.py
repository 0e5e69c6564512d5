"""One submission on one seed. Its worker may be on another machine, so it is given contents, not paths."""

import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from ceosim.api.kit import write_kit
from ceosim.api.sandbox.bubblewrap import Limits, Sandbox, require_sandbox
from ceosim.api.server.flaky import FlakyGame
from ceosim.api.server.listening import listen
from ceosim.engine.store.log import Entry
from ceosim.replays.agents.plan import Plan, PlanAgent
from ceosim.replays.evaluation.contest.rounds import Referee
from ceosim.replays.evaluation.contest.scores import execution_score, planning_score
from ceosim.replays.evaluation.contest.submission import GameResult
from ceosim.replays.evaluation.contest.terms import Contest
from ceosim.replays.reading.scoring import score
from ceosim.replays.run.play import play
from ceosim.replays.run.run import Run
from ceosim.replays.run.verify import first_difference

_DETAIL_CHARACTERS = 300


class _Failed(Exception):
    """Its arguments are a short cause, and the detail."""


@dataclass(frozen=True)
class ContestGame:
    """One game of a contest: a plan or a program, played on one seed and then verified."""

    contest: Contest
    entry: Plan | bytes  # a plan, or an executor's source
    seed: int

    def play(self) -> tuple[GameResult, list[Entry]]:
        """The result, and the log that bears it out."""
        started = time.monotonic()
        with Run.create(self.contest.build_scenario(), self.seed, scored=True) as run:
            cause, detail, points = None, "", 0.0
            try:
                points = self._plan(run, self.entry) if isinstance(self.entry, Plan) else self._execute(run, self.entry)
            except _Failed as failure:
                cause, detail = failure.args
            seconds = round(time.monotonic() - started, 3)
            if difference := first_difference(run.history):
                cause, detail, points = "unverified", str(difference), 0.0
            measures = score(run.history)
            result = GameResult(
                points,
                cause,
                detail,
                seconds,
                measures.commands,
                run.cash,
                run.world.digest(),
                measures.audit_columns(),
            )
            return result, list(run.log.entries())

    def _plan(self, run: Run, plan: Plan) -> float:
        deadline = time.monotonic() + self.contest.limit_seconds

        def watch(day: int) -> None:
            if time.monotonic() > deadline:
                raise self._timed_out()

        play(run, PlanAgent(plan), on_day=watch)
        return planning_score(run.cash, run.world.scenario.cash, self.contest.full_score_cash)

    def _execute(self, run: Run, source: bytes) -> float:
        contest = self.contest
        with TemporaryDirectory(prefix="ceosim-") as name:
            workspace, kit, socket = Path(name, "workspace"), Path(name, "kit"), Path(name, "game")
            workspace.mkdir()
            (workspace / "main.py").write_bytes(source)
            (workspace / "plan.json").write_bytes(msgspec.json.encode(_spelled_out(contest.plan)))
            write_kit(kit, run.world.scenario)
            limits = Limits(seconds=contest.limit_seconds, memory_bytes=contest.limit_memory_mb * 2**20)
            with listen(FlakyGame(run, contest.faults), socket) as game:
                shared = dict.fromkeys(game.environment, socket) | {"PYTHONPATH": kit / "docs"}
                finished = Sandbox(workspace, shared, limits).run(["python", "main.py"])
        if finished.timed_out:
            raise self._timed_out()
        if finished.code:
            last_line = finished.stderr.strip().rpartition("\n")[2] or f"exit code {finished.code}"
            raise _Failed("crashed", last_line[:_DETAIL_CHARACTERS])
        if not run.outcome:
            raise _Failed("incomplete", f"the program ended on day {run.day}, before the game did")
        with Run.create(contest.build_scenario(), self.seed) as flawless:
            play(flawless, PlanAgent(contest.plan))
            return execution_score(run.log, flawless.log)

    def _timed_out(self) -> _Failed:
        return _Failed("timed_out", f"the game took more than {self.contest.limit_seconds:g} s")


def _spelled_out(plan: Plan) -> object:
    """With the defaults that a plan file may leave out, so that an executor need not know them."""
    actions = [msgspec.structs.asdict(action) for action in plan.actions]
    return {"actions": actions, "weekly": msgspec.structs.asdict(plan.weekly)}


def _play(contest: Contest, entry: Plan | bytes, seed: int) -> tuple[GameResult, list[Entry]]:
    return ContestGame(contest, entry, seed).play()


SANDBOXED_REFEREE = Referee(_play, require_sandbox)
