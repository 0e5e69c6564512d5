"""From CSV files and workbooks to one log."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.audit import vocabulary
from ceosim.replays.evaluation.audit.chronology import moments
from ceosim.replays.evaluation.audit.log import HIDDEN, PUBLIC, STATUSES, Log, Submission
from ceosim.replays.output.sheets import Sheet, read_sheet

LOG_NAME = "submissions.csv"
_LARGEST_NUMBER = 1e30
_YES, _NO = ("true", "yes", "y", "1", "x"), ("false", "no", "n", "0")


@dataclass
class _Row:
    sheet: Sheet
    index: int
    values: dict[str, Any] = field(default_factory=dict)  # by column, without the blanks

    def absorb(self, other: "_Row") -> None:
        for column, value in other.values.items():
            if self.values.setdefault(column, value) != value:
                earlier = f"{self.sheet.source}, row {self.sheet.row_numbers[self.index]}"
                problem = f"disagrees with {earlier}, which is the same submission. Give each submission its own id."
                raise other.sheet.refusal(other.index, column, problem)


def read_log(
    paths: Sequence[Path],
    *,
    hidden: Path | None = None,
    mapping: Mapping[str, str] | None = None,
    statuses: Mapping[str, str] | None = None,
    lower_is_better: bool = False,
) -> Log:
    """Files with a status or a public score list submissions. Any other file adds columns to those."""
    sheets = _read_sheets(paths, hidden, vocabulary.checked_mapping(mapping or {}))
    lists = [sheet for sheet in sheets if PUBLIC in sheet or "status" in sheet] or sheets[:1]
    reader = _Reader(vocabulary.status_meanings(statuses or {}))
    sign = -1 if lower_is_better else 1
    listed = [row for sheet in lists for row in reader.rows(sheet)]
    rows = _in_time_order(_without_repeats(listed))
    if not rows:
        raise Refused(f"{lists[0].source} has a header but no submissions.")
    remarks = []
    if len(rows) < len(listed):
        remarks.append(f"Rows that repeat an id were merged: {len(listed) - len(rows):,} of {len(listed):,}.")
    for sheet in sheets:
        if not any(sheet is other for other in lists):
            _join(rows, reader.rows(sheet), sign)
    columns = list(dict.fromkeys(column for sheet in sheets for column in sheet.cells))
    used = [column for column in columns if column in vocabulary.COLUMNS or vocabulary.is_numeric(column)]
    if unused := sorted(set(columns) - set(used)):
        remarks.append(f"Columns not used: {', '.join(unused)}. Map one with --column NAME=HEADER.")
    if "team" not in used:
        remarks.append("There is no team column, so each submission counts as a team of its own.")
    return Log(_submissions(rows), used, sign, remarks)


def _read_sheets(paths: Sequence[Path], hidden: Path | None, mapping: dict[str, str]) -> list[Sheet]:
    files = [path / LOG_NAME if path.is_dir() else path for path in paths]
    if not files:
        raise Refused(f"name a CSV or .xlsx file, or a contest's folder with a {LOG_NAME} in it.")
    if len({path.resolve() for path in files}) < len(files):
        raise Refused("a file is named twice, which would count its submissions twice.")
    several = len(files) > 1 or hidden is not None
    sheets = [read_sheet(path, vocabulary.COLUMNS, mapping=mapping, one_of_many=several) for path in files]
    if hidden:
        sheet = read_sheet(hidden, vocabulary.COLUMNS, mapping=mapping, one_of_many=True)
        scores = sheet.cells.get(HIDDEN, sheet.cells.get(PUBLIC))
        if scores is None:
            raise Refused(f"{hidden} has no score column. Name it with --column {HIDDEN}=HEADER.")
        sheet.cells = {key: sheet.cells[key] for key in ("id", "team", "track") if key in sheet} | {HIDDEN: scores}
        sheets.append(sheet)
    for sheet in sheets:
        sheet.cells = {vocabulary.spelled(column): texts for column, texts in sheet.cells.items()}
    for column, header in mapping.items():
        if not any(column in sheet for sheet in sheets):
            raise Refused(f"--column {column}={header}: none of the files has that header.")
    if not any(column in sheet for sheet in sheets for column in ("status", "cause")) and not any(
        vocabulary.is_numeric(column) for sheet in sheets for column in sheet.cells
    ):
        raise Refused(
            f"{files[0]} has no score or status column, only: {', '.join(list(sheets[0].cells)[:30])[:300]}. "
            f"Name one with --column {PUBLIC}=HEADER or --column status=HEADER."
        )
    return sheets


class _Reader:
    """Turns cells into values. A name keeps its first spelling, whatever its letter case and spacing later."""

    def __init__(self, status_meanings: Mapping[str, str]) -> None:
        self._status_meanings = status_meanings
        self._spellings: dict[tuple[str, str], str] = {}

    def rows(self, sheet: Sheet) -> list[_Row]:
        rows = [_Row(sheet, index) for index in range(len(sheet))]
        for column in sheet.cells:
            for row, value in zip(rows, self._values(sheet, column), strict=False):
                if value is not None and value != "":
                    row.values[column] = value
        return [row for row in rows if row.values]

    def _values(self, sheet: Sheet, column: str) -> Sequence[object]:
        texts = sheet.texts(column)
        if vocabulary.is_numeric(column):
            numbers = sheet.numbers(column)
            for index, number in enumerate(numbers):
                if number is not None and abs(number) > _LARGEST_NUMBER:
                    raise sheet.refusal(index, column, f"is past the limit of {_LARGEST_NUMBER:g}. Leave it empty.")
            return numbers
        if column in ("team", "track", "cause"):
            names = (" ".join(text.split()) for text in texts)
            return [self._spellings.setdefault((column, _folded(name)), name) for name in names]
        if column == "status":
            fix = f"is not a known status. Say what it means with --status WORD={'|'.join(STATUSES)}."
            return _looked_up(sheet, column, self._status_meanings, fix)
        if column == "selected":
            answers = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)
            return _looked_up(sheet, column, answers, "is neither yes nor no. Write one of those, or leave it empty.")
        if column == "submitted_at":
            return moments(sheet, column)
        return [re.sub(r"^(\d+)[.,]0+$", r"\1", text) for text in texts] if column == "id" else []


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().removesuffix(".") or name


def _looked_up(sheet: Sheet, column: str, meanings: Mapping[str, object], fix: str) -> list[object]:
    texts = sheet.texts(column)
    found = {text: meanings.get(vocabulary.status_key(text)) for text in dict.fromkeys(texts) if text}
    for text, meaning in found.items():
        if meaning is None:
            raise sheet.refusal(texts.index(text), column, fix)
    return [found.get(text) for text in texts]


def _without_repeats(rows: list[_Row]) -> list[_Row]:
    kept: dict[object, _Row] = {}
    for number, row in enumerate(rows):
        kept.setdefault(row.values.get("id", number), row).absorb(row)
    return list(kept.values())


def _in_time_order(rows: list[_Row]) -> list[_Row]:
    """By date, with the undated last; then by id if all ids are numbers; then as listed."""
    ids = [row.values["id"] for row in rows if "id" in row.values]
    if all(one.isdecimal() and len(one) < 100 for one in ids):
        rows = sorted(rows, key=lambda row: int(row.values["id"]) if "id" in row.values else math.inf)
    return sorted(rows, key=lambda row: row.values.get("submitted_at", math.inf))


def _join(rows: list[_Row], additions: list[_Row], sign: int) -> None:
    """By id where both sides have one. Otherwise by team and track, to the submission that stands for the team."""
    by_id = {row.values["id"]: row for row in rows if "id" in row.values}
    by_team: dict[str, dict[str, _Row]] = {}
    for track in Log(_submissions(rows), [], sign, []).tracks:
        for entry in track.entries:
            by_team.setdefault(entry.team, {})[track.name] = rows[entry.position - 1]
    for addition in additions:
        key = "id" if by_id and "id" in addition.values else "team"
        if key == "id":
            matches = [by_id[addition.values["id"]]] if addition.values["id"] in by_id else []
        else:
            entries = by_team.get(addition.values.get("team", ""), {})
            matches = [row for track, row in entries.items() if addition.values.get("track", track) == track]
        if len(matches) != 1:
            problem = "is in several tracks" if matches else "matches no finished submission"
            raise addition.sheet.refusal(addition.index, key, f"{problem}. Give its id, or its team and track.")
        matches[0].absorb(addition)


def _submissions(rows: list[_Row]) -> list[Submission]:
    has_teams = any("team" in row.sheet for row in rows)
    submissions = []
    for position, row in enumerate(rows, start=1):
        values = row.values
        name = values.get("id", f"#{position}")
        numbers = {column: value for column, value in values.items() if vocabulary.is_numeric(column)}
        implied = "failed" if "cause" in values else "finished" if numbers else "pending"
        submissions.append(
            Submission(
                id=name,
                position=position,
                team=values.get("team", "") if has_teams else name,
                track=values.get("track", ""),
                status=values.get("status", implied),
                cause=values.get("cause", ""),
                selected=values.get("selected", False),
                numbers=numbers,
            )
        )
    return submissions
