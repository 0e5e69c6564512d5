"""Making a contest from its organiser's choices."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ceosim.domain.command import require_among
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET
from ceosim.domain.validation import plain_data, whole_number
from ceosim.replays.agents.plan import read_plan
from ceosim.replays.evaluation.contest.folder import ContestFolder
from ceosim.replays.evaluation.contest.terms import DEFAULT_PLAN, Faults, Weights
from ceosim.replays.evaluation.sweeps.sweep import checked_seeds
from ceosim.replays.input.data_files import ScenarioSource, load_scenario, scenario_changes

MAX_HIDDEN_SEEDS = 10_000


def create_contest(
    folder: Path,
    *,
    public_seeds: Sequence[int] = range(1, 6),
    hidden_seeds: int = 20,
    rules: str = DEFAULT_RULE_SET,
    scenario: ScenarioSource = None,
    changes: Mapping[str, object] | None = None,
    days: int | None = None,
    cash: float | None = None,
    plan: Path | None = None,
    time_limit: float = 600,
    memory_limit: int = 2048,
    full_score_cash: float = 2.2e9,
    weights: Mapping[str, float] | None = None,
    faults: Mapping[str, float] | None = None,
) -> ContestFolder:
    """Make a contest in a new folder, and draw its hidden seeds. `plan` is what the execution track carries out."""
    weights, faults = dict(weights or {}), dict(faults or {})
    require_among("weight", weights, Weights.__struct_fields__)
    require_among("fault", faults, Faults.__struct_fields__)
    carried_out = read_plan(plan or DEFAULT_PLAN)
    all_changes = [each for each in (scenario_changes(scenario), changes) if each]
    figures = load_scenario(rules.lower(), carried_out.scenario_changes(), *all_changes, days=days, cash=cash)
    return ContestFolder.create(
        folder,
        whole_number("--hidden-seeds", hidden_seeds, 1, MAX_HIDDEN_SEEDS),
        name=folder.resolve().name,
        rules=rules.lower(),
        scenario=plain_data([*all_changes, {"days": figures.days, "cash": figures.cash}]),
        public_seeds=list(map(str, checked_seeds(public_seeds))),
        limit_seconds=time_limit,
        limit_memory_mb=memory_limit,
        full_score_cash=full_score_cash,
        weights=weights,
        faults=faults,
        plan=carried_out,
    )
