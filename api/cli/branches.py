"""Making one run from another, and holding two against each other."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api import runs
from ceosim.api.cli.options import Assignments, RunFolder, Shocks, parse_shocks
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text
from ceosim.api.results import Diff, Gap
from ceosim.api.simulation import Simulation
from ceosim.replays.input.data_files import parse_assignments
from ceosim.replays.output.money import dollars_and_cents

NewFolder = Annotated[Path, Parameter(help="A new folder for the run.")]

_CALLS_SHOWN = 8
_STANDING = (
    *("run", "rules", "day", "cash", "outcome", "digest"),
    *("mrr", "individual_subscribers", "enterprise_accounts", "enterprise_seats"),
)


def branch(
    folder: RunFolder,
    /,
    *,
    out: NewFolder,
    day: Annotated[int | None, Parameter(help="Start before this day's actions; by default, from right now.")] = None,
    luck: Annotated[int | None, Parameter(help="Draw anew, by this number, all that is not yet drawn.")] = None,
    assignments: Assignments = (),
    shocks: Shocks = (),
    json: JsonFlag = False,
) -> None:
    changes, launches = parse_assignments(assignments), parse_shocks(shocks)
    with (
        Simulation.open(folder, read_only=True) as parent,
        parent.branch(day, out, luck=luck, changes=changes, shocks=launches) as child,
    ):
        standing = {**child.dashboard, **child.info(), "run": str(out), "digest": child.digest}
        if json:
            print_json({name: standing[name] for name in _STANDING} | {"parent": str(folder)})
        else:
            print_text(f"{out} branches from {folder} on day {child.day}, with {dollars_and_cents(child.cash)}.")


def diff(
    a: RunFolder,
    b: Annotated[Path, Parameter(help="The run to hold against it.")],
    /,
    *,
    day: Annotated[int | None, Parameter(help="Count money through this day; by default all that both have.")] = None,
    json: JsonFlag = False,
) -> None:
    with Simulation.open(a, read_only=True) as first:
        found = first.diff(b, day)
    if json:
        print_json(found)
        return
    _show_parting(found)
    header = ("A", "B", "B less A")
    print()
    categories = [(gap["category"], *_amounts(gap)) for gap in found["by_category"]]
    print_table(("Category", *header), [*categories, (f"Cash on day {found['day']}", *_amounts(found["cash"]))])
    print()
    print_table(("Group", *header), [(gap["group"] or "whole company", *_amounts(gap)) for gap in found["by_group"]])


def recover(folder: RunFolder, /, *, out: NewFolder, json: JsonFlag = False) -> None:
    """The damaged run is left as it is."""
    found = runs.recover(folder, out)
    if json:
        print_json(found)
        return
    print_text(f"Recovered days 0 to {found['day']} of {folder} into {out}.")
    print_text(f"The copy stops there because {found['damage']}" if found["damage"] else "No damage was found.")


def _show_parting(found: Diff) -> None:
    print_text(f"A is {found['a']}, and B is {found['b']}.")
    if parting := found["parting"]:
        print(f"They part on day {parting['day']}:")
        for side, deeds in (("A", parting["only_a"]), ("B", parting["only_b"])):
            for deed in deeds[:_CALLS_SHOWN]:
                print_text(f"  only {side}: {deed:.200}")
            if len(deeds) > _CALLS_SHOWN:
                print(f"  only {side}: {len(deeds) - _CALLS_SHOWN} more")
    if found["first_different_day"] is None:
        print("Their worlds are the same at the close of every day that both have played.")
    else:
        print(f"Their worlds first differ at the close of day {found['first_different_day']}.")


def _amounts(gap: Gap) -> tuple[str, ...]:
    return f"{gap['a']:15,.2f}", f"{gap['b']:15,.2f}", f"{gap['gap']:+15,.2f}"
