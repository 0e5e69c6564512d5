"""Looking at a scenario without starting a game."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from ceosim.domain.scenario.building import dotted_figures, presets
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET, rule_set_names
from ceosim.replays.input.data_files import ScenarioSource, load_scenario


def scenario_figures(
    prefix: str = "",
    *,
    days: int | None = None,
    cash: float | None = None,
    rules: str = DEFAULT_RULE_SET,
    scenario: ScenarioSource = None,
    changes: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The figures whose keys begin with `prefix`, in the game that `Simulation.create` makes from the same options.

    Each stands under the key that changes it, so the result can be given as `changes`.
    """
    return dotted_figures(load_scenario(rules, scenario, changes, days=days, cash=cash), prefix)


def scenario_presets() -> dict[str, Mapping[str, Any]]:
    """The names that `scenario` takes, each with the changes that it makes."""
    return deepcopy(presets())


def rule_sets() -> list[str]:
    """The names that `rules` takes, the default first."""
    return list(rule_set_names())
