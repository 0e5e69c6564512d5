"""Self-contained HTML pages. A `str` is always shown as text; only `Markup` is taken for HTML."""

from markupsafe import Markup

from ceosim.replays.output.money import short_number
from ceosim.replays.output.pages.axes import brief_ticks, name_rows
from ceosim.replays.output.pages.blocks import (
    bullets,
    details,
    grid,
    heading,
    headlines,
    paragraph,
    small_print,
    table,
    warning,
)
from ceosim.replays.output.pages.charts import chart
from ceosim.replays.output.pages.colours import INK, MUTED, PALETTE, PAPER
from ceosim.replays.output.pages.key import legend
from ceosim.replays.output.pages.page_files import check_page_path, write_page
from ceosim.replays.output.pages.shell import Section, page
from ceosim.replays.output.pages.templating import render

__all__ = [
    "INK",
    "MUTED",
    "PALETTE",
    "PAPER",
    "Markup",
    "Section",
    "brief_ticks",
    "bullets",
    "chart",
    "check_page_path",
    "details",
    "grid",
    "heading",
    "headlines",
    "legend",
    "name_rows",
    "page",
    "paragraph",
    "render",
    "short_number",
    "small_print",
    "table",
    "warning",
    "write_page",
]
