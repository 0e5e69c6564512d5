"""A saved run as a result. It goes by the log alone, so a run of any rules version can be read."""

import re
from functools import cache
from pathlib import Path

from ceosim.domain.day.interventions import LuckChanged, ScenarioChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.scenario.building import RULE_SETS, build_scenario, presets
from ceosim.domain.scenario.stored import encode_scenario
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import Kind
from ceosim.replays.evaluation.results.result import Result, Setting, fingerprint
from ceosim.replays.reading.episode import episode_of, latest_start
from ceosim.replays.reading.series import Column, Series
from ceosim.replays.run.history import History
from ceosim.replays.run.run import Run


def result_of_run(folder: Path) -> Result:
    """The result of the run saved in a folder."""
    with Run.open(folder, writable=False) as run:
        history = run.history
        start, episode = history.start, episode_of(history)
        changes = [entry for entry in run.log.entries() if entry.kind == Kind.CHANGE]
        events = [event for entry in changes for event in history.events_at(entry.position)]
        name, figures = _scenario_name(start), fingerprint(bytes(start.scenario))
        if changes:
            # A branch had a head start, so it can be compared only with others that left the same game there.
            name = f"{name}, branched or changed on day {changes[0].day}"
            new_figures = (bytes(event.scenario) for event in events if isinstance(event, ScenarioChanged))
            figures = fingerprint(run.log.entry(changes[0].position - 1).chain, *new_figures)
        luck = [event.luck for event in events if isinstance(event, LuckChanged)]
        player = None if changes else start.player  # anybody may have played a branch
        return Result(
            agent=_model_name(history) if episode else player or _folder_name(folder, start.seed),
            setting=Setting(name, figures, start.rules, start.rules_version, start.days),
            seed=-1 - int(luck[-1]) if luck else int(start.seed),  # new luck is no seed's
            status=run.outcome or "incomplete",
            final_cash=run.cash,
            survival_days=run.day,
            scored=history.scored and (episode is None or episode.scored),
            cost_usd=episode.cost_dollars if episode else None,
            series=folder,
        )


def cash_of_run(folder: Path) -> Column:
    """The cash on each day of the run saved in a folder."""
    with Run.open(folder, writable=False) as run:
        return Series(run.history).cash


def _model_name(history: History) -> str:
    start = latest_start(history)
    assert start
    return f"{start.model} ({', '.join(filter(None, (start.harness, start.reasoning_effort)))})"


def _folder_name(folder: Path, seed: str) -> str:
    """`ceosim run` names a folder for its agent and seed, as in `baseline-42` and then `baseline-42-2`."""
    return re.sub(rf"(?<=.)[-_]{seed}(-\d+)?$", "", folder.resolve().name)


def _scenario_name(start: RunStarted) -> str:
    return _presets(start.rules, start.days).get(bytes(start.scenario), "custom")


@cache
def _presets(rules: str, days: int) -> dict[bytes, str]:
    if rules not in RULE_SETS:
        return {}
    try:
        return {
            encode_scenario(build_scenario(rules, presets()[name], {"days": days})): name
            for name in reversed(presets())
        }
    except Refused:  # a horizon from another rules version
        return {}
