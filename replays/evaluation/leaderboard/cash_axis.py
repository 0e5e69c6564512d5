"""A chart's axis for amounts of cash."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from ceosim.replays.output import pages

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SPREAD_FOR_LOG_SCALE = 30


def cash_axis(axes: "Axes", which: Literal["x", "y"], amounts: Sequence[float]) -> None:
    """In dollars. Where they span orders of magnitude it is logarithmic, with a straight stretch that reaches $0."""
    axis, set_scale = (axes.xaxis, axes.set_xscale) if which == "x" else (axes.yaxis, axes.set_yscale)
    positive = [amount for amount in amounts if amount > 0]
    if positive and max(positive) > _SPREAD_FOR_LOG_SCALE * min(positive):
        smallest_shown = max(min(positive), max(positive) / 1e4)
        set_scale("symlog", linthresh=10.0 ** math.floor(math.log10(smallest_shown)), linscale=0.8)
        axes.locator_params(which, numticks=4 if which == "x" else 7)
    else:
        axes.locator_params(which, nbins=3 if which == "x" else 5)
        axes.update_datalim([(0, 0)], updatex=which == "x", updatey=which == "y")
    pages.brief_ticks(axis, "$")
