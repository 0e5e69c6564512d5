"""The steps that read or play a run."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cases import games
from ceosim.api.cli.bars import percent_bar
from ceosim.api.cli.cases.options import AnswersFiles, CasesFile, print_remarks
from ceosim.api.cli.options import RunFolder, Workers
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text
from ceosim.replays.evaluation.cases.case import HORIZON_DAYS, read_cases

NewFile = Annotated[Path, Parameter(help="A new .jsonl or .json file.")]
Futures = Annotated[int, Parameter(help="Paired futures for each effect. Time grows in proportion.")]


def cut(
    folder: RunFolder,
    /,
    *,
    day: Annotated[list[int], Parameter(consume_multiple=True, help="One or more days, as the player met them.")],
    out: NewFile,
    domain: Annotated[list[str] | None, Parameter(consume_multiple=True, help="If not all four.")] = None,
    futures: Futures = games.USUAL_FUTURES,
    horizon: Annotated[int, Parameter(help="Days after which cash is compared. Time grows with it.")] = HORIZON_DAYS,
    workers: Workers = None,
    json: JsonFlag = False,
) -> int:
    """Cut a case for each day and domain where enough effects are clear. Exits with 1 if there is none."""
    with percent_bar("Playing what-ifs") as show:
        result = games.cut(
            folder, day, out=out, domains=domain, futures=futures, horizon=horizon, workers=workers, on_progress=show
        )
    if json:
        print_json(result)
        return 0 if result["cut"] else 1
    cases, not_cut = read_cases(out) if result["cut"] else [], result["not_cut"]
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
    result = games.memos(cases, out=out, author=author)
    if json:
        print_json(result)
    else:
        print_remarks(result["notes"])
        print_text(f"Answered {len(result['answered'])} of {len(read_cases(cases))} cases, in {out}.")


def play(
    cases: CasesFile,
    answers: AnswersFiles,
    /,
    *,
    out: NewFile,
    futures: Futures = games.USUAL_FUTURES,
    workers: Workers = None,
    json: JsonFlag = False,
) -> None:
    """Play the answers' tool calls, and write all the answers again with their effects on cash."""
    with percent_bar("Playing answers") as show:
        result = games.play(cases, answers, out=out, futures=futures, workers=workers, on_progress=show)
    if json:
        print_json(result)
        return
    rows = [
        (one["case"], one["author"], f"{effect['mean']:+,.0f}", f"{effect['low']:+,.0f} to {effect['high']:+,.0f}")
        for one in result["effects"]
        if (effect := one["effect"])
    ]
    print_table(("Case", "Author", "Effect on cash, $", "95% interval"), rows)
    print_remarks(result["notes"])
    print_text(f"Played {result['played']} of {len(result['effects'])} answers, and wrote them all to {out}.")
