"""The scenarios of a sweep, each with the name and fingerprint that its results carry."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ceosim.domain.day.opening import RULES_VERSION
from ceosim.domain.scenario.stored import encode_scenario
from ceosim.replays.evaluation.results.result import Setting
from ceosim.replays.evaluation.sweeps import grids
from ceosim.replays.evaluation.sweeps.entrant import tidy
from ceosim.replays.input.data_files import ScenarioSource, load_scenario, parse_assignments

Changes = Mapping[str, Any] | Sequence[str]  # figures by their keys, or texts such as `competitor.enabled=false`
Scenarios = str | Path | Iterable[ScenarioSource] | Mapping[str, ScenarioSource]


@dataclass(frozen=True)
class NamedScenario:
    """One scenario of a sweep."""

    setting: Setting
    encoded: bytes
    figures: Mapping[str, Any] = field(default_factory=dict)  # its place in the grid


def named_sources(scenarios: Scenarios) -> list[tuple[str, ScenarioSource]]:
    """Each source with its name. Unless a mapping names it, that is a preset's or file's own, or else its changes."""
    if isinstance(scenarios, Mapping):
        return [(str(name), source) for name, source in scenarios.items()]
    return [(_name_of(each), each) for each in ([scenarios] if isinstance(scenarios, str | Path) else scenarios)]


def figures_in(changes: Changes) -> Mapping[str, Any]:
    """Some changes as figures by their keys."""
    return changes if isinstance(changes, Mapping) else parse_assignments(changes)


def load_named_scenario(
    name: str,
    source: ScenarioSource,
    *,
    rules: str,
    days: int | None,
    cash: float | None,
    changes: Changes,
    figures: Mapping[str, Any],
) -> NamedScenario:
    """A source with the changes of the whole sweep, and then the figures of a place in its grid, named after all."""
    scenario = load_scenario(rules.lower(), source, figures_in(changes), figures, days=days, cash=cash)
    typed = grids.assignments(changes) if isinstance(changes, Mapping) else changes
    words = [name, *typed, *([] if cash is None else [f"cash={cash:.0f}"]), *grids.assignments(figures)]
    encoded = encode_scenario(scenario)
    setting = Setting.of(tidy(" ".join(words)), encoded, scenario.rules, RULES_VERSION, scenario.days)
    return NamedScenario(setting, encoded, figures)


def _name_of(source: ScenarioSource) -> str:
    if isinstance(source, str | os.PathLike):
        return Path(source).stem
    return " ".join(grids.assignments(source)) if source and isinstance(source, Mapping) else "default"
