"""What pages are built from. Each function escapes the text it is given, and lets `Markup` through."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from ceosim.replays.output.pages.templating import block

# A number or an amount, and after it only more of them, a unit, or a remark in brackets. A blank or a dash will do.
_FIGURE = re.compile(
    r"[-+−–—(\[<>≈ ]*+(\$?\d[\d,.]*+(?!-\d)(e[-+]?\d+|[kMBT]\b| (to|of|in|and|days?|bits|s)\b| \(.*|[\W\d])*+)?",
    re.DOTALL,
)
_RANKS = ("#", "rank", "place")
_LONGEST_BRIEF_CELL = 18


def paragraph(text: str) -> Markup:
    """A paragraph of text."""
    return block("paragraph", text)


def heading(text: str) -> Markup:
    """A heading within a section."""
    return block("heading", text)


def small_print(text: str) -> Markup:
    """A paragraph in small print, such as a method."""
    return block("small_print", text)


def warning(text: str) -> Markup:
    """A paragraph that stands out as a warning."""
    return block("warning", text)


def bullets(items: Iterable[str]) -> Markup:
    """A bulleted list."""
    return block("bullets", items)


def details(summary: str, *blocks: str) -> Markup:
    """Blocks that are folded away until the reader opens them."""
    return block("details", summary, blocks)


def grid(*blocks: str) -> Markup:
    """Blocks that stand side by side on a wide screen, and are stacked on a narrow one."""
    return block("grid", blocks)


def headlines(*figures: tuple[str, str] | tuple[str, str, str]) -> Markup:
    """Large figures, each given as (label, value) or (label, value, remark)."""
    return block("headlines", figures)


def table(
    header: Sequence[str], rows: Iterable[Sequence[object]], caption: str = "", *, long_text: bool = False
) -> Markup:
    """A table, in which None is blank. A column whose cells are all figures is set to the right.

    A wide table scrolls, while the column that names the rows stays in view. With `long_text`, the columns of text
    are wide enough for sentences.
    """
    cells = [["" if cell is None else cell for cell in row] for row in rows]
    columns = [list(map(str, column)) for column in zip(header, *cells, strict=True)]
    classes = ["number" if all(map(_FIGURE.fullmatch, column[1:])) else "text" for column in columns]
    if columns:
        classes[_naming_column(columns, classes)] += " row-name"
    classes = [
        f"{names} wordy" if max(map(len, column)) > _LONGEST_BRIEF_CELL else names
        for names, column in zip(classes, columns, strict=True)
    ]
    return block("table", header, cells, caption, classes, long_text)


def _naming_column(columns: list[list[str]], classes: list[str]) -> int:
    """The first column, unless it is a rank or the same in every row: then the first text that differs."""
    heading, *cells = columns[0]
    if heading.lower() not in _RANKS and len(set(cells)) > 1:
        return 0
    telling = (at for at, column in enumerate(columns) if classes[at] == "text" and len(set(column[1:])) > 1)
    return next(telling, 0)
