"""R&D projects. The manual is docs/api/research.json."""

from typing import Any

from ._names import tool


@tool
def start_research_project(tier: int) -> Any:
    """Pay for a project of tier 1 to 20. Returns its id, its cost, the day it ends and the quality it will add."""


@tool
def list_research_projects() -> Any:
    """Returns `{tiers}`: what each costs and yields, and how many are running or done."""
