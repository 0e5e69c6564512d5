"""R&D projects. The manual is docs/api/research.json."""

from typing import Any

from ._names import tool


@tool
def start_research_project(tier: int) -> Any:
    """Pay for a project of one of the tiers that `list_research_projects` gives.

    Returns `{project_id, tier, name, cost, expected_completion_day, expected_duration_days, expected_quality_boost}`.
    """


@tool
def list_research_projects() -> Any:
    """Returns `{tiers}`: what each costs and yields, and how many are running or done."""
