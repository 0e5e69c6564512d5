"""The short account of the business that opens the kit's manuals and a model's prompt."""

from importlib.resources import files

from ceosim.domain.scenario import Scenario
from ceosim.domain.views.manuals.descriptions import days, launch_talk, thread_deadlines

_REPAIRS = {
    "renewal_remembers": "At renewal an individual remembers the last weeks, and a good day does not make up for them.",
    "compute_is_bought_ahead": "Compute is bought ahead: a cut in a model tier or quota is felt at once, but saves "
    "nothing until each subscriber's next billing day.",
    "leavers_see_out_the_month": "An account that leaves in a month that it has paid for keeps its place in the "
    "market, and costs its compute, until that month ends.",
    "markets_fill_by_size": "An enterprise takes up its market in proportion to its seats and budget.",
    "lost_leads_hold_their_place": "An enterprise lead that is lost keeps others out of its place for up to a month.",
    "threats_stop_ads": "An account earns nothing from in-product ads while it is threatening to leave.",
    "bills_stop_at_the_horizon": "A bill covers only the days until the game ends.",
}


def briefing(scenario: Scenario) -> str:
    """What there is to decide in a scenario, as Markdown."""
    page = (files(__package__) / "briefing.md").read_text(encoding="utf-8").strip()
    return page.format(
        projects=f"A project takes at least {days(scenario.research.days_min)}, and can take far longer than its tier "
        "lists: see `start_research_project`.",
        launch_talk=launch_talk(scenario),
        quota="per seat" if scenario.switches.quotas_are_per_seat else "for the whole account",
        threads=thread_deadlines(scenario),
        repairs="".join(f" {words}" for switch, words in _REPAIRS.items() if getattr(scenario.switches, switch)),
    )
