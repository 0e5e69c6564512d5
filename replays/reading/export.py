"""A run as files for other tools: CSV, a plan, and datasets."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from ceosim.domain.command import Data
from ceosim.domain.names import MAX_INPUT_BYTES
from ceosim.domain.views.tables.projectors import PROJECTORS
from ceosim.engine.errors import Refused, unknown_name
from ceosim.engine.store.whole_files import check_output, whole_folder
from ceosim.replays.output.sheets import write_sheet
from ceosim.replays.reading.recorded_plan import recorded_plan
from ceosim.replays.reading.series import Series
from ceosim.replays.reading.truth import truth
from ceosim.replays.run.database import open_tables
from ceosim.replays.run.history import History

TABLES = tuple(projector.table for projector in PROJECTORS)
USUAL_PARTS = ("daily", "groups", "truth", "plan")

_SERIES: dict[str, Callable[[History], Iterable[Data]]] = {
    "daily": lambda history: Series(history).company_rows(),
    "groups": lambda history: Series(history).group_rows(),
    "truth": truth,
}
_PLAN_FILE, _SCENARIO_FILE = "plan.json", "scenario.json"


class Datasets(NamedTuple):
    """Parts that another module writes: the file of each, and the function that writes those that are wanted."""

    files: Mapping[str, str]
    write: Callable[[Mapping[str, Path]], None]


def export(history: History, folder: Path, parts: Sequence[str], datasets: Datasets) -> Data:
    """Write parts of a run. Returns the `files` and, with a plan, the command to `play_back` and any `caveats`."""
    names = list(dict.fromkeys(name for part in parts or USUAL_PARTS for name in _named(part, datasets)))
    sheets = {name: folder / f"{name}.csv" for name in names if name != "plan" and name not in datasets.files}
    wanted = {name: datasets.files[name] for name in names if name in datasets.files}
    check_output(folder, folder=True)
    documents, result = _plan_documents(history, folder) if "plan" in names else ({}, {})
    require_no_files(files := [*sheets.values(), *documents, *(folder / file for file in wanted.values())])
    with whole_folder(folder) as draft:
        if wanted:
            datasets.write({name: draft / file for name, file in wanted.items()})
        for file, content in documents.items():
            (draft / file.name).write_bytes(content)
        for name, file in sheets.items():
            if name in _SERIES:
                _write_rows(draft / file.name, iter(_SERIES[name](history)))
            else:
                _write_table(draft / file.name, history, name)
    return {"files": [str(file) for file in files], **result}


def require_no_files(files: Iterable[Path]) -> None:
    """Refuse an export that would overwrite a file."""
    if taken := next((file for file in files if file.exists()), None):
        raise Refused(f"{taken} already exists. Choose another folder, or delete it first.")


def _named(part: str, datasets: Datasets) -> Sequence[str]:
    name = part.lower().removesuffix(".csv")
    if name not in (choices := (*USUAL_PARTS, *datasets.files, "tables", *TABLES)):
        raise unknown_name("part of a run", part, choices)
    return TABLES if name == "tables" else [name]


def _write_rows(file: Path, rows: Iterator[Data]) -> None:
    first = next(rows, {})
    write_sheet(file, list(first), (list(row.values()) for row in chain([first], rows)))


def _write_table(file: Path, history: History, table: str) -> None:
    with open_tables(history.log, None).whole_table(table) as cursor:
        write_sheet(file, [column[0] for column in cursor.description], cursor)


def _plan_documents(history: History, folder: Path) -> tuple[dict[Path, bytes], Data]:
    plan, rules, changes, caveats = recorded_plan(history)
    documents: dict[Path, object] = {folder / _PLAN_FILE: plan}
    command = ["ceosim", "run", "--agent", str(folder / _PLAN_FILE), "--seed", history.start.seed, "--rules", rules]
    if changes:
        documents[folder / _SCENARIO_FILE] = changes
        command += ["--scenario", str(folder / _SCENARIO_FILE)]
    contents = {file: msgspec.json.format(msgspec.json.encode(data)) + b"\n" for file, data in documents.items()}
    if len(contents[folder / _PLAN_FILE]) > MAX_INPUT_BYTES:
        contents[folder / _PLAN_FILE] = msgspec.json.encode(plan)
    if len(contents[folder / _PLAN_FILE]) > MAX_INPUT_BYTES:
        caveats.append(f"the plan is past the limit of {MAX_INPUT_BYTES >> 20} MiB for a plan file")
    return contents, {"play_back": shlex.join(command), "caveats": caveats}
