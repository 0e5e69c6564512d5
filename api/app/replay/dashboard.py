"""A day's dashboard, below its headline figures."""

from collections.abc import Mapping
from typing import Any

from nicegui import ui

from ceosim.api import format_money

Data = Mapping[str, Any]

_PLANS = ("A", "B", "C")


class Dashboard(ui.element, component="dashboard.js"):
    """The latest step, the settings, the quality and any news. It is one component, so that dragging stays quick."""

    def show(self, board: Data) -> None:
        cards = [_step(board["last_step"], board["inbox"]), _settings(board["config"]), _quality(board["quality"])]
        self.props["cards"] = (*cards, {"title": "News", "lines": news}) if (news := _news(board)) else tuple(cards)


def _step(step: Data | None, inbox: Data) -> Data:
    if step is None:
        return {"title": "The latest step", "hint": "No day had been played yet."}
    return {
        "title": "The latest step",
        "hint": f"Over {step['days']} day{'s' * (step['days'] != 1)}, up to this one.",
        "facts": {
            "Leads": f"{step['individual_leads']:,}",
            "New subscribers": f"{step['new_individual_subscribers']:,}",
            "Cancellations": f"{step['cancellations']:,}",
            "Upgrades / downgrades": f"{step['upgrades']:,} / {step['downgrades']:,}",
            "Enterprise leads / replies": f"{step['enterprise_leads']:,} / {inbox['enterprise_replies']:,}",
            "Enterprise seats won": f"{step['new_enterprise_seats']:,}",
            "Enterprise accounts lost": f"{inbox['enterprise_accounts_lost']:,}",
            "Peak overload": f"{step['peak_overload']:.0%}",
            "Downtime": f"{step['downtime_minutes']:,} min",
        },
    }


def _settings(config: Data) -> Data:
    spending = {f"{name.capitalize()} a day": format_money(cost) for name, cost in config["daily_spend"].items()}
    return {
        "title": "Settings",
        "hint": "As they stood before this day's decisions.",
        "by_plan": {
            "Price": [format_money(config["prices"][plan], "cents") for plan in _PLANS],
            "Model tier": [str(config["model_tiers"][plan]) for plan in _PLANS],
            "Quota": [f"{config['usage_quotas'][plan]:,.0f}" for plan in _PLANS],
        },
        "facts": spending | {"Capacity tier": str(config["capacity_tier"])},
    }


def _quality(quality: Data) -> Data:
    by_plan = {group: [f"{plans[plan]:.3f}" for plan in _PLANS] for group, plans in quality["by_group"].items()}
    return {"title": "Quality", "hint": "What each plan gave each known group.", "by_plan": by_plan}


def _news(board: Data) -> list[str]:
    projects, studies = board["inbox"]["projects_finished"], board["inbox"]["studies_finished"]
    return [
        *(f"The project {done['name']} finished, and raised quality by {done['quality_boost']}." for done in projects),
        *(f"The study of {done['group_id']} reached level {done['info_level']}." for done in studies),
        *(f"A post had {post['views']:,} views: {post['content']}" for post in board["posts"]),
    ]
