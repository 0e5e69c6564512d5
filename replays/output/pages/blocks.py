"""What pages are built from. Each function escapes the text it is given, and lets `Markup` through."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from ceosim.replays.output.pages.templating import block

_FIGURE = re.compile(r"[-+−–—(\[<>≈ ]*(\$?\d.*)?", re.DOTALL)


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


def table(header: Sequence[str], rows: Iterable[Sequence[object]], caption: str = "") -> Markup:
    """A table, in which None is blank. A column whose cells all start like numbers is set to the right.

    A wide table scrolls, while the column that names the rows stays in view: the first, or the second after a rank.
    """
    cells = [["" if cell is None else cell for cell in row] for row in rows]
    classes = [
        "number" if all(_FIGURE.fullmatch(str(cell)) for cell in column[1:]) else "text"
        for column in zip(header, *cells, strict=True)
    ]
    if classes:
        is_ranked = classes[:2] == ["number", "text"] and header[0].lower() in ("", "#", "rank")
        classes[1 if is_ranked else 0] += " row-name"
    return block("table", header, cells, caption, classes)
