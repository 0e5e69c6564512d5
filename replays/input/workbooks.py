"""The worksheets of a spreadsheet's own file, as rows of text."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from ceosim.engine.errors import Refused
from ceosim.replays.input.text_files import MAX_TEXT_BYTES, require_file

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_CELLS = 10_000_000
_MAX_UNPACKED_BYTES = 8 * MAX_TEXT_BYTES
_FIRST_INEXACT_WHOLE = 1e15  # spreadsheets keep 15 digits


class StoredNumber(str):
    """A cell that the workbook holds as a number, so that its decimal mark is in no doubt."""


class BareFormula(str):
    """A formula that was saved without its result, as programs other than spreadsheets save them."""


def is_workbook(path: Path) -> bool:
    """Whether a file is named as a spreadsheet names its own."""
    return path.suffix.casefold() in WORKBOOK_SUFFIXES


def read_worksheets(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each worksheet that is not hidden, from row 1 on, by the worksheet's name."""
    require_file(path)
    try:
        _check_unpacked_size(path)
        with CalamineWorkbook.from_path(path) as book:
            shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            worksheets = {name: _rows(path, book.get_sheet_by_name(name)) for name in shown}
        if path.suffix.casefold() in (".xlsx", ".xlsm"):
            for name, row, column, text in _cells_without_values(path):
                if name in worksheets:
                    _put(worksheets[name], row, column, text)
    except PasswordError:
        raise Refused(f"{path} has a password. Save a copy without one.") from None
    except (CalamineError, BadZipFile, ElementTree.ParseError, KeyError, OSError) as error:
        raise Refused(f"{path} cannot be read as a workbook ({error}). Save it again as .xlsx or .csv.") from None
    return worksheets


def _check_unpacked_size(path: Path) -> None:
    if is_zipfile(path):
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise Refused(f"{path} unpacks to more than the limit of {_MAX_UNPACKED_BYTES >> 20} MiB.")


def _rows(path: Path, worksheet: CalamineSheet) -> list[list[str]]:
    last_row, last_column = worksheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MAX_CELLS:
        raise Refused(
            f"{path}, worksheet {worksheet.name!r}, reaches row {last_row + 1:,} and column {last_column + 1:,}, "
            f"which is past the limit of {MAX_CELLS:,} cells. Delete any stray cell."
        )
    rows = [list(map(_text, row)) for row in worksheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in worksheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:  # a cell that is merged down over rows holds for each of them
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return StoredNumber(int(value) if abs(value) < _FIRST_INEXACT_WHOLE and value == int(value) else float(value))
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return unicodedata.normalize("NFC", str(value).replace("\r\n", "\n").strip())


def _cells_without_values(path: Path) -> Iterator[tuple[str, int, int, str]]:
    """The worksheet, row, column and text of each error and bare formula. Calamine reads both as empty cells."""
    with ZipFile(path) as archive:
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.attrib["Id"]: PurePosixPath("/xl", link.attrib["Target"]) for link in links}
        for worksheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
            link = next(value for key, value in worksheet.items() if key.endswith("}id"))
            with archive.open(str(parts[link]).lstrip("/")) as part:
                for _, element in ElementTree.iterparse(part):
                    if element.tag.endswith("}row"):
                        for cell in element:
                            if (text := _error_or_bare_formula(cell)) and "r" in cell.attrib:
                                yield worksheet.attrib["name"], *_row_and_column(cell.attrib["r"]), text
                        element.clear()


def _error_or_bare_formula(cell: ElementTree.Element) -> str | None:
    contents = {child.tag.rpartition("}")[2]: child.text or "" for child in cell}
    if cell.get("t") == "e":
        return contents.get("v")
    if "f" in contents and not contents.get("v") and cell.get("t") != "str":  # a result may be empty text
        return BareFormula(f"={contents['f']}")
    return None


def _row_and_column(reference: str) -> tuple[int, int]:
    """`B3` is (2, 1)."""
    if not (parts := re.fullmatch(r"([A-Z]{1,3})([1-9]\d{0,6})", reference)):
        raise KeyError(reference)
    column = 0
    for letter in parts[1]:
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(parts[2]) - 1, column - 1


def _put(rows: list[list[str]], row: int, column: int, text: str) -> None:
    rows.extend([] for _ in range(row + 1 - len(rows)))
    rows[row] += [""] * (column + 1 - len(rows[row]))
    rows[row][column] = text
