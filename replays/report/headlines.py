"""The report's headlines and tables."""

from collections.abc import Sequence

from ceosim.replays.output import pages
from ceosim.replays.output.money import dollars, telling_apart
from ceosim.replays.output.pages import Markup, short_number
from ceosim.replays.reading.scoring.wording import OUTCOMES, measure_rows
from ceosim.replays.reading.series import Column
from ceosim.replays.report.charts import RUNNING_COSTS
from ceosim.replays.report.forks import world_changes
from ceosim.replays.report.subject import Subject

_PROJECTS_UNFOLDED = 8
_BOOKS = {
    "Opening cash": ("initial_funding",),
    "Subscriptions": ("subscription_payment",),
    "In-app ads": ("ad_revenue",),
    **RUNNING_COSTS,
    "R&D projects": ("research_project",),
    "Market research": ("market_research", "group_research"),
}


def headlines(run: Subject) -> Markup:
    """The few numbers at the top of a run's report."""
    series, score = run.series, run.score
    mrr, subscribers = series.total("mrr"), series.total("subscribers")
    leads, sign_ups = (series.total(name).sum() for name in ("leads", "sign_ups"))
    cash, opening = series.cash, run.start.cash_cents / 100
    write = telling_apart([opening, peak_cash(run), score.final_cash])
    peak_day = int(cash.argmax()) if cash.max() >= opening else 0
    return pages.headlines(
        ("Final cash" if score.outcome else "Cash", write(score.final_cash), f"from {write(opening)}"),
        ("Peak cash", write(peak_cash(run)), f"on day {peak_day}"),
        ("Days played", f"{run.last_day:,}", OUTCOMES[score.outcome]),
        ("Peak monthly revenue", *_peak(mrr, "$")),
        ("Peak subscribers", *_peak(subscribers, "")),
        (
            "Leads won",
            f"{sign_ups / leads:.0%}" if leads else "–",
            f"{short_number(sign_ups)} of {short_number(leads)}",
        ),
    )


def peak_cash(run: Subject) -> float:
    """The most cash that a run had: at its opening, or after some day's purchases."""
    return max(run.start.cash_cents / 100, float(run.series.cash.max()))


def standings(runs: Sequence[Subject]) -> Markup:
    """A table that sets several runs side by side."""
    header = "Run", "Cash", "Peak cash", "Days", "Outcome", "Peak monthly revenue", "Peak subscribers", "Game"
    rows = [
        (
            run.name,
            dollars(run.score.final_cash),
            dollars(peak_cash(run)),
            f"{run.last_day:,}",
            OUTCOMES[run.score.outcome],
            dollars(run.series.total("mrr").max()),
            f"{run.series.total('subscribers').max():,.0f}",
            game(run) + (f"; {world_changes(run)}" if run.deeds.world_changes else ""),
        )
        for run in sorted(runs, key=lambda run: -run.score.final_cash)
    ]
    return pages.table(header, rows)


def game(run: Subject) -> str:
    """A scored run's seed may be a contest's secret, and pages get passed around."""
    luck = "seed withheld" if run.start.scored else f"seed {run.start.seed}"
    return f"{run.start.rules} rules, {luck}" + (f", played by {run.score.model}" if run.score.model else "")


def books(runs: Sequence[Subject]) -> Markup:
    """A table of where the money came from and where it went."""
    totals = {label: [run.series.booked(*names).sum() for run in runs] for label, names in _BOOKS.items()}
    rows: list[list[str]] = [[label, *map(dollars, amounts)] for label, amounts in totals.items() if any(amounts)]
    bold = Markup("<strong>{}</strong>")
    rows.append([bold.format("Cash"), *(dollars(run.score.final_cash) for run in runs)])
    return pages.table(["", *_names(runs, "Total")], rows, "Where the money came from and went")


def groups(run: Subject) -> Markup:
    """A table of each group's leads and subscribers."""
    by_group = run.series.by_group
    leads, sign_ups = by_group("leads").sum(axis=0), by_group("sign_ups").sum(axis=0)
    subscribers, mrr = by_group("subscribers"), by_group("mrr")
    rows = [
        (
            run.group_title(group),
            f"{leads[group]:,.0f}",
            f"{sign_ups[group] / leads[group]:.1%}",
            f"{subscribers[:, group].max():,.0f}",
            f"{subscribers[-1, group]:,.0f}",
            f"{run.market.sizes[-1, group]:,.0f}",
            dollars(mrr[:, group].max()),
        )
        for group in run.leading_groups()
    ]
    return pages.table(
        ("Group", "Leads", "Won", "Peak subscribers", "At the end", "Market size", "Peak monthly revenue"), rows
    )


def projects(run: Subject) -> Markup:
    """A table of a run's R&D projects."""
    rows = [
        (started.name, day, started.project.due_day, dollars(started.cost_cents / 100), f"{started.project.gain:+.3f}")
        for day, started in run.projects
    ]
    header = "Project", "Begun on day", "Due on day", "Cost", "Quality"
    if len(rows) > _PROJECTS_UNFOLDED:
        return pages.details(f"{len(rows):,} R&D projects", pages.table(header, rows))
    return pages.table(header, rows, "R&D")


def measures(runs: Sequence[Subject]) -> Markup:
    """A table of the runs' measures of skill."""
    by_run = [dict(measure_rows(run.score)) for run in runs]
    rows = [[label, *(values[label] for values in by_run)] for label in by_run[0]]
    return pages.table(["Measure", *_names(runs, "Value")], [row for row in rows[2:] if set(row[1:]) != {"–"}])


def _names(runs: Sequence[Subject], alone: str) -> list[str]:
    return [run.name for run in runs] if len(runs) > 1 else [alone]


def _peak(values: Column, unit: str) -> tuple[str, str]:
    """The highest value, and a remark on when it was."""
    write = telling_apart([values.max(), values[-1]], unit)
    if values[-1] == values.max():
        return write(values[-1]), "at the end" if values[-1] else "none at any time"
    return write(values.max()), f"on day {values.argmax()}; now {write(values[-1])}"
