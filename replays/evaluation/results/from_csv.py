"""Results from a sheet: a sweep's, re-saved or not, or any other with an agent and a final cash in each row."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeVar, get_args

from msgspec.structs import replace

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.results.kept import games_folder, run_folder, series_file
from ceosim.replays.evaluation.results.result import Result, Setting, Status
from ceosim.replays.input.workbooks import StoredNumber
from ceosim.replays.output.sheets import Sheet, column_key, read_sheet

T = TypeVar("T")

FORMAT_VERSION = 1
_LARGEST_NUMBER = 1e18
_COLUMNS = {
    "agent": ("model", "team"),
    "final_cash": ("cash", "score"),
    "status": ("outcome",),
    "cost_usd": ("cost",),
    **dict.fromkeys(("seed", "survival_days", "scored", "agent_id", "format_version"), ()),
    **dict.fromkeys(Setting.__struct_fields__, ()),
}
_STATUSES: dict[str, Status] = {status: status for status in get_args(Status)}
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(("no", "n", "false", "0"), False)


def read_results(path: Path) -> list[Result]:
    """The results in a CSV file or a workbook."""
    results = _results_in(read_sheet(path, _COLUMNS, required=("agent", "final_cash")))
    if not games_folder(path).is_dir():
        return results
    runs = (run_folder(path, each.agent, each.agent_id, each.setting.scenario_id, each.seed) for each in results)
    return [replace(each, series=series_file(run)) for each, run in zip(results, runs, strict=True)]


def results_of_rows(rows: Sequence[Mapping[str, Any]]) -> list[Result]:
    """The results in rows that have a sheet's columns, as a sweep's do."""
    cells = {column: [_cell(row.get(column)) for row in rows] for column in _COLUMNS}
    results = _results_in(Sheet("the results", ",", list(range(1, len(rows) + 1)), cells))
    return [
        replace(result, series=Path(file)) if isinstance(file := row.get("series"), str) else result
        for result, row in zip(results, rows, strict=True)
    ]


def _cell(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, Integral):
        return "" if math.isnan(value) else StoredNumber(repr(float(value)))  # a frame holds a blank as NaN
    return "" if value is None else str(value).strip()


def _results_in(sheet: Sheet) -> list[Result]:
    if (version := max(filter(None, sheet.integers("format_version")), default=0)) > FORMAT_VERSION:
        raise Refused(
            f"{sheet.source} has format version {version}, and this ceosim reads up to {FORMAT_VERSION}. Upgrade it."
        )
    agents, agent_ids, seeds = sheet.texts("agent"), sheet.texts("agent_id"), sheet.integers("seed")
    cash, costs, survivals = _amounts(sheet, "final_cash"), _amounts(sheet, "cost_usd"), _days(sheet, "survival_days")
    statuses, scored = _words(sheet, "status", _STATUSES), _words(sheet, "scored", _YES_OR_NO)
    settings = map(
        Setting,
        sheet.texts("scenario"),
        sheet.texts("scenario_id"),
        map(str.lower, sheet.texts("rules")),
        sheet.integers("rules_version"),
        _days(sheet, "days"),
    )
    results = []
    for index, setting in enumerate(settings):
        if not agents[index]:
            raise sheet.refusal(index, "agent", "is blank. Name the agent, or delete the row.")
        if cash[index] is None and statuses[index] in (None, "horizon"):
            raise sheet.refusal(index, "final_cash", "is blank. Give the cash, or a status such as crashed.")
        results.append(
            Result(
                agent=agents[index],
                agent_id=agent_ids[index].lower(),
                setting=setting,
                seed=seeds[index],
                status=statuses[index] or ("bankrupt" if (cash[index] or 0) < 0 else "horizon"),
                final_cash=cash[index],
                survival_days=survivals[index],
                scored=scored[index],
                cost_usd=costs[index],
            )
        )
    return results


def _amounts(sheet: Sheet, column: str) -> list[float | None]:
    amounts = sheet.numbers(column)
    for index, amount in enumerate(amounts):
        if amount and abs(amount) > _LARGEST_NUMBER:
            raise sheet.refusal(index, column, f"is past the limit of {_LARGEST_NUMBER:g}.")
    return amounts


def _days(sheet: Sheet, column: str) -> list[int | None]:
    days = sheet.integers(column)
    for index, count in enumerate(days):
        if count and not 0 < count < _LARGEST_NUMBER:
            raise sheet.refusal(index, column, "is not a number of days.")
    return days


def _words(sheet: Sheet, column: str, meanings: Mapping[str, T]) -> list[T | None]:
    keys = {text: column_key(text) for text in set(sheet.texts(column))}
    for index, text in enumerate(sheet.texts(column)):
        if text and keys[text] not in meanings:
            raise sheet.refusal(index, column, f"is none of: {', '.join(meanings)}.")
    return [meanings.get(keys[text]) for text in sheet.texts(column)]
