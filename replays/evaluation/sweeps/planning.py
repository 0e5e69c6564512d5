"""From what a user asks for to the agents, scenarios and seeds of a sweep, all checked before any game."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.sweeps import grids
from ceosim.replays.evaluation.sweeps.ablations import ablations_of
from ceosim.replays.evaluation.sweeps.entrant import Agents, entrants_of, with_parameters
from ceosim.replays.evaluation.sweeps.scenarios import Changes, Scenarios, load_named_scenario, named_sources
from ceosim.replays.evaluation.sweeps.sweep import Seeds, Sweep, seeds_of


def plan_sweep(
    agents: Agents,
    *,
    seeds: Seeds,
    days: int | Iterable[int] | None,
    scenarios: Scenarios | None,
    rules: str | Iterable[str],
    cash: float | None,
    changes: Changes,
    parameters: Mapping[str, Any] | Sequence[str] | None,
    figures: Mapping[str, Any] | Sequence[str] | None,
    ablations: bool,
    every: int,
) -> Sweep:
    """The sweep that `ceosim.api.sweep` is asked for, by the arguments that it documents."""
    rule_sets, horizons, grid = _listed(rules), _listed(days), grids.checked_grid(figures)
    for name, given in (("days", days), ("cash", cash)):
        if given is not None and name in map(str.casefold, grid):
            raise Refused(f"{name} is given by itself and in the grid. Leave one out.")
    if ablations and (scenarios is not None or grid or len(rule_sets) != 1 or len(horizons) != 1):
        raise Refused("--ablations brings its own scenarios, under one rule set and one full horizon.")
    entrants = with_parameters(entrants_of(agents, whole_number("every", every, 1)), grids.checked_grid(parameters))
    chosen_seeds, sources = seeds_of(seeds), named_sources("default" if scenarios is None else scenarios)
    load = partial(load_named_scenario, cash=cash, changes=[changes] if isinstance(changes, str) else changes)
    if ablations:
        studies = ablations_of(
            lambda name, days: load(name, name, rules=rule_sets[0], days=days, figures={}), *horizons
        )
        return Sweep(entrants, [each for study in studies for each in study.scenarios.values()], chosen_seeds, studies)
    grids.check_size(
        len(entrants) * len(chosen_seeds) * len(rule_sets) * len(sources) * len(horizons) * grids.size(grid)
    )
    named_scenarios = [
        load(*source, rules=rule_set, days=horizon, figures=point)
        for rule_set, source, horizon, point in product(rule_sets, sources, horizons, grids.points(grid))
    ]
    return Sweep(entrants, named_scenarios, chosen_seeds)


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
