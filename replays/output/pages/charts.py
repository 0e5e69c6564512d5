"""Matplotlib charts as inline SVG, in one style."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from ceosim.replays.output.money import short_number
from ceosim.replays.output.pages.colours import GRID, MUTED, PALETTE, SOFT_INK, themed
from ceosim.replays.output.pages.key import take_key
from ceosim.replays.output.pages.templating import block

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HEX_COLOUR = re.compile(r"(?<=: )#[0-9a-f]{6}")
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name may hold dollar signs
    "svg.fonttype": "none",  # the browser sets the text, so it can be searched and may be in any script
    "font.size": 11,
    "text.color": SOFT_INK,
    "axes.labelcolor": SOFT_INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": GRID,
    "xtick.color": SOFT_INK,
    "ytick.color": SOFT_INK,
    "lines.linewidth": 1.8,
}


@contextmanager
def chart_style(changes: Mapping[Any, Any] | None = None) -> Iterator[None]:
    """The charts' style, whatever the user's own."""
    import matplotlib.style  # slow to import

    style = _STYLE | {"svg.hashsalt": "ceosim", "axes.prop_cycle": f"cycler(color={list(PALETTE)})", **(changes or {})}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # a browser sets the text
        yield


def chart(
    caption: str, draw: "Callable[[Axes], object]", *, width_inches: float = 4.9, height_inches: float = 3.1
) -> Markup:
    """Call `draw` on fresh axes. The default width is that of a phone, and a wider screen enlarges the chart."""
    from matplotlib.figure import Figure  # slow to import
    from matplotlib.ticker import LogFormatter, NullFormatter

    svg = io.StringIO()
    with chart_style():
        figure = Figure(figsize=(width_inches, height_inches), layout="constrained")
        draw(figure.add_subplot())
        key = take_key(figure)
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            # Logarithmic axes write their ticks in mathtext, which is off.
            if isinstance(axis.get_major_formatter(), LogFormatter):
                axis.set_major_formatter(lambda value, _: short_number(value))
            if isinstance(axis.get_minor_formatter(), LogFormatter):
                axis.set_minor_formatter(NullFormatter())
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(svg, format="svg", transparent=True, metadata=unsigned)
    drawing = svg.getvalue()
    drawing = re.sub(r'<g id="[^"]*"', "<g", drawing[drawing.index("<svg") :])  # each chart would repeat these ids
    drawing = re.sub(r'<[^>]* style="[^"]*"', lambda tag: _HEX_COLOUR.sub(lambda hex: themed(hex[0]), tag[0]), drawing)
    return block("chart", caption, Markup(drawing), key)
