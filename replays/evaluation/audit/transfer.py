"""Whether public scores foretold hidden ones."""

import math

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ceosim.replays.evaluation.audit.log import HIDDEN, PUBLIC, Log, Track, column_of, places
from ceosim.replays.evaluation.audit.outline import Part, Table, correlation, names, number, track_name, within
from ceosim.replays.evaluation.statistics import CONFIDENCE, FEWEST_FOR_INTERVAL, Estimate, mean, pearson, spearman

_FEWEST_PLACES_LOST = 2
_LONG_TAIL_SKEW = 1


class Shift(msgspec.Struct):
    """A team's score and place on the public seeds and on the hidden ones."""

    team: str
    public_score: float
    hidden_score: float
    public_place: int
    hidden_place: int
    overfitted: bool


class Transfer(msgspec.Struct):
    """How well one track's public scores foretold its hidden ones."""

    track: str
    pearson: Estimate | None
    spearman: Estimate | None
    optimism: Estimate  # how much better the public score is, on average
    mean_places_moved: float
    teams: list[Shift]  # by hidden place


def public_against_hidden(log: Log) -> list[Transfer]:
    """The transfer of each track that has enough scores of both kinds."""
    return [found for track in log.tracks if (found := _transfer(track))]


def _transfer(track: Track) -> Transfer | None:
    entries = [one for one in track.entries if PUBLIC in one.numbers and HIDDEN in one.numbers]
    if not entries:
        return None
    public, hidden = column_of(entries, PUBLIC), column_of(entries, HIDDEN)
    before, after = places(public, track.sign), places(hidden, track.sign)
    gaps = track.sign * np.subtract(public, hidden)
    outliers = _high_outliers(track.sign * _comparable_gaps(np.array(public), np.array(hidden)))
    shifts = [
        Shift(
            entry.team,
            public[i],
            hidden[i],
            before[i],
            after[i],
            i in outliers and after[i] - before[i] >= _FEWEST_PLACES_LOST,
        )
        for i, entry in enumerate(entries)
    ]
    return Transfer(
        track.name,
        pearson(public, hidden),
        spearman(public, hidden),
        mean(gaps.tolist()),
        float(np.abs(np.subtract(after, before)).mean()),
        sorted(shifts, key=lambda shift: (shift.hidden_place, shift.public_place, shift.team)),
    )


def _comparable_gaps(public: NDArray[np.float64], hidden: NDArray[np.float64]) -> NDArray[np.float64]:
    """Where scores have a long upper tail, as cash has, the rich swing the most. Then gaps are taken as ratios."""
    if np.mean((hidden - hidden.mean()) ** 3) <= _LONG_TAIL_SKEW * hidden.std() ** 3:
        return public - hidden
    small = np.median(np.abs(hidden[hidden != 0])) / 10
    return np.asarray(np.arcsinh(public / small) - np.arcsinh(hidden / small))  # a logarithm that can pass through zero


def _high_outliers(gaps: NDArray[np.float64]) -> set[int]:
    """Rosner's test, on one side. It sets the largest aside one by one, so that two outliers cannot hide each other."""
    order = np.argsort(-gaps, kind="stable")
    found = 0
    for removed in range(min(len(gaps) // FEWEST_FOR_INTERVAL, 50)):
        rest = gaps[order[removed:]]
        size = len(rest)
        t = stats.t.isf((1 - CONFIDENCE) / size, size - 2)
        critical = (size - 1) * t / math.sqrt((size - 2 + t**2) * size)
        if np.ptp(rest) > 1e-9 * np.abs(rest).max() and rest[0] - rest.mean() > critical * rest.std(ddof=1):
            found = removed + 1
    return set(order[:found].tolist())


def describe(found: list[Transfer]) -> Part:
    """The audit's part on public and hidden scores."""
    part = Part(
        "Public against hidden",
        "One entry a team. Optimism is how much better the public score is, on average. A team is marked if its own "
        "optimism is an outlier (Rosner's test, 5%) and it lost two places or more; bad luck can do that too.",
    )
    header = ("Track", "Teams", "Pearson", "Spearman", "Optimism", "Mean places moved")
    rows = [
        (
            track_name(one.track),
            len(one.teams),
            correlation(one.pearson),
            correlation(one.spearman),
            one.optimism.text(number),
            f"{one.mean_places_moved:.1f}",
        )
        for one in found
    ]
    part.tables.append(Table("Agreement", header, rows))
    for one in found:
        part.warnings += _warnings(one)
        shifts = [
            (
                shift.team,
                number(shift.public_score),
                number(shift.hidden_score),
                shift.public_place,
                shift.hidden_place,
                f"{shift.public_place - shift.hidden_place:+}".replace("+0", "0"),
                "overfitted?" * shift.overfitted,
            )
            for shift in one.teams
        ]
        columns = ("Team", "Public", "Hidden", "Public place", "Hidden place", "Moved", "Mark")
        part.tables.append(Table(f"Rank shifts{within(one.track)}", columns, shifts))
    return part


def _warnings(found: Transfer) -> list[str]:
    where, warnings = within(found.track), []
    if found.spearman and found.spearman.low is not None and found.spearman.low <= 0:
        warnings.append(f"Public places are not shown to predict hidden ones{where}: Spearman {found.spearman.text()}.")
    if found.optimism.low is not None and found.optimism.low > 0:
        warnings.append(f"Public scores are optimistic{where}, by {found.optimism.text(number)}.")
    leaders = [shift for shift in found.teams if shift.public_place == 1]
    if all(shift.hidden_place > 1 for shift in leaders):
        winners = [shift.team for shift in found.teams if shift.hidden_place == 1]
        warnings.append(
            f"The lead changes{where}: {names([shift.team for shift in leaders])} on public scores, "
            f"{names(winners)} on hidden ones."
        )
    return warnings + [
        f"{shift.team} may be overfitted{where}: from {number(shift.public_score)} (place {shift.public_place}) "
        f"to {number(shift.hidden_score)} (place {shift.hidden_place})."
        for shift in found.teams
        if shift.overfitted
    ]
