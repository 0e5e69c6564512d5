"""Fan charts of the what-ifs that `ceosim whatif --json` saved."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from ceosim.domain.command import Data
from ceosim.engine.errors import Refused
from ceosim.replays.input.text_files import read_text
from ceosim.replays.output import pages
from ceosim.replays.output.labels import counted, short_labels
from ceosim.replays.output.money import short_dollars, telling_apart
from ceosim.replays.output.pages import Markup, Section
from ceosim.replays.report.charts import BLUE, ORANGE, by_day
from ceosim.replays.whatif.result import FORMAT_VERSION, PERCENTILES, Arm, WhatIf
from ceosim.replays.whatif.skipped import what_if_warning

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SavedWhatIf = Data | str | os.PathLike[str]

_LONGEST_TITLE = 64
_BANDS = "Lines are medians. The dark bands hold the middle half of the futures, and the light ones 90% of them."


def read_what_if(source: SavedWhatIf) -> WhatIf:
    """The what-if in a JSON file, or in the data that `Simulation.what_if` returned."""
    name = source if isinstance(source, str | os.PathLike) else "this what-if"
    try:
        given = msgspec.json.decode(read_text(Path(source))) if isinstance(source, str | os.PathLike) else source
        data = msgspec.convert(given, dict)
        if isinstance(version := data.get("format_version"), int) and version > FORMAT_VERSION:
            raise Refused(f"{name} has what-if format {version}, and this ceosim reads up to {FORMAT_VERSION}.")
        result = msgspec.convert(data, WhatIf)
        for arm in (result.unchanged, result.changed):
            if {len(arm.cash_percentiles.get(f"p{p}", ())) for p in PERCENTILES} != {result.until - result.day + 1}:
                raise ValueError("cash_percentiles must have a value for each day")
            if not 0 < len(arm.final_cash_by_future) == len(result.unchanged.final_cash_by_future):
                raise ValueError("final_cash_by_future must have a value for each future")
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise Refused(f"{name} is not what `ceosim whatif --json` prints: {error}.") from None
    return result


def what_if_sections(results: Sequence[WhatIf]) -> list[Section]:
    """A report's sections on some what-ifs, each under a heading of its own."""
    titles = [f"What if, on day {result.day}: {'; '.join(result.changes)}" for result in results]
    return list(map(_section, short_labels(titles, _LONGEST_TITLE), results))


def _section(title: str, result: WhatIf) -> Section:
    effect, arms = result.effect, (result.unchanged, result.changed)
    interval = "no interval from one future" if result.futures else "with the run's own luck"
    if effect.low is not None and effect.high is not None:
        bound = telling_apart([effect.low, effect.high])
        interval = f"95%: {_signed(effect.low, bound)} to {_signed(effect.high, bound)}"
    cash = telling_apart(arm.final_cash for arm in arms)
    figures = pages.headlines(
        (f"Effect on cash by day {result.until}", _signed(effect.mean, short_dollars), interval),
        *(
            (label, cash(arm.final_cash), _solvency(arm))
            for label, arm in zip(("Unchanged", "Changed"), arms, strict=True)
        ),
    )
    follows = f"{result.agent} plays on" if result.agent else "the recorded actions follow"
    luck = f"in {counted(result.futures, 'future')}" if result.futures else "with the run's own luck"
    when = f"On day {result.day}" + (f" of {Path(result.run).name}" if result.run else "")
    blocks = [pages.paragraph(f"{when}: {'; '.join(result.changes)}. Then {follows}, {luck}.")]
    if warning := what_if_warning(msgspec.to_builtins(result)):
        blocks.append(pages.warning(warning))
    if result.futures > 1:
        return Section(title, *blocks, figures, pages.grid(_fans(result), _gains(result)), pages.small_print(_BANDS))
    return Section(title, *blocks, figures, _fans(result))


def _solvency(arm: Arm) -> str:
    """One game goes bankrupt or does not. Only several give a risk."""
    if len(arm.final_cash_by_future) == 1:
        return "went bankrupt" if arm.bankruptcy_risk else "did not go bankrupt"
    return f"{arm.bankruptcy_risk:.0%} risk of bankruptcy"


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
        axes.hist(gains, bins="sturges", color=ORANGE, rwidth=0.9)
        axes.axvline(0, color=pages.INK, linewidth=1)
        pages.brief_ticks(axes.xaxis, "$")
        axes.locator_params(axis="x", nbins=4)
        axes.locator_params(axis="y", integer=True)
        axes.set(xlabel="Changed less unchanged", ylabel="Futures")

    better = sum(gain > 0 for gain in gains)
    return pages.chart(f"The change paid in {better:,} of {len(gains):,} futures", draw)


def _signed(amount: float, write: Callable[[float], str]) -> str:
    return f"{'+' if amount > 0 else ''}{write(amount)}"
