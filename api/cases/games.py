"""The steps that read or play a run."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from ceosim.api.arguments import Location, Locations, paths, texts
from ceosim.api.conversion import as_result
from ceosim.api.long_work import cancelling_quietly
from ceosim.domain.validation import whole_number
from ceosim.engine.progress import OnProgress
from ceosim.replays.evaluation.cases.answer import read_answers
from ceosim.replays.evaluation.cases.case import HORIZON_DAYS, read_cases
from ceosim.replays.evaluation.cases.cutting.cut import checked_domains, cut_day
from ceosim.replays.evaluation.cases.in_game import play_answers
from ceosim.replays.evaluation.cases.memos import memo_answers
from ceosim.replays.evaluation.cases.records import require_writable, write_records
from ceosim.replays.output.frames import Table
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.experiment import MAX_FUTURES

USUAL_FUTURES = 8


class Cut(TypedDict):
    """The ids of the cases that were cut, and why each of the others was not. No file is written for no cases."""

    cut: list[str]
    not_cut: dict[str, str]
    out: str | None


class Memos(TypedDict):
    """The ids of the cases that were answered."""

    answered: list[str]
    notes: list[str]
    out: str


class Played(TypedDict):
    """How many answers were played, and a row of `case`, `author` and `effect` for every answer."""

    played: int
    effects: Table[dict[str, Any]]
    notes: list[str]
    out: str


def cut(
    run: Location,
    days: Iterable[int],
    *,
    out: Location,
    domains: str | Iterable[str] | None = None,
    futures: int = USUAL_FUTURES,
    horizon: int = HORIZON_DAYS,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> Cut:
    """Cut a case from a saved run for each day and domain where enough effects are clear. Progress is in per cent."""
    require_writable(out := Path(out))
    whole_number("futures", futures, 2, MAX_FUTURES)
    whole_number("horizon", horizon, 1)
    chosen = checked_domains(texts(domains))
    with Run.open(Path(run), writable=False) as opened, cancelling_quietly():
        days = sorted({whole_number("day", day, 0, opened.day - bool(opened.outcome)) for day in days})
        cutting = partial(cut_day, opened, domains=chosen, horizon_days=horizon, futures=futures, workers=workers)
        cuts = [cutting(day, on_progress=partial(_report, on_progress, at, len(days))) for at, day in enumerate(days)]
    cases = [case for one in cuts for case in one.cases]
    if cases:
        write_records(out, cases)
    not_cut = {name: cause for one in cuts for name, cause in one.not_cut.items()}
    return Cut(cut=[case.id for case in cases], not_cut=not_cut, out=str(out) if cases else None)


def memos(cases: Location, *, out: Location, author: str = "runmemo") -> Memos:
    """Answer each case with what its run's player wrote and did on that day."""
    require_writable(out := Path(out))
    answers, remarks = memo_answers(read_cases(Path(cases)), author, Path(cases))
    write_records(out, answers)
    return Memos(answered=[answer.case for answer in answers], notes=remarks, out=str(out))


def play(
    cases: Location,
    answers: Locations,
    *,
    out: Location,
    futures: int = USUAL_FUTURES,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> Played:
    """Play the answers' tool calls, and write all the answers again with their effects. Progress is in per cent."""
    require_writable(out := Path(out))
    whole_number("futures", futures, 2, MAX_FUTURES)
    read = read_cases(Path(cases))
    given, report = read_answers(paths(answers), read), partial(_report, on_progress, 0, 1)
    with cancelling_quietly():
        played = play_answers(read, given, futures=futures, workers=workers, on_progress=report)
    write_records(out, played.answers)
    effects = [{"case": one.case, "author": one.author, "effect": one.effect} for one in played.answers]
    return as_result(Played, {"played": played.how_many, "effects": effects, "notes": played.remarks, "out": out})


def _report(on_progress: OnProgress | None, parts_done: int, parts: int, share: float) -> None:
    if on_progress:
        on_progress(int(100 * (parts_done + share) / parts), 100)
