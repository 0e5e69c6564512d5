"""Charts over days. They are drawn as SVG in the stylesheet's own variables, so they follow the theme unaided."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from nicegui import ui

from ceosim.api.app.pieces.basics import box, text

_COLOURS = 8
_AXIS_LABEL = {"color": "var(--soft)", "fontSize": 11, "hideOverlap": True}
_MARGINS = {"left": 54, "right": 14, "top": 10, "bottom": 24}  # `.chart-cursor` in app.css has the same


def series_colour(index: int) -> str:
    """The colour of a chart's first, second or later line, from 0."""
    return f"var(--series-{index % _COLOURS + 1})"


class Line(NamedTuple):
    """A value for each day from `first_day`."""

    name: str
    values: Sequence[float | None]
    first_day: int = 0
    colour: str | None = None
    dashed: bool = False


def chart_options(*, money: bool = False, first_day: int = 0, last_day: int | None = None) -> dict[str, Any]:
    """ECharts' options for a chart over days, without its series. Draw them with `renderer="svg"`.

    Give each series `"emphasis": {"disabled": True}`, since ECharts cannot lighten a variable. Its own tooltip escapes
    names, and a `formatter` of the whole tooltip would not.
    """
    unit = "'$'" if money else "''"
    return {
        "animation": False,
        "textStyle": {"fontFamily": "inherit"},
        "grid": _MARGINS | {"outerBoundsMode": "none"},
        "xAxis": {
            "type": "value",
            "min": first_day,
            "max": last_day,
            "minInterval": 1,
            "axisLabel": _AXIS_LABEL,
            "axisLine": {"onZero": False, "lineStyle": {"color": "var(--line)"}},
            "axisTick": {"show": False},
            "splitLine": {"show": False},
            "axisPointer": {"label": {":formatter": "axis => `Day ${axis.value}`"}},
        },
        "yAxis": {
            "type": "value",
            "splitNumber": 3,
            "axisLabel": _AXIS_LABEL | {":formatter": f"value => ceosim.short(value, {unit})"},
            "axisLine": {"show": False},
            "axisTick": {"show": False},
            "splitLine": {"lineStyle": {"color": "var(--line)"}},
        },
        "tooltip": {
            "trigger": "axis",
            "confine": True,
            "className": "chart-tip",
            "transitionDuration": 0,
            "axisPointer": {"lineStyle": {"color": "var(--edge)"}},
            ":valueFormatter": f"value => ceosim.whole(value, {unit})",
        },
        "series": [],
    }


class TimeChart:
    """A titled chart of lines over days. With `cursor`, it veils what comes after the timeline's day."""

    def __init__(
        self,
        title: str,
        lines: Sequence[Line] = (),
        *,
        money: bool = False,
        last_day: int | None = None,
        cursor: bool = False,
    ) -> None:
        self._money, self._names = money, [""]
        with box("chart", "figure") as self.element:
            with box(tag="figcaption"):
                self.title = text(title, "chart-title", "span")
                self._key = box("chart-key")
            with box("chart-plot").props("role=img") as plot:
                plot.props["aria-label"] = f"{title}, by day"
                self.echart = ui.echart(self._options(lines, last_day), renderer="svg")
                if cursor:
                    box("chart-cursor")
        self._show_key(lines)

    def show(self, lines: Sequence[Line], last_day: int | None = None) -> None:
        """Draw these lines instead."""
        self.echart.props["options"] = self._options(lines, last_day)
        self.echart.update()
        self._show_key(lines)

    def _options(self, lines: Sequence[Line], last_day: int | None) -> dict[str, Any]:
        first_day = min((line.first_day for line in lines), default=0)
        if last_day is None:
            last_day = max((line.first_day + len(line.values) - 1 for line in lines), default=0)
        options = chart_options(money=self._money, first_day=first_day, last_day=max(last_day, first_day + 1))
        if self._money or all(isinstance(value, int) for line in lines for value in line.values):
            options["yAxis"]["minInterval"] = 1
        return options | {"series": [_series(line, index, len(lines) == 1) for index, line in enumerate(lines)]}

    def _show_key(self, lines: Sequence[Line]) -> None:
        if self._names != (names := [line.name for line in lines]):
            self._names = names
            with self._key.clear():
                for index, line in enumerate(lines if names != [self.title.text] else ()):
                    text(line.name, "dashed" if line.dashed else "", "span").style(f"--key: {_colour(line, index)}")


def _colour(line: Line, index: int) -> str:
    return line.colour or series_colour(index)


def _series(line: Line, index: int, is_alone: bool) -> dict[str, Any]:
    return {
        "type": "line",
        "name": line.name,
        # Tuples, because NiceGUI would watch each list for changes.
        "data": tuple(enumerate(line.values, line.first_day)),
        "color": _colour(line, index),
        "showSymbol": len(line.values) == 1,
        "symbol": "circle",
        "emphasis": {"disabled": True},
        "lineStyle": {"width": 1.75, "type": "dashed" if line.dashed else "solid"},
        **({"areaStyle": {"opacity": 0.08}} if is_alone else {}),
    }
