"""A day's dashboard, below its headline figures."""

from collections.abc import Mapping
from typing import Any

from ceosim.api import format_money
from ceosim.api.app.pieces import box, card, facts, text

Data = Mapping[str, Any]

_PLANS = ("A", "B", "C")


def show_dashboard(board: Data) -> None:
    """The latest step, the settings and the quality, and any news."""
    with box("grid dashboard"):
        _step(board["last_step"], board["inbox"])
        _settings(board["config"])
        with card("Quality", "What each plan gave each known group."), box("qualities").props("tabindex=0"):
            by_group = board["quality"]["by_group"]
            _by_plan({group: [f"{plans[plan]:.3f}" for plan in _PLANS] for group, plans in by_group.items()})
    if news := _news(board):
        with card("News"):
            for line in news:
                text(line, "prose", "p")


def _step(step: Data | None, inbox: Data) -> None:
    if step is None:
        card("The latest step", "No day had been played yet.")
        return
    with card("The latest step", f"Over {step['days']} day{'s' * (step['days'] != 1)}, up to this one."):
        facts(
            {
                "Leads": f"{step['individual_leads']:,}",
                "New subscribers": f"{step['new_individual_subscribers']:,}",
                "Cancellations": f"{step['cancellations']:,}",
                "Upgrades / downgrades": f"{step['upgrades']:,} / {step['downgrades']:,}",
                "Enterprise leads / replies": f"{step['enterprise_leads']:,} / {inbox['enterprise_replies']:,}",
                "Enterprise seats won": f"{step['new_enterprise_seats']:,}",
                "Enterprise accounts lost": f"{inbox['enterprise_accounts_lost']:,}",
                "Peak overload": f"{step['peak_overload']:.0%}",
                "Downtime": f"{step['downtime_minutes']:,} min",
            }
        )


def _settings(config: Data) -> None:
    with card("Settings", "As they stood before this day's decisions."):
        _by_plan(
            {
                "Price": [format_money(config["prices"][plan], "cents") for plan in _PLANS],
                "Model tier": [str(config["model_tiers"][plan]) for plan in _PLANS],
                "Quota": [f"{config['usage_quotas'][plan]:,.0f}" for plan in _PLANS],
            }
        )
        spending = {f"{name.capitalize()} a day": format_money(cost) for name, cost in config["daily_spend"].items()}
        facts(spending | {"Capacity tier": str(config["capacity_tier"])})


def _by_plan(rows: Mapping[str, list[str]]) -> None:
    with box("by-plan", "table"):
        with box(tag="tr"):
            box(tag="td")
            for plan in _PLANS:
                text(f"Plan {plan}", "number", "th").props("scope=col")
        for name, cells in rows.items():
            with box(tag="tr"):
                text(name, tag="th").props("scope=row")
                for cell in cells:
                    text(cell, "number", "td")


def _news(board: Data) -> list[str]:
    projects, studies = board["inbox"]["projects_finished"], board["inbox"]["studies_finished"]
    return [
        *(f"The project {done['name']} finished, and raised quality by {done['quality_boost']}." for done in projects),
        *(f"The study of {done['group_id']} reached level {done['info_level']}." for done in studies),
        *(f"A post had {post['views']:,} views: {post['content']}" for post in board["posts"]),
    ]
