"""The dashboard: where the company stands, how it got there, and what needs doing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ceosim.api import Simulation, format_money
from ceosim.api.app.forms.wording import CATEGORY_TITLES
from ceosim.api.app.pieces import Column, Line, Tile, TimeChart, box, card, notice, rows_table, text, tiles
from ceosim.api.app.play.company import Company, Data, counted, rows_of
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import Section, facts, go_button
from ceosim.api.app.play.sections.ending import draw_ending
from ceosim.api.app.play.sections.guide import the_goal
from ceosim.api.app.play.sections.notices import draw_notices, read_notices
from ceosim.api.app.play.step import first_steps

_FIRST_STEPS = {
    "prices": ("Price your plans", "A, B and C all start without a price. Plans shows what groups can pay.", "plans"),
    "quotas": ("Give them quotas", "A quota of 0 lets a customer use nothing at all.", "plans"),
    "advertising": (
        "Advertise",
        "Choose a group and a channel, or nobody hears of you.",
        "spending",
    ),
}
_COLOURS = {"sign_ups": "var(--series-3)", "cancellations": "var(--series-4)"}
_MEMO_DAYS = 28


class _Found(NamedTuple):
    days: Sequence[Any]
    notices: list[Data]
    forecasts: list[Data]
    memos: list[tuple[int, str]]


def _read(sim: Simulation, desk: Desk) -> _Found:
    due = (
        f"SELECT *, submit_day + horizon_days AS day FROM predictions WHERE day <= {sim.day} ORDER BY day DESC LIMIT 5"
    )
    memos = sim.events(range(max(0, sim.day - _MEMO_DAYS), sim.day + 1), kind="MemoRecorded")
    return _Found(
        desk.series(sim), read_notices(sim, 5), rows_of(sim, due), [(row["day"], row["text"]) for row in memos]
    )


def _draw(desk: Desk, found: _Found) -> None:
    company, board = desk.company, desk.company.board
    if company.info["outcome"]:
        draw_ending(desk)
    elif not board["individual_subscribers"] + board["enterprise_accounts"]:
        _draw_start(desk)
    if not (step := board["last_step"]):
        return
    _draw_tiles(company, found.days[-1 - step["days"]], step["days"])
    if not company.info["outcome"]:
        _draw_alerts(desk)
    with card(), box("grid"):
        for title, lines, money in (
            ("Cash", {"cash": "Cash"}, True),
            ("Monthly revenue", {"mrr": "Monthly revenue"}, True),
            ("Subscribers", {"subscribers": "Subscribers"}, False),
            ("Each day", {"leads": "Leads", "sign_ups": "Sign-ups", "cancellations": "Cancellations"}, False),
        ):
            drawn = [Line(name, [day[key] for day in found.days], 0, _COLOURS.get(key)) for key, name in lines.items()]
            TimeChart(title, drawn, money=money)
    with box("grid"):
        _draw_last_step(step, found.days[-step["days"] :])
    with box("grid"):
        if found.notices:
            with card("Latest news"):
                draw_notices(found.notices)
        if found.memos or found.forecasts:
            _draw_notes(found)


def _draw_start(desk: Desk) -> None:
    done, company = first_steps(desk.company), desk.company
    with card("Welcome to NovaMind" if company.day == 0 else "Nobody subscribes yet").classes("welcome"):
        text(the_goal(company), "prose", "p")
        with box("first-steps", "ol"):
            for name, (title, reason, section) in _FIRST_STEPS.items():
                with box("done" if done[name] else "", "li"):
                    text(title + (" (done)" if done[name] else ""), tag="h3")
                    text(reason, "soft", "p")
                    is_next = name == next((each for each in done if not done[each]), None)
                    go_button(desk, f"Open {section.capitalize()}", section, "primary" if is_next else "")
        if all(done.values()) and company.board["last_step"]:
            step = company.board["last_step"]
            notice(
                f"The last step brought {counted(step['individual_leads'] + step['enterprise_leads'], 'lead')}. A lead "
                "subscribes only if a plan is within its budget, has enough quota, and is good enough for its price. "
                "Plans compares your quality with what each group requires."
            )
        with box("split"):
            text("Then press Next week, and see what happens.", "soft")
            go_button(desk, "Read the guide", "guide", "quiet")


def _draw_tiles(company: Company, before: Any, days: int) -> None:
    def trend(label: str, now: float, then: float, write: Any) -> Tile:
        change = round(now - then)
        note = f"{'+' if change > 0 else '−'}{write(abs(change))}" if change else "No change"
        return Tile(
            label, write(now), f"{note} in {counted(days, 'day')}", "good" if change > 0 else "bad" if change else ""
        )

    board = company.board
    subscribers = board["individual_subscribers"] + board["enterprise_accounts"]
    tiles(
        [
            trend("Cash", board["cash"], before["cash"], format_money),
            trend("Monthly revenue", board["mrr"], before["mrr"], format_money),
            trend("Subscribers", subscribers, before["subscribers"], "{:,}".format),
            Tile(
                "Enterprise seats", f"{board['enterprise_seats']:,}", counted(board["enterprise_accounts"], "account")
            ),
        ]
    )


def _draw_alerts(desk: Desk) -> None:
    board = desk.company.board
    step, waiting = board["last_step"], board["inbox"]["threads_awaiting_you"]
    alerts = [
        (waiting, f"Your inbox has {counted(waiting, 'negotiation')} waiting for an answer.", "inbox"),
        (step["peak_overload"], f"Usage went up to {step['peak_overload']:.0%} over your capacity.", "service"),
        (
            step["downtime_minutes"],
            f"The service was down for {counted(step['downtime_minutes'], 'minute')}.",
            "service",
        ),
    ]
    for _, words, section in (alert for alert in alerts if alert[0]):
        with box("notice warning split alert"):
            text(words)
            go_button(desk, f"Open {section.capitalize()}", section, "quiet").classes("small")


def _draw_last_step(step: Data, days: Sequence[Any]) -> None:
    span = "the last day" if step["days"] == 1 else f"the last {step['days']} days"
    with card(f"Customers in {span}"):
        counts = {
            "Individual leads": step["individual_leads"],
            "Individuals who subscribed": step["new_individual_subscribers"],
            "Individuals who cancelled": step["cancellations"],
            "Upgrades": step["upgrades"],
            "Downgrades": step["downgrades"],
            "Enterprise leads": step["enterprise_leads"],
            "Enterprise seats signed": step["new_enterprise_seats"],
            "Enterprise accounts lost": sum(day["lost_accounts"] for day in days),
        }
        facts({name: f"{count:,}" for name, count in counts.items()})
    with card(f"Money in {span}"):
        sums = {name: sum(day[category] for day in days) for category, name in CATEGORY_TITLES.items()}
        shown = {name: amount for name, amount in sums.items() if amount} | {"In all": sum(sums.values())}
        facts({name: format_money(amount) for name, amount in shown.items()}).classes("summed")


def _draw_notes(found: _Found) -> None:
    with card("Your notes"):
        for day, memo in found.memos[:-3:-1]:
            with box("dated"):
                text(f"Day {day:,}", "soft")
                text(memo, "prose")
        rows = [
            row | {"cash": cash, "held": "Yes" if row["predicted_lower"] <= cash <= row["predicted_upper"] else "No"}
            for row in found.forecasts
            for cash in [found.days[row["day"]]["cash"]]
        ]
        columns = [
            Column("day", "For day"),
            Column("submit_day", "Made on"),
            Column("predicted_value", "Forecast", format_money),
            Column("cash", "Cash", format_money),
            Column("held", "In range"),
        ]
        if rows:
            rows_table(rows, columns)


SECTION = Section("Overview", _draw, _read)
