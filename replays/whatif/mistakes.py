"""What a player should have done differently, costliest first."""

from collections.abc import Iterable

from msgspec import Struct

from ceosim.domain.state.settings import Settings
from ceosim.engine.progress import OnProgress
from ceosim.replays.run.playable import require_comparable
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.decisions import Selection, deadline_of, memos_by_day, summary
from ceosim.replays.whatif.mistake_search import Search, Trial
from ceosim.replays.whatif.recording import RecordedDeals, read_recording
from ceosim.replays.whatif.second_thoughts import SHARE_OF_AN_OFFER, Instead, SecondThought, with_net_settings

CAUTION = (
    "Each cost changes one decision, keeps all the others as they were recorded, and holds for this run's luck only. "
    "The costs do not add up. An investment that had yet to pay back on the day of comparison counts as a mistake."
)
_MOST_SUSPECTS = 20


class Mistake(Struct, frozen=True, kw_only=True):
    """A decision, and the best of the other ways to make it that were tried."""

    day: int
    tool: str
    summary: str
    memo: str | None
    instead: Instead
    advice: str  # the same, in words
    cost: float  # the cash that would have been gained by the day of comparison
    confirmed: bool  # whether it was played to that day; if not, the cost is only an estimate for ranking
    played_until: int
    skipped: int  # later actions that no longer applied
    skipped_by_tool: dict[str, int]


class Mistakes(Struct, frozen=True, kw_only=True):
    """What a search for mistakes found."""

    format_version: int = 1
    run: str | None
    until: int
    final_cash: float
    caution: str = CAUTION
    decisions_made: int
    decisions_screened: int
    decisions_played_in_full: int
    mistakes: list[Mistake]  # confirmed, costliest first
    suspects: list[Mistake]  # that looked costly when screened, and that the budget did not confirm


def find_mistakes(
    run: Run,
    selection: Selection,
    *,
    budget_seconds: float | None = None,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> Mistakes:
    """Screen the chosen decisions, and confirm the leaders. Progress is in percent."""
    until = selection.last_day(run)
    require_comparable(run.history)
    deadline = deadline_of(budget_seconds)
    recording = with_net_settings(read_recording(run.log, 0, Settings()))
    decisions = selection.decisions(run, recording, until)
    search = Search(run, recording, until, deadline, workers, on_progress or (lambda done, total: None))
    search.examine(decisions)

    trials, memos = search.trials.values(), memos_by_day(run)
    in_full = [trial for trial in trials if trial.played_until == until]
    settled = {trial.thought.position for trial in in_full}
    unsettled = [trial for trial in trials if trial.thought.position not in settled]
    return Mistakes(
        run=str(run.folder) if run.folder else None,
        until=until,
        final_cash=run.history.closing(until).cash_cents / 100,
        decisions_made=len(decisions),
        decisions_screened=len({trial.thought.position for trial in trials}),
        decisions_played_in_full=len(settled),
        mistakes=[_mistake(trial, until, memos) for trial in _costliest(in_full)],
        suspects=[_mistake(trial, until, memos) for trial in _costliest(unsettled)[:_MOST_SUSPECTS]],
    )


def _costliest(trials: Iterable[Trial]) -> list[Trial]:
    """The best trial of each decision that could have been made better."""
    best: dict[int, Trial] = {}
    for trial in sorted(trials, key=lambda trial: (-trial.gain, trial.thought.position)):
        if trial.gain > 0:
            best.setdefault(trial.thought.position, trial)
    return list(best.values())


def _mistake(trial: Trial, until: int, memos: dict[int, str]) -> Mistake:
    thought, skipped = trial.thought, trial.standing.skipped_by_tool
    return Mistake(
        day=thought.day,
        tool=thought.decision[0].call.tool,
        summary=summary(thought.decision),
        memo=memos.get(thought.day),
        instead=thought.instead,
        advice=_advice(thought),
        cost=trial.gain,
        confirmed=trial.played_until == until,
        played_until=trial.played_until,
        skipped=sum(skipped.values()),
        skipped_by_tool=skipped,
    )


def _advice(thought: SecondThought) -> str:
    if thought.instead == "leave_out":
        return "leave it out"
    if isinstance(thought.decision[0], RecordedDeals):
        return f"ask {abs(SHARE_OF_AN_OFFER[thought.instead] - 1):.0%} {thought.instead}"
    moves = summary(thought.replacement).partition(": ")[2]
    return f"{'go half as far' if thought.instead == 'less' else 'go further'}: {moves}"
