"""Finding groups, studying them, and R&D."""

from contextlib import suppress

from ceosim.engine.errors import Refused
from ceosim.replays.agents.strong.groups import Group
from ceosim.replays.agents.strong.view import View

_ROUGH_STUDY, _BEST_STUDY = 3, 5
_LAST_STUDY_DAYS = 70  # before the end; a later one could change little
_PROJECT_CASH_SHARE = 0.01
_SHORTEST_PROJECT_DAYS = 30


def discover(view: View) -> None:
    """Look for new customer groups, when that is worth its cost."""
    if not view.funded or not view.hidden_groups:
        return
    player, hidden = view.player, view.hidden_groups
    reserve = player.cash - view.spare_cash * view.parameters.research_cash_share
    with suppress(Refused):  # for lack of cash
        while hidden and player.cash > reserve:
            hidden -= "discovered_group_id" in player.market.research_market()
    view.meet_new_groups()


def study(view: View) -> None:
    """Individuals roughly while cash is short; then every group well, and again when its floor grows doubtful."""
    player, rules = view.player, view.parameters
    if view.hidden_groups or view.spare_cash < view.opening_cash * rules.study_multiple:
        return
    served, level = {group.name for group in view.served()}, _BEST_STUDY if view.rich else _ROUGH_STUDY

    def is_due(group: Group) -> bool:
        if level == _ROUGH_STUDY:
            return group.is_budget_rough and not group.is_enterprise and not group.study_due_day
        doubtful = group.name in served and group.doubt > max(rules.least_doubt, rules.study_doubt * group.study_doubt)
        return not group.study_due_day and (group.level < level or doubtful)

    reserve = player.cash - view.spare_cash * rules.research_cash_share
    with suppress(Refused):
        for group in sorted(filter(is_due, view.groups.values()), key=lambda group: -group.monthly_worth(group.budget)):
            if player.cash > reserve and view.days_left > _LAST_STUDY_DAYS:
                group.study_due_day = player.market.research_group(group.name, level)["expected_completion_day"]


def start_projects(view: View) -> None:
    """Every affordable project that should end while its gain still saves development."""
    days_of_use = view.days_left - view.parameters.development_stop_days
    if view.progress < view.parameters.projects_from or days_of_use < _SHORTEST_PROJECT_DAYS:
        return
    player = view.player
    for tier in player.research.list_research_projects()["tiers"]:
        affordable = tier["cost"] <= player.cash * _PROJECT_CASH_SHARE
        if affordable and not tier["in_progress"] and tier["mean_days"] <= days_of_use:
            player.research.start_research_project(tier["tier"])
