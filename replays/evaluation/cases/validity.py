"""How well one way of scoring answers follows another: a judge the people, overlap the ratings, ratings the cash."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import combinations
from statistics import fmean, linear_regression, pstdev

import msgspec

from ceosim.replays.evaluation.cases.answer import Effect
from ceosim.replays.evaluation.cases.panel import ByAnswer, share_over_cases
from ceosim.replays.evaluation.statistics import Estimate, pearson, spearman


class JudgeFit(msgspec.Struct, frozen=True):
    """A judge can order answers as people do and still stretch or shift the scale, which a correlation hides."""

    judge: str
    measure: str
    answers: int
    pearson: Estimate | None
    spearman: Estimate | None
    slope: float | None  # of the judge's score on the people's
    spread: float | None  # the judge's standard deviation over the people's
    offset: float  # the judge's mean less the people's
    points: list[tuple[float, float]]  # (people, judge)


class OverlapFit(msgspec.Struct, frozen=True):
    """How well a measure of overlap follows a panel's ratings."""

    metric: str
    panel: str
    measure: str
    answers: int
    pearson: Estimate | None
    spearman: Estimate | None


class CashFit(msgspec.Struct, frozen=True):
    """Cases differ in how much cash is at stake, so the fair test is between two answers to the same case."""

    source: str
    measure: str
    answers: int
    spearman: Estimate | None
    pairs: int
    ordered_rightly: Estimate | None
    clear_pairs: int  # whose effects' intervals do not overlap
    clear_ordered_rightly: Estimate | None


def judge_fit(judge: str, measure: str, people: ByAnswer, judged: ByAnswer) -> JudgeFit | None:
    """How well a judge's ratings follow the people's on one measure."""
    theirs, its = _shared(people, judged)
    if not theirs:
        return None
    varies = min(theirs) < max(theirs)
    return JudgeFit(
        judge,
        measure,
        len(theirs),
        pearson(theirs, its),
        spearman(theirs, its),
        slope=linear_regression(theirs, its).slope if varies else None,
        spread=pstdev(its) / pstdev(theirs) if varies else None,
        offset=fmean(its) - fmean(theirs),
        points=list(zip(theirs, its, strict=True)),
    )


def overlap_fit(metric: str, panel: str, measure: str, scores: ByAnswer, rated: ByAnswer) -> OverlapFit:
    """Correlate the overlap of answers with their ratings."""
    first, second = _shared(scores, rated)
    return OverlapFit(metric, panel, measure, len(first), pearson(first, second), spearman(first, second))


def cash_fit(source: str, measure: str, scores: ByAnswer, effects: Mapping[tuple[str, str], Effect]) -> CashFit:
    """A higher score must mean a better answer."""
    by_case: dict[str, list[tuple[float, Effect]]] = {}
    for answer in sorted(scores.keys() & effects.keys()):
        by_case.setdefault(answer[0], []).append((scores[answer], effects[answer]))
    every, clear = ([_credits(rated, only_clear) for rated in by_case.values()] for only_clear in (False, True))
    rated, cash = _shared(scores, {answer: effect.mean for answer, effect in effects.items()})
    return CashFit(
        source,
        measure,
        len(rated),
        spearman(rated, cash),
        sum(map(len, every)),
        _mean_over_cases(every),
        sum(map(len, clear)),
        _mean_over_cases(clear),
    )


def _credits(rated: list[tuple[float, Effect]], only_clear: bool) -> list[float]:
    """For each two answers: 1 if the one that made more cash scored higher, ½ for a tie, and otherwise 0."""
    return [
        0.5 if richer_score == poorer_score else float(richer_score > poorer_score)
        for (poorer_score, poorer), (richer_score, richer) in combinations(sorted(rated, key=lambda x: x[1].mean), 2)
        if (richer.low > poorer.high if only_clear else richer.mean > poorer.mean)
    ]


def _mean_over_cases(credits: list[list[float]]) -> Estimate | None:
    shares = [Fraction(sum(case)) / len(case) for case in credits if case]
    return share_over_cases(sum(shares, Fraction()) / len(shares), len(shares)) if shares else None


def _shared(first: ByAnswer, second: ByAnswer) -> tuple[list[float], list[float]]:
    answers = sorted(first.keys() & second.keys())
    return [first[answer] for answer in answers], [second[answer] for answer in answers]
