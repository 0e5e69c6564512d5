"""Labelling a chart's axes so that no two labels read the same."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ceosim.replays.output.labels import short_labels
from ceosim.replays.output.money import telling_apart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_CHARACTERS_A_LINE = 18


def brief_ticks(axis: "Axis", unit: str = "") -> None:
    """Write an axis's ticks as in $1.25M, with more digits if they lie close together."""
    axis.set_major_formatter(lambda value, _: telling_apart(axis.get_majorticklocs(), unit)(value))


def name_rows(axes: "Axes", names: Sequence[str]) -> None:
    """Name the rows 0, 1 and so on from the top down, each on at most two lines."""
    axes.set_yticks(range(len(names)), [_folded(label) for label in short_labels(names, 2 * _CHARACTERS_A_LINE)])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.grid(visible=False, axis="y")


def _folded(label: str) -> str:
    lines = textwrap.wrap(label, _CHARACTERS_A_LINE)
    return "\n".join(lines if len(lines) <= 2 else (label[: len(label) // 2], label[len(label) // 2 :]))
