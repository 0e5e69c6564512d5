"""A chart's key. It is set in HTML under the drawing, where names of any length wrap to fit the screen."""

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from ceosim.replays.output.pages.colours import themed

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_UNNAMED = re.compile(r"(_child\d+|_container\d+|_nolegend_)?")
_SHAPE_BY_MARKER = {"o": "dot", "s": "square", "D": "diamond", "^": "up", "v": "down", "X": "cross", "|": "tick"}
_FAINTEST = 0.3  # a small swatch needs more colour than the area that it stands for


class KeyEntry(NamedTuple):
    """One name in a key. Its shape is a class of the stylesheet."""

    label: str
    shape: str
    colour: str
    opacity: float


def legend(axes: "Axes") -> None:
    """Give a chart a key to all that has a label. Unlike Matplotlib, it keeps names that start with an underscore."""
    artists: list[Any] = [*axes.lines, *axes.collections, *axes.patches, *axes.containers]
    if named := [artist for artist in artists if not _UNNAMED.fullmatch(str(artist.get_label() or ""))]:
        drawn = axes.figure.legend(named, ["unnamed"] * len(named))
        for text, artist in zip(drawn.texts, named, strict=True):
            text.set_text(artist.get_label())


def take_key(figure: "Figure") -> list[KeyEntry]:
    """Take the legends out of a figure, and return their entries."""
    entries = [
        _entry(text.get_text(), handle)
        for drawn in figure.legends
        for text, handle in zip(drawn.texts, drawn.legend_handles, strict=True)
    ]
    figure.legends.clear()
    return entries


def _entry(label: str, handle: Any) -> KeyEntry:
    from matplotlib.colors import to_hex
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    if isinstance(handle, Line2D):
        by_style = {"None": _SHAPE_BY_MARKER.get(str(handle.get_marker()), "dot"), "-": "line"}
        shape, colour = by_style.get(str(handle.get_linestyle()), "dashes"), handle.get_color()
    elif isinstance(handle, Patch):
        shape, colour = "area", handle.get_facecolor()
    else:
        shape, colour = "dot", handle.get_facecolor()[0]
    return KeyEntry(label, shape, themed(to_hex(colour)), max(_FAINTEST, handle.get_alpha() or 1))
