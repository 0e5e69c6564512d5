"""The short account of the business that opens the kit's manuals and a model's prompt."""

from importlib.resources import files

from ceosim.domain.scenario import Scenario
from ceosim.domain.views.manuals.descriptions import days, launch_talk, thread_deadlines, told_repairs


def briefing(scenario: Scenario) -> str:
    """What there is to decide in a scenario, as Markdown."""
    page = (files(__package__) / "briefing.md").read_text(encoding="utf-8").strip()
    return page.format(
        projects=f"A project takes at least {days(scenario.research.days_min)}, and can take far longer than its tier "
        "lists: see `start_research_project`.",
        launch_talk=launch_talk(scenario),
        quota="per seat" if scenario.switches.quotas_are_per_seat else "for the whole account",
        threads=thread_deadlines(scenario),
        repairs=told_repairs(scenario),
    )
