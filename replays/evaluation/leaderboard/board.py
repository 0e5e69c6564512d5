"""Sorting results onto boards, one for each setting, and ranking them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.audit.outline import names
from ceosim.replays.evaluation.leaderboard.standing import Standing, cash_by_seed, standing_of
from ceosim.replays.evaluation.results.identical import identical_scenarios
from ceosim.replays.evaluation.results.result import Result, Setting
from ceosim.replays.evaluation.statistics import FEWEST_FOR_INTERVAL, Comparison, Estimate, compare_pairs, fewest_seeds
from ceosim.replays.output.labels import counted

MAX_AGENTS = 200  # on one board; the pairs grow with the square

Measure = Literal["iqm", "median", "mean", "best"]
MEASURES: dict[Measure, tuple[str, Callable[[Standing], Estimate]]] = {
    "iqm": ("interquartile mean", lambda standing: standing.interquartile_mean),
    "median": ("median", lambda standing: standing.median),
    "mean": ("mean", lambda standing: standing.mean),
    "best": ("best run", lambda standing: Estimate(standing.best)),
}


class Board(Struct, frozen=True):
    """The ranking of the agents that played one setting."""

    title: str
    setting: Setting
    standings: list[Standing]  # best first
    comparisons: list[Comparison]  # of each two agents that share a seed, in the order of the standings
    warnings: list[str]

    @property
    def cautions(self) -> list[str]:
        """What a reader is shown: the warnings, and the reason if some pairs could never have been told apart."""
        pairs = len(self.comparisons)
        if not (hopeless := sum(pair.too_few_seeds for pair in self.comparisons)):
            return self.warnings
        which = "any pair" if hopeless == pairs else f"{hopeless:,} of the pairs"
        reason = (
            f"No outcome could have told {which} apart. With {counted(pairs, 'pair')} to compare, that takes at least "
            f"{fewest_seeds(pairs)} shared seeds: on fewer, winning them all could be luck."
        )
        return [*self.warnings, reason]


class Leaderboard(Struct, frozen=True, kw_only=True):
    """The boards of all the settings in some results."""

    format_version: int = 1
    ranked_by: Measure
    boards: list[Board]
    warnings: list[str] = []  # about several boards at once


def leaderboard(results: Sequence[Result], ranked_by: Measure = "iqm") -> Leaderboard:
    """Neither the order of the results nor that of their files has any effect on a figure or a rank."""
    by_setting: dict[object, list[Result]] = defaultdict(list)
    for result in results:
        by_setting[result.setting.key].append(result)
    groups = [(min((result.setting for result in group), key=_order), group) for group in by_setting.values()]
    groups.sort(key=lambda item: _order(item[0]))
    titles = _titles([setting for setting, _ in groups])
    boards = [_board(title, *group, ranked_by) for title, group in zip(titles, groups, strict=True)]
    return Leaderboard(ranked_by=ranked_by, boards=boards, warnings=identical_scenarios(results))


def _order(setting: Setting) -> tuple[bool, str, bool, bool, str, int, str, int]:
    return (
        setting.rules != "standard",
        setting.rules,
        setting.scenario != "default",
        setting.scenario == "custom",
        setting.scenario,
        -(setting.days or 0),
        setting.scenario_id,
        setting.rules_version or 0,
    )


def _titles(settings: Sequence[Setting]) -> list[str]:
    def title(setting: Setting) -> str:
        parts = (
            setting.scenario,
            setting.rules and f"{setting.rules} rules",
            setting.days and counted(setting.days, "day"),
        )
        return ", ".join(str(part) for part in parts if part) or "All results"

    plain = list(map(title, settings))
    return [
        f"{name} (figures {setting.scenario_id or 'unknown'}, rules version {setting.rules_version or 'unknown'})"
        if plain.count(name) > 1
        else name
        for name, setting in zip(plain, settings, strict=True)
    ]


def _board(title: str, setting: Setting, results: Sequence[Result], ranked_by: Measure) -> Board:
    by_agent = results_by_agent(results)
    if len(by_agent) > MAX_AGENTS:
        raise Refused(f"{len(by_agent):,} agents in one setting ({title}) are past the limit of {MAX_AGENTS}.")

    def merit(standing: Standing) -> tuple[float, float, float]:
        return MEASURES[ranked_by][1](standing).value, standing.mean.value, standing.survival_days_mean or 0

    standings = sorted((standing_of(*agent) for agent in sorted(by_agent.items())), key=merit, reverse=True)
    for standing in standings:
        standing.rank = 1 + sum(merit(other) > merit(standing) for other in standings)
    cash = {standing.agent: cash_by_seed(by_agent[standing.agent]) for standing in standings}
    comparisons = compare_pairs(cash)
    warnings = _warnings(standings, comparisons, ranked_by)
    if len({frozenset(by_seed) for by_seed in cash.values()}) > 1:
        warnings.append("The agents did not all play the same seeds, so luck is in the ranks. Go by the comparisons.")
    return Board(title, setting, standings, comparisons, warnings)


def agent_key(name: str) -> str:
    """What an agent is known by: letter case and spacing do not make another one."""
    return " ".join(name.casefold().split())


def results_by_agent(results: Sequence[Result]) -> dict[str, list[Result]]:
    """The results by agent. Other code under one name is another agent."""
    by_name: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_name[agent_key(result.agent)].append(result)
    by_agent: dict[str, list[Result]] = defaultdict(list)
    for group in by_name.values():
        name, several = group[0].agent, len({result.agent_id for result in group} - {""}) > 1
        for result in group:
            by_agent[f"{name} ({result.agent_id or 'unknown code'})" if several else name].append(result)
    return by_agent


def _warnings(standings: Sequence[Standing], comparisons: Sequence[Comparison], ranked_by: Measure) -> list[str]:
    warnings = []
    leader, top_two = standings[0], {standing.agent for standing in standings[:2]}
    duel = next((pair for pair in comparisons if {pair.ahead, pair.behind} == top_two), None)
    if duel and (not duel.told_apart or duel.ahead != leader.agent):
        warnings.append(f"The lead is not settled: {duel.finding}.")
    for measure, (words, estimate) in MEASURES.items():
        other = max(standings, key=lambda standing: estimate(standing).value)
        if measure != ranked_by and estimate(other).value > estimate(leader).value:
            warnings.append(f"By the {words}, {other.agent} would lead.")
    if lost := [f"{each.agent} ({count})" for each in standings if (count := each.crashes + each.incomplete)]:
        warnings.append(f"Runs that crashed or are incomplete count as $0: {names(lost)}.")
    if few := [each.agent for each in standings if each.seeds < FEWEST_FOR_INTERVAL]:
        warnings.append(f"An interval takes {counted(FEWEST_FOR_INTERVAL, 'seed')}. These have fewer: {names(few)}.")
    unscored = [each.agent for each in standings if each.unscored]
    if unscored and any(each.unscored < each.runs for each in standings):
        warnings.append(f"Scored and unscored play are mixed. These could have seen the seed: {names(unscored)}.")
    return warnings
