"""The steps that read or play a run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.cases.options import AnswersFiles, CasesFile, print_remarks
from ceosim.api.cli.options import RunFolder, Workers
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text, progress
from ceosim.domain.validation import whole_number
from ceosim.replays.evaluation.cases.answer import read_answers
from ceosim.replays.evaluation.cases.case import HORIZON_DAYS, read_cases
from ceosim.replays.evaluation.cases.cutting.cut import checked_domains, cut_day
from ceosim.replays.evaluation.cases.in_game import play_answers
from ceosim.replays.evaluation.cases.memos import memo_answers
from ceosim.replays.evaluation.cases.records import require_writable, write_records
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.experiment import MAX_FUTURES

NewFile = Annotated[Path, Parameter(help="A new .jsonl or .json file.")]
Futures = Annotated[int, Parameter(help="Paired futures for each effect. Time grows in proportion.")]

_FUTURES = 8


def cut(
    folder: RunFolder,
    /,
    *,
    day: Annotated[list[int], Parameter(consume_multiple=True, help="One or more days, as the player met them.")],
    out: NewFile,
    domain: Annotated[list[str] | None, Parameter(consume_multiple=True, help="If not all four.")] = None,
    futures: Futures = _FUTURES,
    horizon: Annotated[int, Parameter(help="Days after which cash is compared. Time grows with it.")] = HORIZON_DAYS,
    workers: Workers = None,
    json: JsonFlag = False,
) -> int:
    """Cut a case for each day and domain where enough effects are clear. Exits with 1 if there is none."""
    require_writable(out)
    whole_number("futures", futures, 2, MAX_FUTURES)
    whole_number("horizon", horizon, 1)
    days, domains = sorted(set(day)), checked_domains(domain)
    with Run.open(folder, writable=False) as run, progress("Playing what-ifs, %", 100) as show:
        for one in days:
            whole_number("day", one, 0, run.day - bool(run.outcome))
        cutting = partial(cut_day, run, domains=domains, horizon_days=horizon, futures=futures, workers=workers)
        cuts = [cutting(one, on_progress=partial(_show, show, done, len(days))) for done, one in enumerate(days)]
    cases = [case for one in cuts for case in one.cases]
    not_cut = {name: cause for one in cuts for name, cause in one.not_cut.items()}
    if cases:
        write_records(out, cases)
    if json:
        print_json({"cut": [case.id for case in cases], "not_cut": not_cut, "out": out if cases else None})
        return 0 if cases else 1
    if cases:
        gains = {case.id: sum(one.mean > 0 for one in case.evidence) for case in cases}
        rows = [
            (one.id, len(one.situation.split()), gains[one.id], len(one.checklist) - gains[one.id]) for one in cases
        ]
        print_table(("Case", "Words", "Actions asked for", "Warnings"), rows)
    print_remarks(f"{name} was not cut: {cause}." for name, cause in not_cut.items())
    advice = " More --futures, a longer --horizon or another day may make more effects clear." if not_cut else ""
    print_text(f"Cut {len(cases)} of {len(cases) + len(not_cut)} cases{f' into {out}' if cases else ''}.{advice}")
    return 0 if cases else 1


def memos(
    cases: CasesFile,
    /,
    *,
    out: NewFile,
    author: Annotated[str, Parameter(help="The name on the answers. Its words are hidden from reviewers.")] = "runmemo",
    json: JsonFlag = False,
) -> None:
    """Answer each case with what its run's player wrote and did on that day."""
    require_writable(out)
    read = read_cases(cases)
    answers, remarks = memo_answers(read, author, cases)
    write_records(out, answers)
    if json:
        print_json({"answered": [answer.case for answer in answers], "notes": remarks, "out": out})
    else:
        print_remarks(remarks)
        print_text(f"Answered {len(answers)} of {len(read)} cases, in {out}.")


def play(
    cases: CasesFile,
    answers: AnswersFiles,
    /,
    *,
    out: NewFile,
    futures: Futures = _FUTURES,
    workers: Workers = None,
    json: JsonFlag = False,
) -> None:
    """Play the answers' tool calls, and write all the answers again with their effects on cash."""
    require_writable(out)
    whole_number("futures", futures, 2, MAX_FUTURES)
    read = read_cases(cases)
    given = read_answers(answers, read)
    with progress("Playing answers, %", 100) as show:
        played = play_answers(read, given, futures=futures, workers=workers, on_progress=partial(_show, show, 0, 1))
    write_records(out, played.answers)
    if json:
        effects = [{"case": one.case, "author": one.author, "effect": one.effect} for one in played.answers]
        print_json({"played": played.how_many, "effects": effects, "notes": played.remarks, "out": out})
        return
    rows = [
        (one.case, one.author, f"{effect.mean:+,.0f}", f"{effect.low:+,.0f} to {effect.high:+,.0f}")
        for one in played.answers
        if (effect := one.effect)
    ]
    print_table(("Case", "Author", "Effect on cash, $", "95% interval"), rows)
    print_remarks(played.remarks)
    print_text(f"Played {played.how_many} of {len(given)} answers, and wrote them all to {out}.")


def _show(show: Callable[[int], None], parts_done: int, parts: int, share: float) -> None:
    show(int(100 * (parts_done + share) / parts))
