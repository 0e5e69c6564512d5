"""What the subcommands share in talking to the terminal. Results go to stdout, progress to stderr.

Rich is slow to import, so it is imported only where something is drawn.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import msgspec
from cyclopts import Parameter

JsonFlag = Annotated[bool, Parameter(name="--json", help="Print the result as JSON.")]

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNLIMITED_WIDTH = 10_000
_CLAIMS_OF_A_TERMINAL = {"FORCE_COLOR", "TTY_COMPATIBLE"}  # which Rich heeds


def print_json(result: object) -> None:
    """In UTF-8 whatever the locale, as JSON must be."""
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(result, enc_hook=str)) + b"\n")
    sys.stdout.buffer.flush()


def print_text(text: str) -> None:
    """For lines that hold users' text: terminal escapes in them take no effect."""
    print(_plain(text))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    """Cells are shown as text: neither markup nor terminal escapes in them take effect."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(_plain(title)) if title else None, title_justify="left", box=None, pad_edge=False)
    for name in header:
        table.add_column(Text(_plain(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(_plain(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = _UNLIMITED_WIDTH
    with console.capture() as drawn:  # writing by itself, Rich would exit with 1 when `head` has had enough
        console.print(table)
    print(drawn.get(), end="")


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on stderr, if that is a terminal. Yields a function that takes the count done so far."""
    if not (sys.stderr and sys.stderr.isatty()) and _CLAIMS_OF_A_TERMINAL.isdisjoint(os.environ):
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn(label, markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)


def _plain(value: object) -> str:
    return "" if value is None else _CONTROL_CHARACTERS.sub("�", str(value))
