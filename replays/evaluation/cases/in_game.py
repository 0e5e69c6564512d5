"""Cases that stand at a point in a run: what its player answered there, and what answers do to cash."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ceosim.domain.catalog import TOOLS, read_events
from ceosim.domain.command import Action
from ceosim.domain.notes.journal import MemoRecorded
from ceosim.domain.simulator import Simulator, require_in_play
from ceosim.domain.state.world import World
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.cases.actions import decisions
from ceosim.replays.evaluation.cases.answer import MOST_CHARACTERS, NO_EFFECT, Answer, Effect, ToolCall, answers_named
from ceosim.replays.evaluation.cases.case import HORIZON_DAYS, Case, Origin
from ceosim.replays.evaluation.cases.faults import Faults, some_of
from ceosim.replays.input.calls import Call
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.alternatives import effects_of_alternatives
from ceosim.replays.whatif.recording import read_recording

NO_MEMO = "No reasons were given."


class Played(NamedTuple):
    """Answers after they were tried in their games, with remarks for the user."""

    answers: list[Answer]
    how_many: int
    remarks: list[str]


def own_answer(case: Case, author: str) -> Answer | None:
    """The memos of the case's day and the calls that changed something, or None if there were neither."""
    assert case.origin
    day = case.origin.day
    with _opened(case.id, case.origin) as (run, start):
        position = run.history.position_on(day)
        recorded_calls = read_recording(run.log, position, start.world.settings).recorded_calls
        last = run.history.position_on(day + 1) if day < run.day else run.log.head.position
        entries = [entry for entry in run.log.entries(position + 1, last) if entry.day == day]
    memos = [memo for entry in entries for memo in read_events(entry.payload) if isinstance(memo, MemoRecorded)]
    text = "\n\n".join(memo.text.strip() for memo in memos)
    if len(text) > MOST_CHARACTERS:
        raise Refused(f"the memos of day {day} have {len(text)} characters, and the most is {MOST_CHARACTERS}.")
    calls = tuple(
        ToolCall(*recorded.call) for recorded in recorded_calls if recorded.day == day and recorded.is_decision
    )
    return Answer(case.id, author, text or NO_MEMO, calls) if text or calls else None


def play_answers(
    cases: Sequence[Case],
    answers: Sequence[Answer],
    *,
    futures: int,
    workers: int | None = None,
    on_progress: Callable[[float], None] = lambda _: None,
) -> Played:
    """Every answer, with an effect on those whose case has an origin. Without tool calls, it is zero unless given."""
    in_a_game = {case.id for case in cases if case.origin}
    if not any(answer.case in in_a_game for answer in answers):
        raise Refused("there is nothing to play: that takes an answer to a case with an origin.")
    by_origin = _playable(cases, answers)
    played, remarks, count = list(answers), [], sum(map(len, by_origin.values()))
    done = 0

    def report(share: float) -> None:
        on_progress((done + share * len(calls)) / count)

    for origin, calls in by_origin.items():
        with _opened(answers[next(iter(calls))].case, origin) as (_, start):
            for index in calls:
                remarks += [
                    f"{_name(answers[index])}: {cause}" for cause in _refusals(start.world.copy(), calls[index])
                ]
            distinct = {str(some): some for some in calls.values()}
            effects = effects_of_alternatives(
                start,
                list(distinct.values()),
                until=_until(origin, start.world),
                futures=futures,
                workers=workers,
                on_progress=report,
            )
        by_calls = dict(zip(distinct, effects, strict=True))
        for index, some in calls.items():
            effect = by_calls[str(some)]
            assert effect.low is not None and effect.high is not None
            played[index] = replace(answers[index], effect=Effect(effect.mean, effect.low, effect.high))
        done += len(calls)
    idle = [one for one in answers if one.case in in_a_game and not one.tool_calls and one.effect in (None, NO_EFFECT)]
    if names := {(one.case, one.author) for one in idle}:
        played = [replace(one, effect=NO_EFFECT) if (one.case, one.author) in names else one for one in played]
        remarks.append(f"An effect of $0, as they make no tool call: {answers_named(names)}.")
    if elsewhere := sorted({answer.case for answer in answers} - in_a_game):
        remarks.append(f"Not played, as these cases have no origin: {some_of(elsewhere)}.")
    return Played(played, count + len(idle), remarks)


def _playable(cases: Sequence[Case], answers: Sequence[Answer]) -> dict[Origin, dict[int, list[Call]]]:
    """The calls by each answer's index. Whatever is wrong shows here, before the long part."""
    origins, faults = {case.id: case.origin for case in cases}, Faults()
    found: dict[Origin, dict[int, list[Call]]] = {}
    for index, answer in enumerate(answers):
        if answer.tool_calls and (origin := origins[answer.case]):
            with faults.at(_name(answer)):
                calls = decisions(Call(call.tool, call.args) for call in answer.tool_calls)
                found.setdefault(origin, {})[index] = calls
    faults.refuse_if_any()
    for origin, indexes in found.items():
        with _opened(answers[next(iter(indexes))].case, origin):
            pass
    return found


@contextmanager
def _opened(case_id: str, origin: Origin) -> Iterator[tuple[Run, Run]]:
    """The run, and a branch of it at the start of the case's day."""
    try:
        with Run.open(Path(origin.run), writable=False) as run, run.branch(origin.day) as start:
            if origin.digest not in (None, start.world.digest()):
                raise Refused(f"{origin.run} is not the game that it was cut from.")
            require_in_play(start.world)
            _until(origin, start.world)
            yield run, start
    except Refused as refusal:
        raise Refused(f"case {case_id!r}: {refusal}") from None


def _until(origin: Origin, world: World) -> int:
    if origin.until is None:
        return min(origin.day + HORIZON_DAYS, world.scenario.days)
    return whole_number("until", origin.until, origin.day + 1, world.scenario.days)


def _refusals(world: World, calls: Sequence[Call]) -> Iterator[str]:
    simulator = Simulator(world)
    for call in calls:
        action = TOOLS[call.tool].parse(call.arguments)
        assert isinstance(action, Action)
        try:
            simulator.act(action)
        except Refused as refusal:
            yield f"the game refuses {call!s:.80}, so it does nothing: {refusal}"


def _name(answer: Answer) -> str:
    return f"the answer of {answer.author!r} to {answer.case!r}"
