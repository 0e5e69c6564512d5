"""Files of cases or answers: JSON, JSON Lines, TOML or a sheet in, JSON or JSON Lines out."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output, write_whole
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.outputs import append_lines, has_content, require_new_file
from ceosim.replays.input.documents import parse_json, parse_json_records, parse_toml
from ceosim.replays.input.text_files import read_text
from ceosim.replays.output.sheets import SHEET_SUFFIXES, column_key, read_sheet

VERSION = 1

Record = dict[str, Any]
Kind = TypeVar("Kind", bound=msgspec.Struct)

_OTHER_NAMES = {
    "id": ("case", "case_id"),
    "case": ("case_id",),
    "situation": ("text", "prompt"),
    "checklist": ("criteria",),
    "reference": ("reference_answer",),
    "text": ("answer", "response"),
}
_NESTED = ("origin", "evidence", "tool_calls", "effect")
_NAMES = ("id", "case", "author")
_UNSEEN = re.compile(r"[\x00-\x08\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def read_records(path: Path, plural: str, kind: type[msgspec.Struct]) -> list[tuple[str, Record]]:
    """Each record with its place in the file, under the field names of `kind`."""
    fields = {field: _OTHER_NAMES.get(field, ()) for field in kind.__struct_fields__}
    found = _sheet_records(path, fields) if path.suffix.casefold() in SHEET_SUFFIXES else _text_records(path, plural)
    records = [(place, _renamed(place, record, fields)) for place, record in found]
    if not records:
        raise Refused(f"{path} holds no {plural}.")
    if unused := sorted({name for _, record in records for name in record} - {*fields, "version"}):
        log_diagnostic(f"{path}: did not use {some_of(unused)}. The fields are {', '.join(fields)}.", logging.WARNING)
    return records


def convert(record: Record, kind: type[Kind]) -> Kind:
    """A record as a struct of the given kind."""
    check_version(record)
    for field in msgspec.structs.fields(kind):
        if field.required and field.name not in record:
            raise Refused(f"{field.name} is missing")
    for name in record.keys() & _NESTED:
        if isinstance(record[name], str):  # a spreadsheet's cell
            record[name] = parse_json(record[name], name)
    for name in record.keys() & _NAMES:
        if isinstance(record[name], str | int):  # spelled as it will be after a trip through a sheet
            record[name] = plain_name(str(record[name]))
    try:
        return msgspec.convert(record, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Refused(str(error).replace("$.", "")) from None


def plain_name(typed: str) -> str:
    """A name without the differences that cannot be seen, which would make two authors or cases of one."""
    return unicodedata.normalize("NFC", " ".join(_UNSEEN.sub("", typed).split()))


def plain_choice(typed: str) -> str:
    """One of a few fixed words, such as a domain or a verdict, however it was typed."""
    return plain_name(unicodedata.normalize("NFKC", typed)).casefold().removesuffix(".")


def require_writable(path: Path) -> None:
    """Refuse a path at which a new file of records cannot be written."""
    if path.suffix.casefold() not in (".json", ".jsonl"):
        raise Refused(f"{path} must end in .json or .jsonl.")
    require_new_file(path)


def write_records(path: Path, records: Iterable[msgspec.Struct]) -> None:
    """Write records as JSON or JSON Lines, according to the file's suffix."""
    require_writable(path)
    stamped = [_stamped(record) for record in records]
    if path.suffix.casefold() == ".jsonl":
        write_whole(path, msgspec.json.Encoder().encode_lines(stamped))
    else:
        write_whole(path, msgspec.json.format(msgspec.json.encode(stamped)) + b"\n")


def require_appendable(path: Path) -> None:
    """Refuse a path at which records cannot be added one a line."""
    if path.suffix.casefold() != ".jsonl":
        raise Refused(f"{path} must end in .jsonl.")
    check_output(path)
    lines = [line.strip() for line in read_text(path).split("\n") if line.strip()] if has_content(path) else []
    if not all(line.startswith("{") and line.endswith("}") for line in lines):
        raise Refused(f"{path} does not hold one object a line, so nothing can be added to it. Choose another name.")


def append_record(path: Path, record: msgspec.Struct) -> None:
    """To a JSON Lines file."""
    append_lines(path, msgspec.json.encode(_stamped(record)).decode() + "\n")


def _stamped(record: msgspec.Struct) -> Record:
    return {"version": VERSION, **msgspec.to_builtins(record)}


def check_version(record: Record) -> None:
    """Refuse a record of another version of the format."""
    if record.get("version") not in (None, "") and not re.fullmatch(rf"{VERSION}([.,]0+)?", str(record["version"])):
        raise Refused(f"the format's version is {record['version']!r}, and this ceosim reads version {VERSION}")


def _sheet_records(path: Path, fields: dict[str, tuple[str, ...]]) -> Iterator[tuple[str, object]]:
    sheet = read_sheet(path, fields)
    criteria = [column for column in sheet.cells if re.fullmatch(r"criterion_?\d+", column)]
    for index, number in enumerate(sheet.row_numbers):
        record: Record = {column: cells[index] for column, cells in sheet.cells.items()}
        if criteria and "checklist" not in sheet:
            record["checklist"] = [record.pop(column) for column in criteria]
        yield f"{path}, row {number}", record


def _text_records(path: Path, plural: str) -> list[tuple[str, object]]:
    suffix = path.suffix.casefold()
    if suffix not in (".json", ".jsonl", ".toml"):
        raise Refused(f"{path}: a file of {plural} ends in .json, .jsonl, .toml, .csv or .xlsx.")
    text = read_text(path)
    if not text.strip():
        raise Refused(f"{path} is empty, so it holds no {plural}.")
    found: list[tuple[str, object]]
    found = [(str(path), parse_toml(text, str(path)))] if suffix == ".toml" else parse_json_records(text, str(path))
    if len(found) != 1 or not isinstance(found[0][1], dict):
        return found
    document = {column_key(name): value for name, value in found[0][1].items()}
    if plural not in document:
        return found if document.keys() - {"version"} else []
    check_version(document)
    if not isinstance(document[plural], list):
        raise Refused(f"{path} must hold a list of {plural}.")
    return [(f"{path}, entry {number}", record) for number, record in enumerate(document[plural], 1)]


def _renamed(place: str, record: object, fields: dict[str, tuple[str, ...]]) -> Record:
    """Blank fields are dropped, so that they read as missing."""
    if not isinstance(record, dict):
        raise Refused(f"{place} must be an object with the fields {', '.join(fields)}.")
    stripped = {column_key(name): value.strip() if isinstance(value, str) else value for name, value in record.items()}
    renamed = {name: value for name, value in stripped.items() if value not in (None, "")}
    for field, others in fields.items():
        for other in others:
            if field not in renamed and other in renamed:
                renamed[field] = renamed.pop(other)
    return renamed
