"""What the app's parts share. Each piece is drawn where it is called, as NiceGUI's own elements are."""

from ceosim.api.app.pieces.basics import (
    Tile,
    box,
    button,
    card,
    chip,
    field,
    link,
    notice,
    refusal_notice,
    standing,
    text,
    tiles,
)
from ceosim.api.app.pieces.charts import Line, TimeChart, chart_options, series_colour
from ceosim.api.app.pieces.console import SqlConsole
from ceosim.api.app.pieces.progress import progress_bar
from ceosim.api.app.pieces.tables import Column, rows_table

__all__ = [
    "Column",
    "Line",
    "SqlConsole",
    "Tile",
    "TimeChart",
    "box",
    "button",
    "card",
    "chart_options",
    "chip",
    "field",
    "link",
    "notice",
    "progress_bar",
    "refusal_notice",
    "rows_table",
    "series_colour",
    "standing",
    "text",
    "tiles",
]
