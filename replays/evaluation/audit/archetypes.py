"""Kinds of strategy, found by clustering the behaviour measures."""

from collections import Counter

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans, vq
from scipy.spatial.distance import cdist

from ceosim.replays.evaluation.audit.log import BEHAVIOUR, Log, Submission, Track, column_of
from ceosim.replays.evaluation.audit.outline import Part, Table, names, number, within

_Floats = NDArray[np.float64]

FEWEST_RUNS = 6
_MOST_ARCHETYPES = 8
_MOST_RUNS_FITTED = 1500  # a silhouette needs every pair's distance
_CLEAR_SILHOUETTE = 0.5
_NOTABLE_DEVIATIONS = 0.5


class Archetype(msgspec.Struct):
    """One cluster of runs that behave alike."""

    traits: str
    runs: int
    teams: list[str]  # those with the most runs first
    mean_score: float | None
    typical_run: str
    typical_team: str
    centre: dict[str, float]
    centre_in_deviations: dict[str, float]
    submissions: list[str]


class Clustering(msgspec.Struct):
    """The archetypes of one track, and how well they are separated."""

    track: str
    silhouette: float
    blanks_filled: int
    archetypes: list[Archetype]  # largest first


def archetypes(log: Log) -> list[Clustering]:
    """The clustering of each track that can be clustered."""
    return [found for track in log.tracks if (found := _clustering(track, log.family(BEHAVIOUR)))]


def silhouette(distances: _Floats, labels: NDArray[np.intp]) -> float:
    """Rousseeuw's mean silhouette. A run alone in its cluster counts as 0."""
    members = labels[:, None] == np.unique(labels)
    sizes, sums = members.sum(axis=0), distances @ members
    companions = members @ sizes - 1
    inside = sums[members] / np.maximum(companions, 1)
    outside = np.where(members, np.inf, sums / sizes).min(axis=1)
    return float(np.mean(np.where(companions > 0, (outside - inside) / np.maximum(inside, outside), 0)))


def _clustering(track: Track, columns: list[str]) -> Clustering | None:
    columns = [column for column in columns if len(set(column_of(track.finished, column))) > 1]
    runs = [one for one in track.finished if any(column in one.numbers for column in columns)]
    if len(runs) < FEWEST_RUNS:
        return None
    given = np.array([[run.numbers.get(column, np.nan) for column in columns] for run in runs])
    values = np.where(np.isnan(given), np.nanmedian(given, axis=0), given)
    points = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), np.finfo(float).tiny)
    if not (fit := _best_fit(points)):
        return None
    quality, labels = fit
    measures = [column.removeprefix(BEHAVIOUR) for column in columns]
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    found = [
        _archetype([runs[index] for index in group], measures, values[group], points[group], track.score_column)
        for group in sorted(groups, key=lambda group: (-len(group), group[0]))
    ]
    return Clustering(track.name, quality, int(np.isnan(given).sum()), found)


def _best_fit(points: _Floats) -> tuple[float, NDArray[np.intp]] | None:
    """k-means, with the number of clusters that gives the best silhouette."""
    luck = np.random.default_rng(0)
    fitted = luck.permutation(len(points))[:_MOST_RUNS_FITTED]
    sample = points[fitted]
    distances = cdist(sample, sample)
    distinct = np.unique(sample, axis=0)
    fits = []
    for count in range(2, min(_MOST_ARCHETYPES, len(sample) // 2, len(distinct)) + 1):
        centres = distinct if count == len(distinct) else kmeans(sample, count, iter=20, rng=luck)[0]
        labels = vq(points, centres)[0]
        if len(np.unique(labels[fitted])) > 1:
            fits.append((silhouette(distances, labels[fitted]), labels))
    return max(fits, key=lambda fit: fit[0], default=None)


def _archetype(runs: list[Submission], measures: list[str], values: _Floats, points: _Floats, score: str) -> Archetype:
    centre = points.mean(axis=0)
    typical = runs[int(np.linalg.norm(points - centre, axis=1).round(9).argmin())]
    striking = [
        index for index in np.argsort(-np.abs(centre), kind="stable")[:3] if abs(centre[index]) >= _NOTABLE_DEVIATIONS
    ]
    scores = column_of(runs, score)
    return Archetype(
        traits=", ".join(f"{'high' if centre[i] > 0 else 'low'} {measures[i]}" for i in striking) or "near the average",
        runs=len(runs),
        teams=[team for team, _ in Counter(run.team for run in runs).most_common() if team],
        mean_score=float(np.mean(scores)) if scores else None,
        typical_run=typical.id,
        typical_team=typical.team,
        centre=dict(zip(measures, values.mean(axis=0).tolist(), strict=True)),
        centre_in_deviations=dict(zip(measures, centre.tolist(), strict=True)),
        submissions=[run.id for run in runs],
    )


def describe(found: list[Clustering]) -> Part:
    """The audit's part on archetypes."""
    part = Part(
        "Strategy archetypes",
        "k-means on standardised measures, with the number of clusters that gives the best silhouette. The typical run "
        "is the one nearest its cluster's centre. On one or two measures, noise alone can score about 0.5.",
    )
    for one in found:
        reading = (
            "well separated" if one.silhouette > _CLEAR_SILHOUETTE else "weakly separated, so they may be arbitrary"
        )
        filled = f" Blank measures taken as the median: {one.blanks_filled:,}." if one.blanks_filled else ""
        part.lines.append(
            f"{len(one.archetypes)} archetypes{within(one.track)}, "
            f"with a silhouette of {one.silhouette:.2f}: {reading}.{filled}"
        )
        rows = [
            (index, kind.traits, kind.runs, number(kind.mean_score), kind.typical_run, names(kind.teams))
            for index, kind in enumerate(one.archetypes, start=1)
        ]
        header = ("Archetype", "Traits", "Runs", "Mean score", "Typical run", "Teams")
        part.tables.append(Table(f"Archetypes{within(one.track)}", header, rows))
    return part
