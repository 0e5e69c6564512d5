"""Everything that can be said from ratings, and from the cases and answers where those are at hand."""

from collections.abc import Sequence

import msgspec

from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.evaluation.cases.answer import Answer, answers_named
from ceosim.replays.evaluation.cases.case import Case
from ceosim.replays.evaluation.cases.effects import (
    AnswerEffect,
    AuthorEffect,
    Effects,
    effects_by_answer,
    effects_by_author,
    known_effects,
)
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.overlap import MissingExtra, overlap
from ceosim.replays.evaluation.cases.panel import PEOPLE, ByAnswer, Panel, answer_means, measures, panel
from ceosim.replays.evaluation.cases.rating import Rating
from ceosim.replays.evaluation.cases.ratings_file import MODEL_LABELLED, Ratings
from ceosim.replays.evaluation.cases.records import VERSION
from ceosim.replays.evaluation.cases.validity import CashFit, JudgeFit, OverlapFit, cash_fit, judge_fit, overlap_fit
from ceosim.replays.evaluation.statistics import Estimate, mean

OVERLAP = "text overlap"

_Scores = dict[str, dict[str, ByAnswer]]  # by panel and measure


class Results(msgspec.Struct, frozen=True, kw_only=True):
    """All the findings of a review."""

    version: int = VERSION
    solve_rate: dict[str, float]  # from people's ratings alone
    pooled: bool
    made_up: bool
    attributes: tuple[str, ...]
    cases: int
    people: Panel | None
    judges: list[Panel]
    judges_against_people: list[JudgeFit]
    overlap: dict[str, dict[str, Estimate]]  # by author and metric
    overlap_against_ratings: list[OverlapFit]
    effects_by_author: list[AuthorEffect]
    effects_by_answer: list[AnswerEffect]
    ratings_against_cash: list[CashFit]
    remarks: list[str] = msgspec.field(name="notes")

    @property
    def panels(self) -> list[Panel]:
        return [self.people, *self.judges] if self.people else self.judges


def results(
    read: Ratings,
    cases: Sequence[Case] = (),
    answers: Sequence[Answer] = (),
    *,
    pooled: bool = False,
    reference: str | None = None,
) -> Results:
    """`reference` names an author whose answers stand in for the cases' own reference answers."""
    remarks = list(read.remarks)
    ratings = _joined(read.ratings, cases, answers, remarks)
    groups: dict[str, list[Rating]] = {}
    for rating in sorted(ratings, key=lambda one: (one.model_labelled, one.reviewer, one.case, one.author)):
        name = f"{rating.reviewer} ({MODEL_LABELLED})" if rating.model_labelled else PEOPLE
        groups.setdefault(name, []).append(rating)
    panels = {name: panel(name, group, read.attributes, pooled) for name, group in groups.items()}
    scores = {name: _scores(group, read.attributes) for name, group in groups.items()}
    overlaps = _overlaps(cases, answers, reference, remarks)
    effects, on_effects = known_effects(cases, answers)
    remarks += on_effects + _unrated_by_some(groups, effects)
    by_answer = effects_by_answer(effects, groups, pooled)
    people = panels.pop(PEOPLE, None)
    if people is None:
        remarks.append(f"Every rating here is {MODEL_LABELLED}, so there is no Solve Rate by people.")
    return Results(
        solve_rate={one.author: one.solve_rate(pooled).value for one in people.authors} if people else {},
        pooled=pooled,
        made_up=any(rating.made_up for rating in ratings),
        attributes=read.attributes,
        cases=len({rating.case for rating in ratings}),
        people=people,
        judges=list(panels.values()),
        judges_against_people=_judge_fits(scores, read.attributes),
        overlap=_overlap_means(overlaps),
        overlap_against_ratings=[
            overlap_fit(metric, name, measure, values, scores[name][measure])
            for name in scores
            for metric, values in overlaps.items()
            for measure in ("rubric", "checklist")
        ],
        effects_by_author=effects_by_author(by_answer),
        effects_by_answer=by_answer,
        ratings_against_cash=_cash_fits(scores | {OVERLAP: overlaps}, effects),
        remarks=remarks,
    )


def _joined(
    ratings: list[Rating], cases: Sequence[Case], answers: Sequence[Answer], remarks: list[str]
) -> list[Rating]:
    """The ratings with their cases' domains, and with names spelled as the cases and answers spell them."""
    ids = {name.casefold(): name for name in [*(answer.case for answer in answers), *(case.id for case in cases)]}
    authors = {answer.author.casefold(): answer.author for answer in answers}
    domains = {case.id: case.domain for case in cases}
    joined = []
    for rating in ratings:
        case, author = ids.get(rating.case.casefold(), rating.case), authors.get(rating.author.casefold())
        domain = domains.get(case, rating.case_domain)
        joined.append(msgspec.structs.replace(rating, case=case, author=author or rating.author, case_domain=domain))
    if cases and (unknown := sorted({rating.case for rating in joined} - domains.keys())):
        remarks.append(f"Rated, but not in the case file: {some_of(unknown)}.")
    rated, given = ({(one.case, one.author) for one in group} for group in (joined, answers))
    for what, odd in (("Rated, but not among the answers", rated - given), ("Not rated", given - rated)):
        if answers and odd:
            remarks.append(f"{what}: {answers_named(odd)}.")
    return joined


def _scores(ratings: Sequence[Rating], attributes: Sequence[str]) -> dict[str, ByAnswer]:
    """Each answer's mean on each measure, with higher always better."""
    scores = {kind: answer_means(ratings, measure) for kind, measure in measures(ratings, attributes).items()}
    if "rank" in scores:
        scores["rank"] = {answer: -rank for answer, rank in scores["rank"].items()}
    return scores


def _judge_fits(scores: _Scores, attributes: Sequence[str]) -> list[JudgeFit]:
    judges = [name for name in scores if name != PEOPLE and PEOPLE in scores]
    kinds = ("rubric", "checklist", *attributes)
    fits = (judge_fit(judge, kind, scores[PEOPLE][kind], scores[judge][kind]) for judge in judges for kind in kinds)
    return [fit for fit in fits if fit]


def _overlaps(
    cases: Sequence[Case], answers: Sequence[Answer], reference: str | None, remarks: list[str]
) -> dict[str, ByAnswer]:
    references = {case.id: case.reference for case in cases if case.reference}
    if reference is not None:
        if not answers:
            raise Refused("--reference names an author, so it needs --answers.")
        references = {one.case: one.text for one in answers if one.author.casefold() == reference.casefold()}
        if not references:
            raise unknown_name("reference author", reference, dict.fromkeys(answer.author for answer in answers))
    others = [
        one for one in answers if one.case in references and one.author.casefold() != (reference or "").casefold()
    ]
    try:
        return overlap(others, references) if others else {}
    except MissingExtra as refusal:
        if reference is not None:  # asked for by name, and not just possible
            raise
        remarks.append(str(refusal))
        return {}


def _overlap_means(overlaps: dict[str, ByAnswer]) -> dict[str, dict[str, Estimate]]:
    values: dict[str, dict[str, list[float]]] = {}
    for metric, scores in overlaps.items():
        for (_, author), score in scores.items():
            values.setdefault(author, {}).setdefault(metric, []).append(score)
    return {author: {metric: mean(own) for metric, own in values[author].items()} for author in sorted(values)}


def _unrated_by_some(panels: dict[str, list[Rating]], effects: Effects) -> list[str]:
    """Remarks on the answers with an effect that one panel rated and another did not."""
    rated = {name: effects.keys() & {(one.case, one.author) for one in ratings} for name, ratings in panels.items()}
    by_any = {answer for answers in rated.values() for answer in answers}
    return [
        f"Not rated by {name}, and so left out of their ratings against cash: {answers_named(by_any - own)}."
        for name, own in rated.items()
        if by_any - own
    ]


def _cash_fits(scores: _Scores, effects: Effects) -> list[CashFit]:
    return [
        cash_fit(source, measure, values, effects)
        for source, by_measure in scores.items()
        for measure, values in by_measure.items()
        if not effects.keys().isdisjoint(values)
    ]
