"""What one panel's ratings say of the authors. A panel is all the people, or one model judge: never a mix."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from statistics import fmean

import msgspec

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.cases.alpha import Level, krippendorff_alpha
from ceosim.replays.evaluation.cases.rating import SCALE, Rating, by_answer, solved
from ceosim.replays.evaluation.statistics import CONFIDENCE, Estimate, compare_pairs, mean, proportion
from ceosim.replays.evaluation.statistics.comparisons import holm

PEOPLE = "people"
MOST_AUTHORS = 100  # every two are compared

Measure = Callable[[Rating], float]
ByAnswer = dict[tuple[str, str], float]  # by case and author


class AuthorResult(msgspec.Struct, frozen=True):
    """How one author's answers were rated."""

    author: str
    cases: int
    ratings: int
    solve_rate_per_rating: Estimate
    solve_rate_pooled: Estimate
    solve_rate_by_domain: dict[str, Estimate]
    means: dict[str, Estimate]  # of the rubric, the checklist and each attribute
    first_place: Estimate | None

    def solve_rate(self, pooled: bool) -> Estimate:
        return self.solve_rate_pooled if pooled else self.solve_rate_per_rating


class PairedTest(msgspec.Struct, frozen=True):
    """A test of two authors on the cases that both answered."""

    measure: str
    ahead: str
    behind: str
    cases: int
    difference: Estimate
    p_value: float
    corrected_p_value: float
    told_apart: bool
    too_few_cases: bool  # so that even a lead on every case could be luck


class Agreement(msgspec.Struct, frozen=True):
    """How far reviewers agree on one measure."""

    measure: str
    level: Level
    answers: int
    alpha: float | None
    identical: float  # the share of those answers on which all reviewers gave the same value


class Panel(msgspec.Struct, frozen=True):
    """The findings from one panel's ratings."""

    name: str
    model_labelled: bool
    reviewers: int
    authors: list[AuthorResult]
    paired_tests: list[PairedTest]
    agreement: list[Agreement]


def measures(ratings: Sequence[Rating], attributes: Sequence[str]) -> dict[str, Measure]:
    """Each kind of rating as a number."""

    def score_on(attribute: str) -> Measure:
        return lambda rating: rating.scores[attribute]

    found: dict[str, Measure] = {
        "rubric": lambda rating: float(rating.rubric),
        "checklist": lambda rating: float(rating.checklist),
        **{attribute: score_on(attribute) for attribute in attributes},
        "solved": lambda rating: float(solved([rating])),
    }
    return found | ({"rank": lambda rating: rating.rank or 0} if all(rating.rank for rating in ratings) else {})


def answer_means(ratings: Iterable[Rating], measure: Measure) -> ByAnswer:
    """Rounded, so that means which are equal on paper are ties here too."""
    return {answer: round(fmean(map(measure, group)), 12) for answer, group in sorted(by_answer(ratings).items())}


def panel(name: str, ratings: Sequence[Rating], attributes: Sequence[str], pooled: bool) -> Panel:
    """Work out what a panel's ratings say."""
    if (count := len({rating.author for rating in ratings})) > MOST_AUTHORS:
        raise Refused(f"the ratings have {count} authors, and at most {MOST_AUTHORS} can be compared.")
    kinds = measures(ratings, attributes)
    means = {kind: answer_means(ratings, measure) for kind, measure in kinds.items() if kind != "rank"}
    if pooled:
        means["solved"] = {answer: float(solved(group)) for answer, group in by_answer(ratings).items()}
    by_author = {kind: _by_author(values) for kind, values in means.items()}
    first_places = _first_places(ratings)
    own: dict[str, list[Rating]] = {}
    for rating in ratings:
        own.setdefault(rating.author, []).append(rating)
    authors = [
        AuthorResult(
            author,
            len({rating.case for rating in group}),
            len(group),
            _solve_rate(group, pooled=False),
            _solve_rate(group, pooled=True),
            {
                domain: _solve_rate([rating for rating in group if rating.case_domain == domain], pooled)
                for domain in sorted({rating.case_domain for rating in group if rating.case_domain})
            },
            {kind: mean(list(by_author[kind][author].values())) for kind in ("rubric", "checklist", *attributes)},
            first_places.get(author),
        )
        for author, group in own.items()
    ]
    authors.sort(key=lambda result: (-result.solve_rate(pooled).value, result.author))
    tests = [test for kind in ("solved", "rubric", "checklist") for test in _paired_tests(kind, by_author[kind])]
    reviewers = len({rating.reviewer for rating in ratings})
    return Panel(name, ratings[0].model_labelled, reviewers, authors, tests, _agreement(ratings, kinds))


def _by_author(values: ByAnswer) -> dict[str, dict[str, float]]:
    grouped: dict[str, dict[str, float]] = {}
    for (case, author), value in sorted(values.items()):
        grouped.setdefault(author, {})[case] = value
    return grouped


def _solve_rate(ratings: Sequence[Rating], pooled: bool) -> Estimate:
    cases = by_answer(ratings)
    units = list(cases.values()) if pooled else [[rating] for rating in ratings]
    return share_over_cases(Fraction(sum(map(solved, units)), len(units)), len(cases))


def share_over_cases(share: Fraction, cases: int) -> Estimate:
    """Ratings within a case are not independent, so the interval counts cases, rounding outwards."""
    low = proportion(math.floor(share * cases), cases).low
    return Estimate(float(share), low, proportion(math.ceil(share * cases), cases).high)


def _first_places(ratings: Iterable[Rating]) -> dict[str, Estimate]:
    """Each author's share of the rankings that they were in. Those who tie for first split the place."""
    rankings: dict[tuple[str, str], list[Rating]] = {}
    for rating in (rating for rating in ratings if rating.rank):
        rankings.setdefault((rating.case, rating.reviewer), []).append(rating)
    credits: dict[str, list[tuple[str, Fraction]]] = {}
    for ranking in rankings.values():
        winners = sum(rating.rank == 1 for rating in ranking)
        for rating in ranking:
            credit = Fraction(1, winners) if rating.rank == 1 else Fraction()
            credits.setdefault(rating.author, []).append((rating.case, credit))
    return {
        author: share_over_cases(sum((credit for _, credit in won), Fraction()) / len(won), len(dict(won)))
        for author, won in credits.items()
    }


def _paired_tests(kind: str, scores: dict[str, dict[str, float]]) -> list[PairedTest]:
    widest = SCALE[-1] - SCALE[0] if kind == "rubric" else 1
    tests = []
    pairs = compare_pairs(scores)
    for pair, least_p_value in zip(pairs, holm([2.0 ** (1 - pair.shared_seeds) for pair in pairs]), strict=True):
        lead = pair.difference
        if lead.low is not None and lead.high is not None:  # a t interval knows nothing of the scale's ends
            lead = Estimate(lead.value, max(lead.low, -widest), min(lead.high, widest))
        verdict = pair.p_value, pair.corrected_p_value, pair.told_apart, least_p_value > 1 - CONFIDENCE
        tests.append(PairedTest(kind, pair.ahead, pair.behind, pair.shared_seeds, lead, *verdict))
    return tests


def _agreement(ratings: Iterable[Rating], kinds: dict[str, Measure]) -> list[Agreement]:
    levels: dict[str, Level] = {"rubric": "interval", "checklist": "interval", "solved": "nominal"}
    groups = [group for _, group in sorted(by_answer(ratings).items()) if len(group) > 1]
    found = []
    for kind, measure in kinds.items() if groups else ():
        units = [[measure(rating) for rating in group] for group in groups]
        level = levels.get(kind, "ordinal")
        identical = fmean(len(set(unit)) == 1 for unit in units)
        found.append(Agreement(kind, level, len(units), krippendorff_alpha(units, level), identical))
    return found
