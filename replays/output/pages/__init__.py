"""Self-contained HTML pages. A `str` is always shown as text; only `Markup` is taken for HTML."""

from markupsafe import Markup

from ceosim.replays.output.money import short_number
from ceosim.replays.output.pages.blocks import bullets, details, grid, headlines, note, paragraph, table, warning
from ceosim.replays.output.pages.charts import MUTED, PALETTE, chart, legend
from ceosim.replays.output.pages.shell import Section, page, write_page

__all__ = [
    "MUTED",
    "PALETTE",
    "Markup",
    "Section",
    "bullets",
    "chart",
    "details",
    "grid",
    "headlines",
    "legend",
    "note",
    "page",
    "paragraph",
    "short_number",
    "table",
    "warning",
    "write_page",
]
