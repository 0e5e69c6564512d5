"""What each term of a composite score really does, and how much the winner owes to weights and scales."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import stats

from ceosim.replays.evaluation.audit import weights
from ceosim.replays.evaluation.audit.log import Log, places

_Floats = NDArray[np.float64]

INERT_SHARE_OF_WEIGHT = 0.1
RANDOM_WEIGHTINGS = 2000
_SWEEP_STEPS = 100
SCALES: dict[str, Callable[[_Floats], _Floats]] = {
    "as given": lambda values: values,
    "0 to 1": lambda values: (values - values.min()) / (np.ptp(values) or 1),
    "equal spread": lambda values: (values - values.min()) / (values.std() if np.ptp(values) else 1),
    "rank": lambda values: stats.rankdata(values) / len(values),
}


class Influence(msgspec.Struct):
    """How much one term of a composite score moves the board."""

    track: str
    term: str
    weight_share: float
    lowest: float
    highest: float
    influence: float  # its share of the sum, over the terms, of weight × standard deviation
    teams_moved_without: int
    inert: bool


class Standing(msgspec.Struct):
    """A team's place and composite score."""

    place: int
    team: str
    score: float


class Stretch(msgspec.Struct):
    """A range of a weight over which the winners stay the same."""

    start: float
    end: float
    winners: list[str]


class Sweep(msgspec.Struct):
    """One weight's share goes from 0 to 1 while the others keep their proportions."""

    kind: str
    name: str
    share_now: float
    stretches: list[Stretch]


class Scale(msgspec.Struct):
    """Who wins as the weights vary, on one scale of the scores."""

    scale: str
    winners: list[str]
    share_of_wins: dict[str, float]  # over random weights


class Composite(msgspec.Struct):
    """The findings on a composite score."""

    term_weights: dict[str, float]
    term_weights_source: str
    track_weights: dict[str, float]
    track_weights_source: str
    board: list[Standing]
    terms: list[Influence]
    sweeps: list[Sweep]
    scales: list[Scale]


@dataclass(frozen=True)
class _Board:
    teams: list[str]
    values: _Floats  # by team, track and term; higher is better; NaN where a team has none
    track_weights: _Floats
    term_weights: _Floats

    def scaled(self, scale: str) -> _Floats:
        """A missing value counts as zero, which on every scale but the first is the bottom."""
        scaled = np.zeros_like(self.values)
        for track, term in np.ndindex(self.values.shape[1:]):
            present = ~np.isnan(self.values[:, track, term])
            if present.any():
                scaled[present, track, term] = SCALES[scale](self.values[present, track, term])
        return scaled

    def winners(self, totals: _Floats) -> list[str]:
        return [self.teams[index] for index in np.flatnonzero(totals >= totals.max() - 1e-12 * np.abs(totals).max())]


def composite(log: Log, given_terms: Mapping[str, float], given_tracks: Mapping[str, float]) -> Composite | None:
    """Work out the composite board, and how it depends on its weights."""
    terms, terms_source = weights.term_weights(log, given_terms)
    tracks, tracks_source = weights.track_weights(log, given_tracks)
    if len(terms) * len(tracks) < 2:
        return None
    board = _board(log, terms, tracks)
    if len(board.teams) < 2:
        return None
    totals = _settled(board.scaled("as given") @ board.term_weights @ board.track_weights)
    standings = map(Standing, places(totals), board.teams, (log.sign * total for total in totals))
    return Composite(
        terms,
        terms_source,
        tracks,
        tracks_source,
        sorted(standings, key=lambda standing: standing.place),
        [one for index, track in enumerate(tracks) for one in _influences(board, index, track, list(terms), log.sign)],
        _sweeps(board, list(terms), list(tracks)),
        [_scale(board, scale) for scale in SCALES],
    )


def _board(log: Log, terms: Mapping[str, float], tracks: Mapping[str, float]) -> _Board:
    columns = weights.term_columns(log)
    entries = {(one.team, track.name): one.numbers for track in log.tracks for one in track.entries}
    teams = sorted({team for team, track in entries if track in tracks})
    cells = [
        entries.get((team, track), {}).get(columns[term], np.nan)
        for team in teams
        for track in tracks
        for term in terms
    ]
    values = log.sign * np.reshape(cells, (len(teams), len(tracks), len(terms)))
    # Where lower is better, a zero for a missing value would be a prize.
    kept = np.flatnonzero(~np.isnan(values).any(axis=(1, 2)) if log.sign < 0 else ~np.isnan(values).all(axis=(1, 2)))
    return _Board(
        [teams[index] for index in kept], values[kept], np.array([*tracks.values()]), np.array([*terms.values()])
    )


def _influences(board: _Board, index: int, track: str, terms: list[str], sign: int) -> list[Influence]:
    """Among the teams with every term in this track: zeros for the others would pass for spread."""
    values = board.values[:, index]
    values = values[~np.isnan(values).any(axis=1)]
    if len(values) < 2:
        return []
    spreads = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 0) * board.term_weights
    order = places(_settled(values @ board.term_weights))
    influences = []
    for position, term in enumerate(terms):
        share = float(board.term_weights[position] / board.term_weights.sum())
        influence = float(spreads[position] / (spreads.sum() or 1))
        without = places(_settled(np.delete(values, position, axis=1) @ np.delete(board.term_weights, position)))
        moved = sum(before != after for before, after in zip(order, without, strict=True))
        given = sign * values[:, position]
        inert = bool(spreads.any()) and influence < INERT_SHARE_OF_WEIGHT * share
        influences.append(
            Influence(track, term, share, float(given.min()), float(given.max()), influence, moved, inert)
        )
    return influences


def _sweeps(board: _Board, terms: list[str], tracks: list[str]) -> list[Sweep]:
    values = board.scaled("as given")
    sweeps = []
    for kind, names, parts, now in (
        ("term", terms, board.track_weights @ values, board.term_weights),
        ("track", tracks, values @ board.term_weights, board.track_weights),
    ):
        for position, name in enumerate(names if len(names) > 1 else ()):
            others = np.delete(now, position)
            rest = np.delete(parts, position, axis=1) @ others / others.sum()
            shares = [step / _SWEEP_STEPS for step in range(_SWEEP_STEPS + 1)]
            outcomes = [(share, board.winners(share * parts[:, position] + (1 - share) * rest)) for share in shares]
            runs = [list(run) for _, run in groupby(outcomes, key=lambda outcome: outcome[1])]
            stretches = [Stretch(run[0][0], run[-1][0], run[0][1]) for run in runs]
            sweeps.append(Sweep(kind, name, float(now[position] / now.sum()), stretches))
    return sweeps


def _scale(board: _Board, scale: str) -> Scale:
    values = board.scaled(scale)
    luck = np.random.default_rng(0)
    draws = (luck.dirichlet(np.ones(size), RANDOM_WEIGHTINGS) for size in values.shape[1:])
    wins: Counter[tuple[str, ...]] = Counter()
    for track_weights, term_weights in zip(*draws, strict=True):
        totals = values.reshape(len(values), -1) @ np.outer(track_weights, term_weights).ravel()
        wins[tuple(board.winners(totals))] += 1
    shares: dict[str, float] = {}
    for winners, count in wins.items():
        for team in winners:
            shares[team] = shares.get(team, 0) + count / len(winners) / RANDOM_WEIGHTINGS
    ranked = dict(sorted(shares.items(), key=lambda item: (-item[1], item[0])))
    return Scale(scale, board.winners(values @ board.term_weights @ board.track_weights), ranked)


def _settled(totals: _Floats) -> list[float]:
    """Without the last bits, so that rounding error breaks no tie."""
    return [float(f"{total:.12g}") for total in totals]
