"""A post-mortem in words and tables, for the terminal and the report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ceosim.domain.names import GROUPS
from ceosim.replays.output.money import short_dollars, short_number
from ceosim.replays.reading.why.result import Estimate, Figure, Loss, Why

MEANINGS = {
    "price": "too dear for the budget or the value",
    "quota": "the quota met too little of the demand",
    "quality": "not good enough, even at a fair price",
    "rivals": "launches outran the product",
    "service": "overload and outages",
    "support": "issues were left waiting",
    "ads": "ads inside the product",
    "negotiation": "a deal could have been had",
    "attrition": "lost whatever the offer",
}

_NOTHING = "–"
_CAUSES_NAMED = 3
_LEAST_SHARE_NAMED = 0.05
_INVESTMENTS = {
    "projects": "R&D projects",
    "unfinished_projects": "R&D still running",
    "development": "Development",
    "targeted_development": "Development for",
}


class Table(NamedTuple):
    """Cells of text under a title, with a note on how to read them."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def listed(items: Sequence[str]) -> str:
    """Such as `a, b and c`."""
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def leading_causes(counts: Mapping[str, int], most: int = _CAUSES_NAMED) -> str:
    """The largest causes with their shares, such as `rivals (81%) and price (9%)`."""
    total = sum(counts.values())
    leading = [(cause, count / total) for cause, count in Counter(counts).most_common(most) if count]
    return listed([f"{cause} ({share:.0%})" for cause, share in leading if share >= _LEAST_SHARE_NAMED])


def loss_tables(why: Why) -> list[Table]:
    """The tables of causes, leaving out any that would be empty."""
    return [table for table in (_causes(why), _causes_by_group(why)) if table.rows]


def money_tables(why: Why) -> list[Table]:
    """The tables of margins, investments and estimates, leaving out any that would be empty."""
    tables = _plan_margins(why), _group_margins(why), _investments(why), _estimates(why)
    return [table for table in tables if table.rows]


def _causes(why: Why) -> Table:
    departures, leads = sum(row["departures"] for row in why["causes"]), sum(row["lost_leads"] for row in why["causes"])
    rows = [
        (row["cause"], _part(row["departures"], departures), _part(row["lost_leads"], leads), MEANINGS[row["cause"]])
        for row in sorted(why["causes"], key=lambda row: (-row["departures"], -row["lost_leads"]))
        if row["departures"] or row["lost_leads"]
    ]
    return Table("Why customers were lost", ("Cause", "Departures", "Lost leads", "Meaning"), rows)


def _part(count: int, total: int) -> str:
    if not count:
        return _NOTHING
    return f"{count:,} ({count / total:.0%})" if 100 * count >= total else f"{count:,} (<1%)"


def _causes_by_group(why: Why) -> Table:
    departures, leads = _by_group(why["departures"]), _by_group(why["lost_leads"])
    rows = [
        (group, *_count_and_cause(departures[group]), *_count_and_cause(leads[group]))
        for group in GROUPS
        if departures[group] or leads[group]
    ]
    return Table("Losses by group", ("Group", "Departures", "Mostly over", "Lost leads", "Mostly to"), rows)


def _by_group(losses: Iterable[Loss]) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for loss in losses:
        counts[loss["group"]][loss["cause"]] += loss["count"]
    return counts


def _count_and_cause(counts: Counter[str]) -> tuple[str, str]:
    return (f"{counts.total():,}", leading_causes(counts, most=1)) if counts else (_NOTHING, _NOTHING)


def _plan_margins(why: Why) -> Table:
    def row(plan: str, group: str, revenue: float, compute: float) -> tuple[str, ...]:
        share = f"{1 - compute / revenue:.0%}" if revenue else _NOTHING
        return plan, group, *map(short_dollars, (revenue, compute, revenue - compute)), share

    rows = []
    for plan in sorted({margin["plan"] for margin in why["plan_margins"]}):
        margins = [margin for margin in why["plan_margins"] if margin["plan"] == plan]
        if len(margins) > 1:
            rows.append(row(plan, "all", sum(m["revenue"] for m in margins), sum(m["compute"] for m in margins)))
        rows += [row(plan, margin["group"], margin["revenue"], margin["compute"]) for margin in margins]
    return Table("Margin by plan", ("Plan", "Group", "Bills", "Compute", "Margin", "Of bills"), rows)


def _group_margins(why: Why) -> Table:
    rows = [
        (
            row["group"],
            *map(_amount, (row["revenue"], row["ad_income"], row["compute"], row["acquisition"], row["development"])),
            short_dollars(row["margin"]),
        )
        for row in sorted(why["group_margins"], key=lambda row: -row["margin"])
    ]
    header = "Group", "Bills", "In-app ads", "Compute", "Acquisition", "Development", "Margin"
    note = "Costs that all groups share are left out: capacity, operations, shared development and research."
    return Table("Margin by group", header, rows, note)


def _amount(amount: float) -> str:
    return short_dollars(amount) if amount else _NOTHING


def _investments(why: Why) -> Table:
    rows = [
        (
            f"{_INVESTMENTS[row['kind']]} {row['group'] or ''}".strip(),
            short_dollars(row["cost"]),
            *(f"{quality:.3f}" for quality in (row["gain"], row["copied"], row["net_gain"])),
            short_dollars(0.1 * row["cost"] / row["net_gain"]) if row["net_gain"] > 0 else _NOTHING,
        )
        for row in why["investments"]
    ]
    copied = sum(row["copied"] for row in why["investments"] if not row["group"])
    note = (
        f"Launches raised what everyone requires by {why['launched']:.3f}. Of that, {copied:.3f} was copied from "
        "shared gains, and the rest was the rivals' own progress. What was copied from one group's development came on "
        "top, for that group alone."
    )
    header = "Spent on", "Cost", "Quality", "Copied", "Net", "Cost of 0.1 net"
    return Table("Quality bought, net of copying", header, rows, note if why["launched"] else "")


def _estimates(why: Why) -> Table:
    """Every paid study, and the first look at each other group that sent a lead or cost money."""
    looks: dict[tuple[str, int, int], dict[Figure, Estimate]] = defaultdict(dict)
    studied = {row["group"] for row in why["estimates"] if row["source"] == "study"}
    courted = {row["group"] for row in why["group_margins"]} - studied
    for row in why["estimates"]:
        if row["source"] == "study" or row["group"] in courted:
            looks[row["group"], row["day"], row["level"]][row["figure"]] = row
    rows = [
        (
            group,
            f"{day}",
            f"{level}",
            *map(_against_truth, figures.values()),
            f"{figures['quality_floor']['true_at_end']:.2f}",
        )
        for (group, day, level), figures in looks.items()
    ]
    header = "Group", "Day", "Level", "Budget", "Floor", "Usage", "Market", "Last floor"
    note = "Each cell has what was said, and then what was true that day. The floor is the least quality required."
    return Table("What studies said, against the truth", header, rows, note)


def _against_truth(estimate: Estimate) -> str:
    write = {"budget": "${:.0f}".format, "quality_floor": "{:.2f}".format, "usage": "{:.0f}".format}
    return "/".join(map(write.get(estimate["figure"], short_number), (estimate["said"], estimate["true_then"])))
