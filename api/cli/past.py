"""Reading a run's events and its hidden truth."""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from cyclopts import Parameter

from ceosim.api.cli.options import RunFolder
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text
from ceosim.api.simulation import Simulation
from ceosim.engine.errors import Refused
from ceosim.replays.output.sheets import sheet_text
from ceosim.replays.reading.truth import WORLD_COLUMNS

Days = Annotated[str | None, Parameter(help="A day, or a span such as 30-60.")]

_GROUP_FORMATS = {
    "subscribers": ",",
    "satisfaction": ".2f",
    "reputation": ".3f",
    "quality": ".2f",
    "quality_floor": ".2f",
    "budget": ".2f",
    "market_size": ",",
    "best_channel": "",
}
_WORLD_FORMATS = dict(zip(WORLD_COLUMNS, (".1f", ".2f", ".3f", ".3f"), strict=True))


def log(
    folder: RunFolder,
    /,
    *,
    day: Days = None,
    kind: Annotated[tuple[str, ...], Parameter(help="Such as CompetitorLaunched. May be repeated.")] = (),
    customer: Annotated[int | None, Parameter(help="Tell this customer's story.")] = None,
    json: JsonFlag = False,
) -> None:
    """The log holds what was hidden from the player too."""
    with Simulation.open(folder, read_only=True) as game:
        events = game.events(parse_days(day), kind=kind, customer=customer)
    if json:
        print_json({"events": events})
        return
    for event in events:
        label = "" if customer else f"{event['kind']:<25}"
        print_text(f"day {event['day']:<5}{label}{' '.join(event['text'].split())}".rstrip())


def truth(
    folder: RunFolder,
    /,
    *,
    day: Days = None,
    group: Annotated[str | None, Parameter(help="Follow one group, such as S1, from day to day.")] = None,
    csv: Annotated[bool, Parameter(help="Print every column as CSV.")] = False,
    json: JsonFlag = False,
) -> None:
    """With neither --day nor --group, it shows all groups on the last day played."""
    with Simulation.open(folder, read_only=True) as game:
        rows = game.truth(game.day if day is None and group is None else parse_days(day), group=group)
    if json:
        print_json({"rows": rows})
    elif csv:
        sys.stdout.write(sheet_text(list(rows[0]), [list(row.values()) for row in rows]))
    elif group or rows[0]["day"] != rows[-1]["day"]:
        _print_columns(rows, {"day": "", "group": "", **_GROUP_FORMATS, **_WORLD_FORMATS})
    else:
        _print_columns(rows[:1], {"day": "", **_WORLD_FORMATS})
        print()
        _print_columns(rows, {"group": "", "discovered": "", **_GROUP_FORMATS})


def _print_columns(rows: Sequence[Mapping[str, Any]], formats: dict[str, str]) -> None:
    cells = ([None if row[name] is None else format(row[name], form) for name, form in formats.items()] for row in rows)
    print_table([name.replace("_", " ") for name in formats], cells)


def parse_days(text: str | None) -> range | None:
    """The days that `--day` names."""
    if text is None:
        return None
    if not (span := re.fullmatch(r"\s*(\d{1,9})\s*(?:(?:-|–|:|\.\.)\s*(\d{1,9}))?\s*", text)):
        raise Refused(f"--day takes a day such as 30, or a span such as 30-60, not {text!r:.40}.")
    return range(int(span[1]), int(span[2] or span[1]) + 1)
