"""What pages are built from. Each function escapes the text it is given, and lets `Markup` through."""

import re
from collections.abc import Iterable, Sequence

from markupsafe import Markup

_FIGURE = re.compile(r"[-+−–—(\[<>≈ ]*(\$?\d.*)?", re.DOTALL)


def paragraph(text: str) -> Markup:
    """A paragraph of text."""
    return Markup("<p>{}</p>").format(text)


def note(text: str) -> Markup:
    """Small print, such as a method."""
    return Markup('<p class="note">{}</p>').format(text)


def warning(text: str) -> Markup:
    """A paragraph that stands out as a warning."""
    return Markup('<p class="warning" role="note">{}</p>').format(text)


def bullets(items: Iterable[str]) -> Markup:
    """A bulleted list."""
    return Markup("<ul>{}</ul>").format(_each("<li>{}</li>", items))


def details(summary: str, *blocks: str) -> Markup:
    """Folded away until the reader opens it."""
    return Markup("<details><summary>{}</summary>{}</details>").format(summary, Markup().join(blocks))


def grid(*blocks: str) -> Markup:
    """Side by side on a wide screen, stacked on a narrow one."""
    return Markup('<div class="grid">{}</div>').format(_each("<div>{}</div>", blocks))


def headlines(*figures: tuple[str, str] | tuple[str, str, str]) -> Markup:
    """Large figures, each given as (label, value) or (label, value, remark)."""
    cards = (
        Markup("<dt>{}</dt><dd>{}</dd>").format(figure[0], figure[1]) + _each('<dd class="note">{}</dd>', figure[2:])
        for figure in figures
    )
    return Markup('<dl class="headlines">{}</dl>').format(_each("<div>{}</div>", cards))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], caption: str = "") -> Markup:
    """None is blank. A column whose cells all start like numbers is set to the right. A wide table scrolls."""
    cells = [["" if cell is None else cell for cell in row] for row in rows]
    kinds = [
        "number" if all(_FIGURE.fullmatch(str(row[position])) for row in cells) else "text"
        for position in range(len(header))
    ]

    def line(template: str, row: Sequence[object]) -> Markup:
        return Markup().join(Markup(template).format(kind, cell) for kind, cell in zip(kinds, row, strict=True))

    return Markup(
        '<div class="table" tabindex="0"><table>{}<thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>'
    ).format(
        Markup("<caption>{}</caption>").format(caption) if caption else "",
        line('<th scope="col" class="{}">{}</th>', header),
        _each("<tr>{}</tr>\n", (line('<td class="{}">{}</td>', row) for row in cells)),
    )


def _each(template: str, items: Iterable[object]) -> Markup:
    return Markup().join(Markup(template).format(item) for item in items)
