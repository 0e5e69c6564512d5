"""The sections that are mostly settings, each with the figures by which to judge them."""

from collections.abc import Sequence
from typing import Any

from ceosim.api import Simulation, format_money
from ceosim.api.app.forms.draft import choices
from ceosim.api.app.pieces import Column, Line, Tile, TimeChart, box, card, rows_table, tiles
from ceosim.api.app.play.company import Company, Data, rows_of
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import Section, move_button, redrawn_after_save, setting_card
from ceosim.api.app.play.sections.market import estimate_columns, read_groups

_OFFER = ("set_prices", "set_usage_quotas", "set_model_tiers")
_EXTRAS = ("set_lead_promotion", "set_promotion", "set_ads_strength")
_SPENDING = ("set_targeted_ad_spend", "set_daily_spend", "set_targeted_dev_spend")
_SERVICE = ("set_capacity_tier", "set_targeted_ops_spend")
_RECENT_DAYS = 28


class _Census:
    """Counting by plan needs the largest tables, which take seconds to fill in a large company. So it is asked for."""

    is_wanted = False


def _read_plans(sim: Simulation, desk: Desk) -> tuple[list[Data], list[Data] | None]:
    census = """SELECT plan, group_id, COUNT(*) AS subscribers, SUM(seat_count) AS seats,
                  SUM(effective_price * seat_count) AS revenue
                FROM subscriptions JOIN customers USING (customer_id)
                WHERE status = 'subscribed' AND end_day IS NULL GROUP BY 1, 2"""
    return read_groups(sim), rows_of(sim, census) if desk.kept(_Census).is_wanted else None


def _draw_plans(desk: Desk, found: tuple[list[Data], list[Data] | None]) -> None:
    groups, census = found

    def compare() -> None:
        quality = desk.company.board["quality"]["by_group"]
        rows = [group | quality[group["id"]] | {"title": desk.company.group_title(group["id"])} for group in groups]
        yours = [Column(plan, f"Yours on {plan}", "{:.2f}".format) for plan in desk.company.settings["set_prices"]]
        rows_table(rows, [Column("title", "Group"), *estimate_columns(), *yours], page_rows=9)

    hint = (
        "Estimates for a typical customer or seat, beside the quality that each plan delivers. The least quality is "
        "what a free plan would need: a customer requires more as the price nears its budget."
    )
    with card("What customers want", hint):
        redrawn_after_save(desk, compare)
    for tool in _OFFER:
        setting_card(desk, tool)
    if desk.company.day:
        _draw_census(desk, census)
    for tool in _EXTRAS:
        setting_card(desk, tool)


def _draw_census(desk: Desk, census: list[Data] | None) -> None:
    async def count() -> None:
        desk.kept(_Census).is_wanted = True
        await desk.view.show()

    columns = [
        Column("plan", "Plan"),
        Column("group_id", "Group", desk.company.group_title),
        Column("subscribers", "Subscribers", "{:,}".format),
        Column("seats", "Seats", "{:,}".format),
        Column("revenue", "Monthly revenue", format_money),
    ]
    with card("Who is on each plan"):
        if census is None:
            with box("cluster"):
                move_button("Count subscribers by plan", count)
        else:
            rows_table(census, columns, page_rows=9, empty="Nobody subscribes.")


def _read_spending(sim: Simulation, desk: Desk) -> list[Data]:
    return rows_of(
        sim,
        f"""SELECT group_id, channel_id, SUM(spend) AS spend, SUM(leads_generated) AS leads,
              SUM(spend) / SUM(leads_generated) AS each
            FROM ad_channel_leads WHERE day > {sim.day - _RECENT_DAYS} GROUP BY 1, 2 ORDER BY each NULLS LAST""",
    )


def _draw_spending(desk: Desk, tried: list[Data]) -> None:
    company = desk.company
    redrawn_after_save(desk, lambda: _draw_budget(desk.company))
    setting_card(desk, _SPENDING[0])
    if tried:
        channels = choices(company.tools[_SPENDING[0]]["schema"]["properties"]["targeted_spend"]["propertyNames"])
        columns = [
            Column("group_id", "Group", company.group_title),
            Column("channel_id", "Channel", channels.__getitem__),
            Column("spend", "Spent", format_money),
            Column("leads", "Leads", "{:,}".format),
            Column("each", "For each lead", lambda amount: format_money(amount, "cents")),
        ]
        with card("What advertising brought", f"In the last {_RECENT_DAYS} days. Word of mouth brings more."):
            rows_table(tried, columns, page_rows=10)
    for tool in _SPENDING[1:]:
        setting_card(desk, tool)


def _draw_budget(company: Company) -> None:
    settings = company.settings
    general = settings["set_daily_spend"]
    daily = {
        "Advertising": _total(settings["set_targeted_ad_spend"]),
        "Development": general["development"] + _total(settings["set_targeted_dev_spend"]),
        "Operations and support": general["operations"] + _total(settings["set_targeted_ops_spend"]),
    }
    total = Tile("In all", format_money(sum(daily.values())), "plus compute and capacity")
    tiles([*(Tile(name, format_money(amount), "a day") for name, amount in daily.items()), total])


def _total(amounts: Any) -> float:
    return sum(map(_total, amounts.values())) if isinstance(amounts, dict) else float(amounts)


def _draw_service(desk: Desk, days: Sequence[Any]) -> None:
    board = desk.company.board
    if step := board["last_step"]:
        today = days[-1]
        share = today["usage_units"] / today["capacity_units"]
        tiles(
            [
                Tile("Capacity in use", f"{share:.0%}", f"{today['usage_units']:,} units a day"),
                Tile("Open support issues", f"{board['open_issues']:,}", "See Operations in Spending"),
                Tile("Downtime", f"{step['downtime_minutes']:,} min", "in the last step"),
                Tile("Slowest responses", f"{step['peak_p95_ms']:,.0f} ms", f"{step['peak_error_rate']:.1%} failed"),
            ]
        )
        with card(), box("grid"):
            usage, capacity, issues = (
                [day[key] for day in days[1:]] for key in ("usage_units", "capacity_units", "open_issues")
            )
            TimeChart("Units a day", [Line("Usage", usage, 1), Line("Capacity", capacity, 1, "var(--muted)", True)])
            TimeChart("Open support issues", [Line("Open issues", issues, 1)])
    for tool in _SERVICE:
        setting_card(desk, tool)


PLANS = Section("Plans", _draw_plans, _read_plans, _OFFER + _EXTRAS)
SPENDING = Section("Spending", _draw_spending, _read_spending, _SPENDING)
SERVICE = Section("Service", _draw_service, lambda sim, desk: desk.series(sim), _SERVICE)
