"""What each team's runs cost, how much that varies, and whether spending more went with scoring more."""

from collections.abc import Sequence

import msgspec
import numpy as np

from ceosim.replays.evaluation.audit.log import COSTS, Log, Submission, Track, column_of, grouped
from ceosim.replays.evaluation.audit.outline import Part, Table, correlation, number, percent, track_name, within
from ceosim.replays.evaluation.statistics import Estimate


class Spread(msgspec.Struct):
    """The mean, median and variation of one cost over a team's runs."""

    runs: int
    mean: float
    median: float
    variation: float | None  # the standard deviation over the mean


class Fingerprint(msgspec.Struct):
    """The spread of each cost for one team."""

    team: str
    runs: int
    measures: dict[str, Spread]


class Costs(msgspec.Struct):
    """The costs of the teams in one track, and how they go with the score."""

    track: str
    measures: dict[str, Spread]
    spearman_with_score: dict[str, Estimate | None]  # over teams' means
    teams: list[Fingerprint]


def cost_fingerprints(log: Log) -> list[Costs]:
    """The costs of each track whose log gives any."""
    return [_costs(track) for track in log.tracks if any(map(track.having, COSTS))]


def _costs(track: Track) -> Costs:
    measures = _spreads(track.finished)
    teams = grouped(track.finished, lambda one: one.team)
    fingerprints = [
        Fingerprint(team, len(runs), spreads)
        for team, runs in sorted(teams.items())
        if team and (spreads := _spreads(runs))
    ]
    return Costs(track.name, measures, {measure: track.link_with_score(measure) for measure in measures}, fingerprints)


def _spreads(runs: Sequence[Submission]) -> dict[str, Spread]:
    spreads = {}
    for measure in COSTS:
        if values := column_of(runs, measure):
            mean = float(np.mean(values))
            variation = float(np.std(values, ddof=1)) / mean if len(values) > 1 and mean > 0 else None
            spreads[measure] = Spread(len(values), mean, float(np.median(values)), variation)
    return spreads


def describe(found: list[Costs]) -> Part:
    """The audit's part on costs."""
    part = Part(
        "Cost fingerprints",
        "Finished runs only. Variation is the standard deviation over the mean. Correlations are of teams' means.",
    )
    rows = [
        (
            track_name(one.track),
            measure,
            spread.runs,
            number(spread.mean),
            number(spread.median),
            percent(spread.variation),
            correlation(one.spearman_with_score[measure]),
        )
        for one in found
        for measure, spread in one.measures.items()
    ]
    header = ("Track", "Measure", "Runs", "Mean", "Median", "Variation", "Spearman with score")
    part.tables.append(Table("Cost of a run", header, rows))
    for one in found:
        teams = [
            (team.team, team.runs, *(_cell(team.measures.get(name)) for name in one.measures)) for team in one.teams
        ]
        part.tables.append(
            Table(f"Mean ± variation by team{within(one.track)}", ("Team", "Runs", *one.measures), teams)
        )
    return part


def _cell(spread: Spread | None) -> str:
    if spread is None:
        return "–"
    return number(spread.mean) + ("" if spread.variation is None else f" ± {spread.variation:.0%}")
