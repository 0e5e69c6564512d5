"""Fan charts of the what-ifs that `ceosim whatif --json` saved."""

from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ceosim.engine.errors import Refused
from ceosim.replays.input.text_files import read_text
from ceosim.replays.output import pages
from ceosim.replays.output.pages import Markup, Section, short_number
from ceosim.replays.report.charts import BLUE, ORANGE, by_day
from ceosim.replays.whatif.result import FORMAT_VERSION, PERCENTILES, WhatIf

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NOTE = "Lines are medians. The dark bands hold the middle half of the futures, and the light ones 90% of them."


def read_what_if(path: Path) -> WhatIf:
    """The what-if saved in a JSON file."""
    try:
        data = msgspec.json.decode(read_text(path), type=dict)
        if isinstance(version := data.get("format_version"), int) and version > FORMAT_VERSION:
            raise Refused(f"{path} has what-if format {version}, and this ceosim reads up to {FORMAT_VERSION}.")
        result = msgspec.convert(data, WhatIf)
        for arm in (result.unchanged, result.changed):
            if {len(arm.cash_percentiles.get(f"p{p}", ())) for p in PERCENTILES} != {result.until - result.day + 1}:
                raise ValueError("cash_percentiles must have a value for each day")
            if not 0 < len(arm.final_cash_by_future) == len(result.unchanged.final_cash_by_future):
                raise ValueError("final_cash_by_future must have a value for each future")
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise Refused(f"{path} is not what `ceosim whatif --json` prints: {error}.") from None
    return result


def what_if_section(result: WhatIf) -> Section:
    """A report's section on one what-if."""
    effect, arms = result.effect, (result.unchanged, result.changed)
    interval = "no interval from one future"
    if effect.low is not None and effect.high is not None:
        interval = f"95%: {_signed(effect.low)} to {_signed(effect.high)}"
    figures = pages.headlines(
        (f"Effect on cash by day {result.until}", _signed(effect.mean), interval),
        *(
            (label, short_number(arm.final_cash, "$"), f"{arm.bankruptcy_risk:.0%} risk of bankruptcy")
            for label, arm in zip(("Unchanged", "Changed"), arms, strict=True)
        ),
    )
    follows = f"{result.agent} plays on" if result.agent else "the recorded actions follow"
    luck = f"in {result.futures:,} futures" if result.futures else "with the run's own luck"
    when = f"On day {result.day}" + (f" of {Path(result.run).name}" if result.run else "")
    lead = pages.paragraph(f"{when}: {'; '.join(result.changes)}. Then {follows}, {luck}.")
    drawn = [_fans(result), _gains(result), pages.note(_NOTE)] if result.futures > 1 else [_fans(result)]
    return Section(f"What if, on day {result.day}", lead, figures, pages.grid(*drawn[:2]), *drawn[2:])


def _fans(result: WhatIf) -> Markup:
    days = range(result.day, result.until + 1)

    def draw(axes: "Axes") -> None:
        for label, arm, colour in (("Unchanged", result.unchanged, BLUE), ("Changed", result.changed, ORANGE)):
            cash = arm.cash_percentiles
            for low, high, alpha in (("p5", "p95", 0.13), ("p25", "p75", 0.25)):
                axes.fill_between(days, cash[low], cash[high], color=colour, alpha=alpha, linewidth=0)
            axes.plot(days, cash["p50"], color=colour, label=label)

    return by_day("Cash", days, draw, "$")


def _gains(result: WhatIf) -> Markup:
    """The fans overlap because futures differ. Within one future, the change's effect is often far clearer."""
    pairs = zip(result.changed.final_cash_by_future, result.unchanged.final_cash_by_future, strict=True)
    gains = [changed - unchanged for changed, unchanged in pairs]

    def draw(axes: "Axes") -> None:
        axes.hist(gains, bins="sturges", color=ORANGE, alpha=0.85, rwidth=0.9)
        axes.axvline(0, color="#1b2330", linewidth=1)
        axes.xaxis.set_major_formatter(lambda value, _: short_number(value, "$"))
        axes.locator_params(axis="x", nbins=6)
        axes.locator_params(axis="y", integer=True)
        axes.set(xlabel="Changed less unchanged", ylabel="Futures")

    better = sum(gain > 0 for gain in gains)
    return pages.chart(f"The change paid in {better:,} of {len(gains):,} futures", draw, height_inches=3.5)


def _signed(amount: float) -> str:
    return f"{'+' if amount > 0 else ''}{short_number(amount, '$')}"
