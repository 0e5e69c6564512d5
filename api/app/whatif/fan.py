"""The charts of a what-if: cash fanning out from its day, and what the change was worth in each future."""

from collections.abc import Sequence
from typing import Any

from nicegui import ui

from ceosim.api.app.pieces import box, chart_options, series_colour, text
from ceosim.api.app.whatif.wording import signed
from ceosim.api.results import Arm, WhatIf

_PLAYED = "As played"
_ARMS = {"Without the change": "var(--muted)", "With the change": series_colour(0)}  # two hues would mix to mud
_BANDS = (("p5", "p95", 0.14), ("p25", "p75", 0.22))
_QUIET = {"type": "line", "showSymbol": False, "symbol": "circle", "emphasis": {"disabled": True}}
_ROOM_FOR_ZERO = 0.2  # as a share of the strip, between its label and that of an end
_LANES = (50, 26, 74, 38, 62)  # per cent from the top, so that near futures do not hide each other


class Fan:
    """The run's own cash, with the span of a what-if marked on it, and then with the futures."""

    def __init__(self, cash: Sequence[float]) -> None:
        self._cash = cash
        with box("chart fan", "figure"):
            with box(tag="figcaption"):
                text("Cash", "chart-title", "span")
                with box("chart-key") as self._key:
                    for name, colour in {_PLAYED: "var(--ink)", **_ARMS}.items():
                        text(name, tag="span").style(f"--key: {colour}")
            with box("chart-plot").props('role=img aria-label="Cash by day"'):
                self._chart = ui.echart({"series": []}, renderer="svg")

    def show_run(self, day: int, until: int) -> None:
        """Draw the whole run, and shade the days that would be played again."""
        played = self._played(0, len(self._cash) - 1, day) | {
            "markArea": {
                "silent": True,
                "itemStyle": {"color": "var(--accent)", "opacity": 0.08},
                "data": [[{"xAxis": day}, {"xAxis": until}]],
            }
        }
        self._draw([played], 0, max(until, len(self._cash) - 1))

    def show_futures(self, day: int, until: int, result: WhatIf | None) -> None:
        """Draw the days that led up to the change, and whatever futures there are."""
        first_day = max(0, day - (until - day) // 3)
        series = [self._played(first_day, day, day)]
        if result:
            for (name, colour), arm in zip(_ARMS.items(), (result["unchanged"], result["changed"]), strict=True):
                series += _arm(name, colour, arm, day)
        self._draw(series, first_day, until)

    def _played(self, first_day: int, last_day: int, day: int) -> dict[str, Any]:
        return _line(_PLAYED, "var(--ink)", self._cash[first_day : last_day + 1], first_day) | {
            "markLine": {
                "silent": True,
                "symbol": "none",
                "lineStyle": {"color": "var(--edge)", "type": "dashed"},
                "label": {"formatter": f"Day {day}", "color": "var(--soft)", "fontSize": 11},
                "data": [{"xAxis": day}],
            }
        }

    def _draw(self, series: list[dict[str, Any]], first_day: int, last_day: int) -> None:
        options = chart_options(money=True, first_day=first_day, last_day=last_day)
        options["yAxis"] |= {"scale": True, "splitNumber": 4}
        options["grid"] |= {"top": 24}
        self._key.set_visibility(len(series) > 1)
        self._chart.props["options"] = options | {"series": series}
        self._chart.update()


def gains(result: WhatIf) -> None:
    """A dot for each future. The fans overlap because futures differ, and within one the effect is far clearer."""
    pairs = zip(result["changed"]["final_cash_by_future"], result["unchanged"]["final_cash_by_future"], strict=True)
    gaps = sorted(changed - unchanged for changed, unchanged in pairs)
    least, most = min(0, gaps[0]), max(0, gaps[-1])
    if len(gaps) < 2 or least == most:
        return

    def place(amount: float) -> str:
        return f"left: {100 * (amount - least) / (most - least):.2f}%"

    with box("chart gains", "figure"):
        with box(tag="figcaption"):
            text(f"It paid in {sum(gap > 0 for gap in gaps):,} of {len(gaps):,} futures", "chart-title", "span")
            text("Each dot is one future's gain or loss", "chart-key")
        with box("gains-strip").props("aria-hidden=true"):
            box("gains-zero").style(place(0))
            for index, gap in enumerate(gaps):
                dot = box(f"gains-dot {'good' if gap > 0 else 'bad' if gap < 0 else ''}")
                dot.style(f"{place(gap)}; top: {_LANES[index % len(_LANES)]}%").props["title"] = signed(gap)
        with box("gains-ends"):
            text(signed(least))
            if _ROOM_FOR_ZERO < -least / (most - least) < 1 - _ROOM_FOR_ZERO:
                text(signed(0), "gains-middle").style(place(0))
            text(signed(most))


def _line(name: str, colour: str, values: Sequence[float], first_day: int) -> dict[str, Any]:
    data = tuple(enumerate(values, first_day))
    return _QUIET | {"name": name, "color": colour, "data": data, "lineStyle": {"width": 2}, "z": 3}


def _arm(name: str, colour: str, arm: Arm, day: int) -> list[dict[str, Any]]:
    cash = arm["cash_percentiles"]
    series = [_line(name, colour, cash["p50"], day)]
    for low, high, opacity in _BANDS:
        # A band is an outline that runs out along its top and back along its bottom.
        outline = (*enumerate(cash[high], day), *reversed(list(enumerate(cash[low], day))))
        series.append(
            _QUIET
            | {"color": colour, "data": outline, "silent": True, "tooltip": {"show": False}}
            | {"lineStyle": {"width": 0}, "areaStyle": {"opacity": opacity}}
        )
    return series
