"""What a change would have been worth, and what each decision was."""

from pathlib import Path
from typing import Annotated, cast

from cyclopts import Parameter

from ceosim.api import Simulation
from ceosim.api.cli.bars import percent_bar
from ceosim.api.cli.options import AGENT_HELP, Assignments, Every, RunFolder, Shocks, Workers, parse_shocks
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text, progress
from ceosim.api.cli.past import parse_days
from ceosim.api.results import Arm, Explanation, Mistake, Mistakes, WhatIf
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.validation import whole_number
from ceosim.replays.input.data_files import parse_assignments
from ceosim.replays.output.labels import counted, mean_count
from ceosim.replays.output.money import dollars
from ceosim.replays.whatif.skipped import review_warning, what_if_warning

Calls = Annotated[tuple[str, ...], Parameter(json_list=False)]

_DROP_HELP = "Leave out recorded decisions: a tool, a call or 'all', then @DAY, @FIRST-LAST or @FIRST- if not that day."
_MEMO_CHARACTERS = 160
_SUSPECTS_SHOWN = 5


def whatif(
    folder: RunFolder,
    /,
    *,
    day: Annotated[int | None, Parameter(help="The day of the change; by default the run's last.")] = None,
    do: Annotated[Calls, Parameter(help="Add an action, as in 'set_prices(A=19)'. May be repeated.")] = (),
    drop: Annotated[Calls, Parameter(help=_DROP_HELP)] = (),
    assignments: Assignments = (),
    shocks: Shocks = (),
    no_hold: Annotated[bool, Parameter(help="Let later decisions change again what --do and --set changed.")] = False,
    agent: Annotated[str | None, Parameter(help=f"Who plays on, in place of the record. {AGENT_HELP}")] = None,
    every: Every = WEEK_DAYS,
    futures: Annotated[int, Parameter(help="Play this many futures with new luck; 0 keeps the run's own.")] = 0,
    until: Annotated[int | None, Parameter(help="Compare cash on this day; by default at the horizon.")] = None,
    out: Annotated[Path | None, Parameter(help="Save the changed game, under the run's own luck, here.")] = None,
    workers: Workers = None,
    json: JsonFlag = False,
) -> None:
    with Simulation.open(folder, read_only=True) as sim, progress("Playing arms", 2 * max(1, futures)) as show:
        result = sim.what_if(
            day,
            do=do,
            drop=drop,
            changes=parse_assignments(assignments),
            shocks=parse_shocks(shocks),
            hold=not no_hold,
            agent=agent,
            every=every,
            futures=futures,
            until=until,
            path=out,
            workers=workers,
            on_progress=lambda done, _: show(done),
        )
    print_json(result) if json else _show_what_if(result)


def explain(
    folder: RunFolder,
    /,
    *,
    mistakes: Annotated[bool, Parameter(help="Rank what should have been left out, or done less or more.")] = False,
    day: Annotated[str | None, Parameter(help="Only the decisions of a day, or of a span such as 30-60.")] = None,
    tool: Annotated[Calls, Parameter(help="Only the decisions made with this tool. May be repeated.")] = (),
    until: Annotated[int | None, Parameter(help="Compare cash on this day; by default at the run's end.")] = None,
    budget: Annotated[float | None, Parameter(help="Stop after about this many seconds; bold moves go first.")] = None,
    top: Annotated[int, Parameter(help="How many decisions to show. The JSON has them all.")] = 20,
    workers: Workers = None,
    json: JsonFlag = False,
) -> None:
    whole_number("top", top, 1)
    days = parse_days(day)
    with Simulation.open(folder, read_only=True) as sim, percent_bar("Reviewing decisions") as show:
        result = sim.explain(
            mistakes=mistakes,
            days=days,
            tools=tool,
            until=until,
            budget_seconds=budget,
            workers=workers,
            on_progress=show,
        )
    if json:
        print_json(result)
    elif mistakes:
        _show_mistakes(cast(Mistakes, result), top)
    else:
        _show_review(cast(Explanation, result), top)


def _show_what_if(result: WhatIf) -> None:
    effect, arms = result["effect"], (result["unchanged"], result["changed"])
    luck = f"in {counted(result['futures'], 'future')}" if result["futures"] else "with the run's own luck"
    print_text(f"What if, on day {result['day']}: {'; '.join(result['changes'])}")
    print_text(f"Then {result['agent'] or 'the recorded actions'} until day {result['until']}, {luck}.")
    interval = ""
    if effect["low"] is not None and effect["high"] is not None:
        interval = f" (95% interval {_signed(effect['low'])} to {_signed(effect['high'])})"
    print(f"\nEffect on final cash: {_signed(effect['mean'])}{interval}\n")
    if warning := what_if_warning(result):
        print_text(f"! {warning}\n")
    rows = [("Mean final cash" if result["futures"] else "Final cash", *(dollars(arm["final_cash"]) for arm in arms))]
    if result["futures"]:
        rows.append(("Nine futures in ten", *map(_spread, arms)))
    rows.append(("Risk of bankruptcy", *(f"{arm['bankruptcy_risk']:.0%}" for arm in arms)))
    rows.append(("Skipped, as no longer applying", *(mean_count(arm["skipped"]) for arm in arms)))
    rows.append(("Overridden by a held setting", *(mean_count(arm["overridden"]) for arm in arms)))
    print_table(("", "Unchanged", "Changed"), rows)


def _show_review(result: Explanation, top: int) -> None:
    print(f"Cash on day {result['until']}: {dollars(result['final_cash'])}\n")
    rows = [
        (
            decision["day"],
            f"{decision['summary']:.200}",
            _signed(decision["effect"] or 0),
            dollars(decision["cash_without"] or 0) + " (bankrupt)" * bool(decision["bankrupt_without"]),
            f"{decision['skipped']:,}" if decision["skipped"] else "",
            _shortened(decision["memo"] or ""),
        )
        for decision in result["decisions"][:top]
    ]
    if rows:
        print_table(("Day", "Decision", "Effect", "Cash without it", "Skipped", "Memo"), rows)
    elif not result["unexamined"]:
        print("This run has no decisions to review.")
        return
    if len(result["decisions"]) > top:
        print(f"Not shown: {counted(len(result['decisions']) - top, 'smaller one')}.")
    if result["unexamined"]:
        print(f"The budget ran out with {len(result['unexamined']):,} not examined.")
    if warning := review_warning(result["decisions"][:top]):
        print_text(f"\n! {warning}")
    print(f"\n{result['caution']}")


def _show_mistakes(result: Mistakes, top: int) -> None:
    print(f"Cash on day {result['until']}: {dollars(result['final_cash'])}")
    screened, in_full = result["decisions_screened"], result["decisions_played_in_full"]
    made = counted(result["decisions_made"], "decision")
    print_text(f"{made}: {screened:,} screened, and {in_full:,} played again to day {result['until']}.\n")
    if result["mistakes"]:
        print_table(("Day", "Mistake", "Instead", "Cost", "Skipped"), list(map(_mistake_row, result["mistakes"][:top])))
    else:
        print("No mistake was confirmed.")
    least = result["mistakes"][:top][-1]["cost"] if result["mistakes"] else 0
    if suspects := [suspect for suspect in result["suspects"] if suspect["cost"] > least][: min(top, _SUSPECTS_SHOWN)]:
        print_text("\nThese looked costly when screened, and were not confirmed. Their costs are rough estimates.\n")
        print_table(("Day", "Suspect", "Instead", "Estimate", "Skipped"), list(map(_mistake_row, suspects)))
    print_text(f"\n{result['caution']}")


def _mistake_row(mistake: Mistake) -> tuple[object, ...]:
    skipped = f"{mistake['skipped']:,}" if mistake["skipped"] else ""
    return (
        mistake["day"],
        _shortened(mistake["summary"]),
        _shortened(mistake["advice"]),
        dollars(mistake["cost"]),
        skipped,
    )


def _spread(arm: Arm) -> str:
    return f"{dollars(arm['cash_percentiles']['p5'][-1])} to {dollars(arm['cash_percentiles']['p95'][-1])}"


def _signed(amount: float) -> str:
    return f"{'' if amount < 0 else '+'}{dollars(amount)}"


def _shortened(memo: str) -> str:
    line = " ".join(memo.split())
    return line if len(line) <= _MEMO_CHARACTERS else f"{line[: _MEMO_CHARACTERS - 1]}…"
