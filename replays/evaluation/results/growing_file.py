"""A results file that grows by a whole row at a time, so that it can be read while a sweep runs, and resumed."""

import csv
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from msgspec.structs import asdict

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import append_whole, write_whole
from ceosim.replays.evaluation.results.from_csv import FORMAT_VERSION, read_results
from ceosim.replays.evaluation.results.kept import number
from ceosim.replays.evaluation.results.result import Result
from ceosim.replays.output.sheets import check_sheet_output, sheet_text, unguarded
from ceosim.replays.reading.scoring import Score

Row = Mapping[str, Any]

_LEADING = (
    "agent",
    "scenario",
    "seed",
    "status",
    "score",
    "final_cash",
    "survival_days",
    "digest",
    "seconds",
    "cause",
    "detail",
    "rules",
    "days",
    "scored",
    "scenario_id",
    "agent_id",
    "rules_version",
)
_TEXTS = ("agent", "scenario", "status", "digest", "cause", "detail", "rules", "scored", "scenario_id", "agent_id")


def measure_columns(score: Score) -> dict[str, Any]:
    """Each measure once, under the name that `ceosim audit` reads if there is one."""
    audited = score.audit_columns()
    return {
        name: value
        for name, value in asdict(score).items()
        if name != "outcome" and audited.keys().isdisjoint({f"behaviour_{name}", name.replace("refused_", "mode_")})
    } | audited


_UNMEASURED: dict[str, Any] = dict.fromkeys(Score.__struct_fields__)
# The version comes last, where it also shows that the row is whole.
COLUMNS = tuple(dict.fromkeys((*_LEADING, *measure_columns(Score(**_UNMEASURED)), "format_version")))


class ResultsFile:
    """One row is one line."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._header, self._lines = list(COLUMNS), list[bytes]()
        if path.exists() and path.stat().st_size:
            self._take_up()

    def read(self) -> list[Result]:
        return read_results(self.path) if self._lines else []

    def rows(self) -> list[Row]:
        """Every row with all its cells, as they were before they were written."""
        return [
            {column: _value(column, cell) for column, cell in zip(self._header, _cells(line), strict=True)}
            for line in self._lines[1:]
        ]

    def widen(self, columns: Sequence[str]) -> None:
        """Add those of the columns that the file lacks. They are blank in its earlier rows."""
        if new := [column for column in columns if column not in self._header]:
            self._header[-1:-1] = new
            if self._lines:
                halves = (line.rpartition(b",") for line in self._lines[1:])
                self._lines = [_line(self._header), *(start + b"," * (len(new) + 1) + end for start, _, end in halves)]
                write_whole(self.path, b"".join(self._lines))

    def add(self, row: Row) -> None:
        cells = {**row, "format_version": FORMAT_VERSION}
        lines = [] if self._lines else [_line(self._header)]
        lines.append(_line([cells.get(column) for column in self._header]))
        append_whole(self.path, b"".join(lines))
        self._lines += lines

    def remove(self, unwanted: Callable[[Result], bool]) -> None:
        if results := self.read():
            rows = zip(self._lines[1:], results, strict=True)
            self._lines[1:] = [line for line, result in rows if not unwanted(result)]
            write_whole(self.path, b"".join(self._lines))

    def _take_up(self) -> None:
        content = self.path.read_bytes()
        self._lines = [line for line in content.splitlines(keepends=True) if line.strip()]
        header, *rows = [_cells(line) for line in self._lines] or [[]]
        whole = [len(row) == len(header) and row[-1] == str(FORMAT_VERSION) for row in rows]
        cut_short = not content.endswith(b"\n")
        ours = set(header) >= set(_LEADING) and header[-1] == "format_version"
        if not ours or not all(whole[:-1] if cut_short else whole):
            raise Refused(f"{self.path} is not as a sweep left it, so nothing is added to it. Choose another --out.")
        self._header = header
        if cut_short and rows and not whole[-1]:
            os.truncate(self.path, len(content) - len(self._lines.pop()))
        elif cut_short:
            self._lines[-1] += b"\n"
            append_whole(self.path, b"\n")


@contextmanager
def open_results(path: Path) -> Iterator[ResultsFile]:
    """A results file, locked against other sweeps while it is open."""
    if path.is_dir():
        raise Refused(f"{path} is a folder. Name a file for the results, such as {path / 'sweep.csv'}.")
    check_sheet_output(path, replace=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(path.with_name(f".{path.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise Refused(f"another sweep is writing to {path}.") from None
    with held:
        yield ResultsFile(path)


def _line(cells: list[Any]) -> bytes:
    return sheet_text(cells, []).encode()


def _value(column: str, cell: str) -> object:
    if cell and column not in _TEXTS:
        with suppress(ValueError):
            return number(cell)
    return unguarded(cell) or None


def _cells(line: bytes) -> list[str]:
    try:
        return next(csv.reader([line.decode("utf-8-sig", errors="replace")]))
    except csv.Error:
        return []
