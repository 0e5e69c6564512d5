"""Why a run went as it did."""

from collections import defaultdict
from collections.abc import Sequence

from ceosim.api import Refused, Simulation, format_money
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.frame import Visit
from ceosim.api.app.pieces import (
    Column,
    Line,
    TimeChart,
    box,
    button,
    card,
    refusal_notice,
    rows_table,
    series_colour,
    text,
)
from ceosim.api.app.replay.view import day_link, waiting
from ceosim.api.results import Loss, Why

_CAUSES_CHARTED = 5
_MARGINS = (
    Column("group", "Group"),
    Column("revenue", "Bills", format_money),
    Column("ad_income", "Ads shown", format_money),
    Column("compute", "Compute", format_money),
    Column("acquisition", "Acquisition", format_money),
    Column("development", "Development", format_money),
    Column("margin", "Margin", format_money),
)


class CausesView:
    """The post-mortem. It reads the whole log, so for a run that goes on it is renewed only when the user asks."""

    def __init__(self, run: SavedRun) -> None:
        self._run = run
        self._why: Why | None = None
        self._day = 0
        self._behind, self._story = box("split"), box("stack")
        with self._behind:
            self._as_of = text("", "soft")
            button("Bring up to date", self._renew)
        self._behind.set_visibility(False)
        self._today = box()

    async def show(self, day: int, version: int, visit: Visit) -> None:
        why = self._why or await self._work_out()
        self._as_of.set_text(f"This is as of day {why['day']}, and the run has gone on.")
        self._behind.set_visibility(why["day"] < self._run.info["day"])
        self._day = day
        self._show_causes(why)

    async def _renew(self) -> None:
        self._behind.set_visibility(False)
        try:
            self._show_causes(await self._work_out())
        except Refused as refusal:
            with self._story.clear():
                refusal_notice(refusal)

    async def _work_out(self) -> Why:
        with waiting(self._story, "Weighing every lost customer's decision again. A large company takes a while."):
            why = self._why = await self._run.remembered(_why, self._run.version, hidden=True)
        with self._story.clear():
            with box("grid"):
                with card("Turning points"), box("story", "ol"):
                    for point in why["turning_points"]:
                        with box(tag="li"):
                            day_link(point["day"])
                            text(point["text"])
                self._today = card()
            with card("Losses a day, by their leading causes"), box("grid chart-row"):
                for title, losses in (("Subscribers who left", why["departures"]), ("Lost leads", why["lost_leads"])):
                    TimeChart(title, _lines(why, losses), last_day=self._run.info["day"], cursor=True)
            with card("What each group brought in", "Over the whole run, less the costs that were its own."):
                rows_table(why["group_margins"], _MARGINS, empty="No group has had a lead or a bill yet.")
        return why

    def _show_causes(self, why: Why) -> None:
        left, lost = (_up_to(losses, self._day) for losses in (why["departures"], why["lost_leads"]))
        causes = sorted(why["causes"], key=lambda row: (-left[row["cause"]], -lost[row["cause"]]))
        rows = [
            {"cause": f"{cause.capitalize()}: {row['meaning']}", "left": left[cause], "lost": lost[cause]}
            for row in causes
            if left[cause := row["cause"]] or lost[cause]
        ]
        counts = Column("left", "Left", "{:,}".format), Column("lost", "Lost leads", "{:,}".format)
        with self._today.clear():
            text(f"Why customers were lost, up to day {min(self._day, why['day'])}", tag="h2")
            rows_table(rows, [Column("cause", "Cause"), *counts], empty="Nobody had been lost.")


def _why(sim: Simulation) -> Why:
    return sim.why()


def _up_to(losses: Sequence[Loss], day: int) -> dict[str, int]:
    counts: dict[str, int] = defaultdict(int)
    for loss in losses:
        counts[loss["cause"]] += loss["count"] if loss["day"] <= day else 0
    return counts


def _lines(why: Why, losses: Sequence[Loss]) -> list[Line]:
    """A line for each leading cause, which has the same colour in every chart."""
    by_cause: dict[str, list[int]] = defaultdict(lambda: [0] * (why["day"] + 1))
    for loss in losses:
        by_cause[loss["cause"]][loss["day"]] += loss["count"]
    colours = {row["cause"]: series_colour(index) for index, row in enumerate(why["causes"])}
    colours["attrition"] = "var(--muted)"
    leading = sorted(by_cause, key=lambda cause: -sum(by_cause[cause]))[:_CAUSES_CHARTED]
    return [Line(cause, by_cause[cause], colour=colours[cause]) for cause in leading]
