"""Mistakes made within finished runs, such as invented tools and columns, against their scores."""

import msgspec
import numpy as np

from ceosim.replays.evaluation.audit.log import MODE, Log, Track, column_of
from ceosim.replays.evaluation.audit.outline import Part, Table, correlation, number, track_name, within
from ceosim.replays.evaluation.statistics import Estimate


class FailureMode(msgspec.Struct):
    """How often one kind of mistake was made in a track, and the scores with and without it."""

    track: str
    mode: str
    runs: int
    runs_affected: int
    occurrences: float
    mean_score_with: float | None
    mean_score_without: float | None
    spearman_with_score: Estimate | None  # over teams' means
    goes_with_worse_scores: bool


def failure_modes(log: Log) -> list[FailureMode]:
    """Each kind of mistake that the log counts, for each track."""
    return [
        _failure_mode(track, column)
        for track in log.tracks
        for column in log.family(MODE)
        if track.having(column, track.score_column)
    ]


def _failure_mode(track: Track, column: str) -> FailureMode:
    runs = track.having(column, track.score_column)
    counts, scores = np.array(column_of(runs, column)), np.array(column_of(runs, track.score_column))
    link = track.link_with_score(column)
    affected, spared = scores[counts > 0], scores[counts <= 0]
    bounds = (link.low, link.high) if link else (None,)
    return FailureMode(
        track=track.name,
        mode=column.removeprefix(MODE),
        runs=len(runs),
        runs_affected=len(affected),
        occurrences=float(counts.sum()),
        mean_score_with=float(affected.mean()) if len(affected) else None,
        mean_score_without=float(spared.mean()) if len(spared) else None,
        spearman_with_score=link,
        goes_with_worse_scores=all(bound is not None and track.sign * bound < 0 for bound in bounds),
    )


def describe(found: list[FailureMode]) -> Part:
    """The audit's part on failure modes."""
    part = Part(
        "Failure modes",
        "Finished runs only. The correlation is between teams' mean counts and mean scores. It shows no cause, and is "
        "not corrected for the number of modes.",
    )
    part.warnings = [
        f"The failure mode {one.mode} goes with worse scores{within(one.track)}: "
        f"Spearman {correlation(one.spearman_with_score)}."
        for one in found
        if one.goes_with_worse_scores
    ]
    rows = [
        (
            track_name(one.track),
            one.mode,
            f"{one.runs_affected:,} of {one.runs:,}",
            number(one.occurrences),
            number(one.mean_score_with),
            number(one.mean_score_without),
            correlation(one.spearman_with_score),
        )
        for one in found
    ]
    header = ("Track", "Mode", "Runs affected", "Times", "Score with", "Score without", "Spearman with score")
    part.tables.append(Table("Against score", header, rows))
    return part
