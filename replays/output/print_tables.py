"""A table for a paper or a README, as Markdown, LaTeX and CSV. Names in it stay text in each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anyascii import anyascii

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output, write_whole
from ceosim.replays.output import pages
from ceosim.replays.output.frames import Table
from ceosim.replays.output.sheets import sheet_text

if TYPE_CHECKING:
    from pandas import DataFrame

_SIGNATURES = {".md": "<!-- A table by ceosim. -->\n", ".tex": "% A table by ceosim.\n"}
_SUFFIXES = (*_SIGNATURES, ".csv")
_MARKDOWN_SPECIALS = re.compile(r"[\\`*_\[\]<>|$&~]")
# The letters of Latin-1 that pdfLaTeX sets without a package.
_BEYOND_LATEX = re.compile(r"[^ -~À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ]")
_LATEX_SPECIALS = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*`"}  # after a line's end or a ! these would be commands
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': r"\texttt{\char34}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


@dataclass(frozen=True)
class Cell:
    """A figure as it is printed."""

    text: str
    interval: str = ""
    is_best: bool = False


@dataclass(frozen=True, repr=False)
class PrintTable:
    """Named rows of figures: rounded for reading in Markdown and LaTeX, and as plain numbers in CSV and frames."""

    header: Sequence[str]
    lines: Sequence[tuple[str, Sequence[Cell]]]
    caption: str
    rows: Table[dict[str, Any]]  # the numbers

    def to_markdown(self) -> str:
        """A pipe table, with its caption below it."""

        def line(cells: Sequence[str]) -> str:
            return f"| {' | '.join(cells)} |\n"

        def shown(cell: Cell) -> str:
            text = f"**{_markdown(cell.text)}**" if cell.is_best else _markdown(cell.text)
            return f"{text} {_markdown(cell.interval)}".strip()

        head = line(list(map(_markdown, self.header))) + line([":--", *["--:"] * (len(self.header) - 1)])
        body = "".join(line([_markdown(name), *map(shown, cells)]) for name, cells in self.lines)
        return f"{head}{body}\n{_markdown(self.caption)}\n"

    def to_latex(self) -> str:
        """A `tabular` that needs no package, with its caption as a comment. Intervals stand below their figures."""

        def line(cells: Sequence[str]) -> str:
            return f"{' & '.join(cells)} \\\\\n"

        body = ""
        for name, cells in self.lines:
            texts = (rf"\textbf{{{_latex(cell.text)}}}" if cell.is_best else _latex(cell.text) for cell in cells)
            body += line([_latex(name), *texts])
            if any(cell.interval for cell in cells):
                body += line(["", *(cell.interval and rf"{{\scriptsize {_latex(cell.interval)}}}" for cell in cells)])
        return (
            f"% \\caption{{{_latex(self.caption)}}}\n\\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}\n\\hline\n"
            f"{line(list(map(_latex, self.header)))}\\hline\n{body}\\hline\n\\end{{tabular}}\n"
        )

    def to_csv(self) -> str:
        """The numbers as CSV."""
        return sheet_text(list(self.rows[0]), (list(row.values()) for row in self.rows))

    def to_pandas(self) -> "DataFrame":
        """The numbers as a pandas frame."""
        return self.rows.to_pandas()

    def save(self, path: str | Path) -> None:
        """Write a `.md`, `.tex` or `.csv` file. It replaces an earlier table, but no other file."""
        columns, suffix = list(self.rows[0]), Path(path).suffix.lower()
        check_table_path(Path(path), columns[-1])
        text = {".md": self.to_markdown, ".tex": self.to_latex, ".csv": self.to_csv}[suffix]()
        write_whole(Path(path), (_SIGNATURES.get(suffix, "") + text).encode(errors="replace"))

    def __repr__(self) -> str:
        return self.to_markdown()

    def _repr_html_(self) -> str:
        rows = [[name, *(f"{cell.text} {cell.interval}".strip() for cell in cells)] for name, cells in self.lines]
        # A notebook would set the text between two dollar signs as mathematics.
        shown = pages.table(self.header, rows) + pages.small_print(self.caption)
        return f'<div class="tex2jax_ignore mathjax_ignore">{shown}</div>'


def check_table_path(path: Path, last_column: str) -> None:
    """Refuse a path that a table may not be saved to. An earlier table's CSV file is known by its last column."""
    if (suffix := path.suffix.lower()) not in _SUFFIXES:
        raise Refused(f"a table is saved as {', '.join(_SUFFIXES)}, and {path} is none of them.")
    check_output(path)
    if path.is_file() and path.stat().st_size:
        with path.open(encoding="utf-8", errors="replace") as existing:
            if not existing.readline().endswith(_SIGNATURES.get(suffix, f",{last_column}\n")):
                raise Refused(f"{path} exists and is not a ceosim table. Choose another name, or delete it first.")


def _markdown(text: str) -> str:
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    plain = _BEYOND_LATEX.sub(lambda found: anyascii(found[0]), " ".join(text.split()))
    return re.sub("-(?=-)", "-{}", "".join(filter(str.isprintable, plain)).translate(_LATEX_SPECIALS))
