"""A run's commands as a plan that plays the same game again."""

from collections.abc import Iterator
from typing import NamedTuple

from ceosim.domain.command import Data
from ceosim.domain.day.interventions import LuckChanged, ScenarioChanged
from ceosim.domain.day.opening import RULES_VERSION
from ceosim.domain.notes.journal import CommandHandled
from ceosim.domain.outside.competitor import ShockScheduled
from ceosim.domain.play import Event
from ceosim.domain.scenario.building import build_scenario, dotted_figures
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET, rule_set_names
from ceosim.domain.scenario.stored import decode_scenario
from ceosim.replays.agents.plan import STEPPING_TOOLS, Plan, PlannedAction
from ceosim.replays.run.history import History

_INTERVENTIONS: dict[type[Event], str] = {
    LuckChanged: "new luck",
    ScenarioChanged: "a changed scenario",
    ShockScheduled: "a competitor shock",
}


class RecordedPlan(NamedTuple):
    """A plan, and the scenario to play it in."""

    plan: Plan
    rules: str
    scenario_changes: Data  # on top of those rules
    caveats: list[str]  # why playing it would not give the same digest


def recorded_plan(history: History) -> RecordedPlan:
    """The plan of a run. Calls that were refused or only read changed nothing, and are left out."""
    start, actions, caveats = history.start, list[PlannedAction](), []
    for day, event in history.events(frozenset({CommandHandled, *_INTERVENTIONS})):
        if isinstance(event, CommandHandled):
            actions += _actions(day, event)
        else:
            caveats.append(f"the run was given {_INTERVENTIONS[type(event)]} on day {day}, which a plan cannot hold")
    rules, changes = start.rules if start.rules in rule_set_names() else DEFAULT_RULE_SET, {}
    if start.rules_version == RULES_VERSION:
        played, usual = dotted_figures(decode_scenario(bytes(start.scenario))), dotted_figures(build_scenario(rules))
        changes = {key: value for key, value in played.items() if value != usual[key] and key not in ("days", "cash")}
    else:
        caveats.append(f"the run was played under rules version {start.rules_version}, and this is {RULES_VERSION}")
    return RecordedPlan(Plan(days=start.days, cash=start.cash_cents / 100, actions=actions), rules, changes, caveats)


def _actions(day: int, command: CommandHandled) -> Iterator[PlannedAction]:
    if command.result is None:
        return
    if command.tool not in STEPPING_TOOLS:
        yield PlannedAction(day, command.tool, command.arguments)
        return
    for tool, argument in (("log_rationale", "rationale"), ("log_forecast", "predictions")):
        if command.arguments.get(argument):
            yield PlannedAction(day, tool, {argument: command.arguments[argument]})
