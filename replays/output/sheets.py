"""Tables as people and spreadsheets save them, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import logging
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import Refused, unknown_name
from ceosim.engine.store.whole_files import check_output, whole_file
from ceosim.replays.input.text_files import read_text
from ceosim.replays.input.workbooks import WORKBOOK_SUFFIXES, BareFormula, StoredNumber, is_workbook, read_worksheets

SHEET_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)

_SEPARATORS = ",;\t|"
_ROWS_SEARCHED_FOR_HEADER = 30
_NO_NUMBER = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none", "\\n"}
_BARE_FORMULA = "is a formula that was saved without its result. Open the file in a spreadsheet, and save it."
# A spreadsheet would run this as a formula. Leading apostrophes match too, so that guarding can be undone.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_PLAIN_CHARACTERS = str.maketrans("０１２３４５６７８９．，＋－−", "0123456789.,+--", "$")
_NUMBER_BY_DECIMAL_MARK = {
    mark: re.compile(rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?([eE][+-]?\d+)?")
    for mark, group in (".,", ",.")
}


def column_key(header: str) -> str:
    """`Public Score`, `public-score` and `PUBLIC_SCORE` all name the column `public_score`."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", header).casefold()))


@dataclass
class Sheet:
    """A table read by column. A column that the file lacks reads as blank."""

    source: str
    separator: str
    row_numbers: list[int]  # as a spreadsheet shows them
    cells: dict[str, list[str]]  # by column key
    _marks_in_use: set[str] | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __contains__(self, column: str) -> bool:
        return column in self.cells

    def texts(self, column: str) -> list[str]:
        return self.cells.get(column) or [""] * len(self)

    def numbers(self, column: str) -> list[float | None]:
        """Blank cells, and those such as `N/A`, are None."""
        marks = self._decimal_marks(column)
        return [self._number(index, column, text, marks) for index, text in enumerate(self.texts(column))]

    def integers(self, column: str) -> list[int | None]:
        """Plain digits are read exactly, however many there are: seeds may have 128 bits."""
        integers: list[int | None] = []
        for index, (text, number) in enumerate(zip(self.texts(column), self.numbers(column), strict=True)):
            if re.fullmatch(r"[+-]?[0-9]{1,400}", text):
                integers.append(int(text))
            elif number is None or (number.is_integer() and abs(number) < 1e11):  # above, spreadsheets drop digits
                integers.append(None if number is None else int(number))
            else:
                raise self.refusal(index, column, "is not an exact whole number. Write it in plain digits.")
        return integers

    def refusal(self, index: int, column: str, problem_and_fix: str) -> Refused:
        value = self.texts(column)[index][:60]
        return Refused(f"{self.source}, row {self.row_numbers[index]}, column {column}: {value!r} {problem_and_fix}")

    def _decimal_marks(self, column: str) -> set[str]:
        """The marks that may be meant in a cell like `1,234`, going by its column and then by the whole sheet."""
        if marks := _marks_proved_by(self.texts(column)):
            return marks
        if self._marks_in_use is None:
            self._marks_in_use = _marks_proved_by(text for texts in self.cells.values() for text in texts)
        return self._marks_in_use

    def _number(self, index: int, column: str, text: str, marks: set[str]) -> float | None:
        if isinstance(text, StoredNumber):
            return float(text)
        if isinstance(text, BareFormula):
            raise self.refusal(index, column, _BARE_FORMULA)
        if text.casefold() in _NO_NUMBER:
            return None
        readings = _readings(text)
        if not readings or not all(map(math.isfinite, readings.values())):
            raise self.refusal(index, column, "is not a number. Write one such as 1234.5, or leave the cell empty.")
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if len(marks) == 1:
            return readings[next(iter(marks))]
        if "." in text and self.separator != ";" and not marks:
            return readings["."]
        low, high = sorted(readings.values(), key=abs)
        raise self.refusal(index, column, f"could be {low:g} or {high:g}. Write {low:.4f} or {high:.0f}.")


class _Table(NamedTuple):
    """A header and the numbered rows below it."""

    source: str
    separator: str
    header: list[str]
    rows: Iterable[tuple[int, list[str]]]


def read_sheet(
    path: Path,
    columns: Mapping[str, Sequence[str]],
    required: Iterable[str] = (),
    mapping: Mapping[str, str] | None = None,
    *,
    one_of_many: bool = False,
) -> Sheet:
    """Read a CSV file or a workbook. Columns that the caller does not list are kept, under their `column_key`.

    `columns` gives each column that the caller knows with the other headers it may go by, best first; the header
    row is found by them. `mapping` is the user's own choice, from a column to its header in the file, and wins.
    If the file is `one_of_many` that share the mapping, it need not have every mapped header.
    """
    mapping = {column_key(column): header for column, header in (mapping or {}).items()}
    known = {column_key(name) for name in (*columns, *mapping.values(), *(n for ns in columns.values() for n in ns))}
    source, separator, header, rows = (_workbook_table if is_workbook(path) else _csv_table)(path, known)
    if one_of_many:
        mapping = {column: name for column, name in mapping.items() if column_key(name) in map(column_key, header)}
    positions = _positions(source, header, columns, mapping)
    for column in required:
        if column not in positions:
            found = ", ".join(name[:40] for name in header[:30] if name)
            raise Refused(f"{source} has no column {column!r}. Add it or rename one. Its header is: {found}.")
    sheet = Sheet(source, separator, [], {column: [] for column in positions})
    for number, row in rows:
        if not any(row) or row == header or _is_comment(row, header):
            continue
        if extra := next(filter(None, row[len(header) :]), None):
            raise Refused(
                f"{path}, row {number}: {extra[:60]!r} lies past the header's last column. "
                f"Put quotes around any value that holds {separator!r}."
            )
        sheet.row_numbers.append(number)
        for column, position in positions.items():
            cell = row[position] if position < len(row) else ""
            sheet.cells[column].append(unguarded(cell))
    if _ends_with_totals(sheet):
        sheet.row_numbers.pop()
        for cells in sheet.cells.values():
            cells.pop()
    for column in positions.keys() & {*columns, *mapping}:
        for index, cell in enumerate(sheet.cells[column]):
            if isinstance(cell, BareFormula):
                raise sheet.refusal(index, column, _BARE_FORMULA)
    return sheet


def sheet_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """CSV in which numbers stay numbers, None is blank, and text that looks like a formula gains an apostrophe."""
    text = io.StringIO()
    _write_rows(text, header, rows)
    return text.getvalue()


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def has_header(path: Path, columns: Sequence[str]) -> bool:
    """Whether the file is empty, or is a sheet that was written with exactly these columns."""
    if not path.is_file():
        return False
    with path.open("rb") as existing:
        return existing.readline(4096).strip() in (b"", ",".join(columns).encode())


def check_sheet_output(path: Path, *, replace: bool = False) -> None:
    """Refuse a place where a CSV file cannot be written. A file that exists is refused, unless it is to be replaced."""
    if is_workbook(path):
        raise Refused(f"{path} would be written as CSV, which spreadsheets open too. Name it {path.stem}.csv.")
    if path.exists() and not replace:
        raise Refused(f"{path} already exists. Choose another name, or delete it first.")
    check_output(path)


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, replace: bool = False) -> None:
    """Write a CSV file whole, if `check_sheet_output` allows it."""
    check_sheet_output(path, replace=replace)
    with whole_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        _write_rows(file, header, rows)


def _write_rows(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)


def _guarded(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _is_comment(row: list[str], header: list[str]) -> bool:
    """A remark alone in its row. A workbook, and the CSV that a spreadsheet saves, fill that row with blank cells."""
    if len(header) < 2 or not row[0].startswith(("#", "```")):
        return False
    # With blank cells after it, `#1` or `#N/A` may be a value.
    return len(row) == 1 or (not any(row[1:]) and bool(re.match(r"#+(\s|$)|```", row[0])))


def _rows(path: Path, text: str, separator: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    number = 0
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for number, row in enumerate(reader, start=1):
            yield number, [unicodedata.normalize("NFC", cell.strip()) for cell in row]
    except csv.Error as error:
        if strict:
            raise Refused(f"{path}, row {number + 1}: {error}. Check that each quote is closed or doubled.") from None


def _csv_table(path: Path, known: set[str]) -> _Table:
    text = read_text(path, save_as="'CSV UTF-8' or .xlsx")
    candidates = [
        (_header_likeness(number, row, known), separator, number, row)
        for separator in _SEPARATORS
        for number, row in islice(_rows(path, text, separator, strict=False), _ROWS_SEARCHED_FOR_HEADER)
        if any(row)
    ]
    if not candidates:
        raise Refused(f"{path} is empty.")
    _, separator, number, header = max(candidates, key=lambda candidate: candidate[0])
    return _Table(str(path), separator, header, islice(_rows(path, text, separator), number, None))


def _workbook_table(path: Path, known: set[str]) -> _Table:
    """The worksheet with the most known names in its header. One that has only a header comes last."""
    tables, fits = {}, {}
    for name, rows in read_worksheets(path).items():
        if filled := [(number, row) for number, row in enumerate(rows, start=1) if any(row)]:
            at, header = max(
                filled[:_ROWS_SEARCHED_FOR_HEADER], key=lambda row: _header_likeness(row[0], row[1], known)
            )
            below = [(number, row[: len(header)]) for number, row in filled if number > at]
            tables[name] = _Table(f"{path}, worksheet {name!r}", ",", header, below)
            names_known = _header_likeness(at, header, known)[0]
            fits[name] = (bool(names_known and below), names_known)
    if not tables:
        raise Refused(f"{path} is empty.")
    best, *others = sorted(fits, key=fits.__getitem__, reverse=True)
    for other in others:
        has_rows, names_known = fits[other]
        if has_rows and fits[other] == fits[best]:
            raise Refused(f"{path}: the worksheets {best!r} and {other!r} both fit. Hide one, or save each as a file.")
        if has_rows and names_known > 1:
            log_diagnostic(f"{path}: read the worksheet {best!r}, and not {other!r}.", logging.WARNING)
    return tables[best]


def _header_likeness(number: int, row: list[str], known: set[str]) -> tuple[int, int, int]:
    """The header is the row with the most known names; failing any, the first with several cells."""
    return len(known.intersection(map(column_key, row))), min(sum(map(bool, row)), 2), -number


def _positions(
    source: str, header: list[str], columns: Mapping[str, Sequence[str]], mapping: Mapping[str, str]
) -> dict[str, int]:
    unclaimed: dict[str, int] = {}
    for position, key in enumerate(map(column_key, header)):
        if key in unclaimed:
            raise Refused(f"{source} has two columns named {header[position]!r}. Rename or delete one.")
        if key:
            unclaimed[key] = position
    positions = {}
    for column, name in mapping.items():
        if column_key(name) not in unclaimed:
            raise Refused(f"{source}: {unknown_name('column', name, filter(None, header))}")
        positions[column] = unclaimed[column_key(name)]
    for name in mapping.values():
        unclaimed.pop(column_key(name), None)
    for column, others in columns.items():
        present = [key for key in map(column_key, (column, *others)) if key in unclaimed]
        if present and column not in positions:
            positions[column] = unclaimed.pop(present[0])
    return dict(sorted((unclaimed | positions).items(), key=lambda item: item[1]))


def _ends_with_totals(sheet: Sheet) -> bool:
    """A last row that starts with `Total` and holds a column's sum. Without such a sum, `Total` is somebody's name."""
    if len(sheet) < 2:
        return False
    label = next(filter(None, (cells[-1] for cells in sheet.cells.values())), "")
    if column_key(label) not in ("total", "totals", "grand_total", "sum"):
        return False
    if any(isinstance(cells[-1], BareFormula) for cells in sheet.cells.values()):
        return True
    for column in sheet.cells:
        with suppress(Refused):  # a column of text
            *above, last = sheet.numbers(column)
            if last and math.isclose(last, sum(filter(None, above)), rel_tol=1e-4):
                return True
    return False


def _readings(text: str) -> dict[str, float]:
    """The cell's value under each decimal mark with which it is a number."""
    text = re.sub(r"\s", " ", text.translate(_PLAIN_CHARACTERS)).strip()
    if text.startswith("(") and text.endswith(")"):  # as accountants write a loss
        text = f"-{text[1:-1]}"
    elif text.endswith("-"):
        text = f"-{text[:-1]}"
    return {
        mark: float(re.sub(rf"[^\deE+{mark}-]", "", text).replace(mark, "."))
        for mark, pattern in _NUMBER_BY_DECIMAL_MARK.items()
        if pattern.fullmatch(text)
    }


def _marks_proved_by(texts: Iterable[str]) -> set[str]:
    typed = {text for text in texts if not isinstance(text, StoredNumber)}
    readings = (_readings(text) for text in typed if "." in text or "," in text)
    return {mark for reading in readings if len(reading) == 1 for mark in reading}
