"""What the answers did to cash, by answer and by author, beside the ratings that they got."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import msgspec

from ceosim.replays.evaluation.cases.answer import NO_EFFECT, Answer, Effect, answers_named
from ceosim.replays.evaluation.cases.case import Case
from ceosim.replays.evaluation.cases.rating import Rating, by_answer, solved
from ceosim.replays.evaluation.statistics import Estimate, mean

Effects = dict[tuple[str, str], Effect]  # by case and author


class MeanRating(msgspec.Struct, frozen=True):
    """The means of one panel's ratings of an answer, or of an author's answers."""

    rubric: float
    checklist: float
    solved: float
    rank: float | None


class AnswerEffect(msgspec.Struct, frozen=True):
    """One answer's effect on cash, and its ratings."""

    case: str
    author: str
    effect: Effect
    ratings: dict[str, MeanRating]  # by panel


class AuthorEffect(msgspec.Struct, frozen=True):
    """The mean effect of those of an author's answers that have one, and the ratings of the same answers."""

    author: str
    answers: int
    effect: Estimate
    ratings: dict[str, MeanRating]  # by panel


def known_effects(cases: Sequence[Case], answers: Sequence[Answer]) -> tuple[Effects, list[str]]:
    """The answers' effects, and remarks that name each answer which has none or is counted as changing nothing."""
    effects = {(one.case, one.author): one.effect for one in answers if one.effect}
    # A file of played answers may lack the effect of an answer without calls, which is known without playing it.
    played = {one.case for one in answers if one.effect and one.tool_calls}
    in_a_game = played | {case.id for case in cases if case.origin and played}
    idle = [(one.case, one.author) for one in answers if one.case in in_a_game and not (one.tool_calls or one.effect)]
    effects |= dict.fromkeys(idle, NO_EFFECT)
    unknown = [one for one in answers if (one.case, one.author) not in effects]
    remarks = {
        "Counted as an effect of $0, as they make no tool call": idle,
        "Left out of the figures on cash, as `ceosim cases play` has not played their tool calls": [
            (one.case, one.author) for one in unknown if one.tool_calls
        ],
        "Left out of the figures on cash, as they have no effect on record": [
            (one.case, one.author) for one in unknown if effects and not one.tool_calls
        ],
    }
    return effects, [f"{what}: {answers_named(which)}." for what, which in remarks.items() if which]


def effects_by_answer(effects: Effects, panels: Mapping[str, Sequence[Rating]], pooled: bool) -> list[AnswerEffect]:
    """In the order of the cases' names, and within a case from the largest effect down."""
    rated = {name: by_answer(ratings) for name, ratings in panels.items()}
    found = [
        AnswerEffect(
            *answer,
            effect,
            {name: _mean_rating(rated[name][answer], pooled) for name in rated if answer in rated[name]},
        )
        for answer, effect in effects.items()
    ]
    return sorted(found, key=lambda one: (one.case, -one.effect.mean, one.author))


def effects_by_author(answers: Sequence[AnswerEffect]) -> list[AuthorEffect]:
    """From the largest mean effect down."""
    grouped: dict[str, list[AnswerEffect]] = {}
    for answer in answers:
        grouped.setdefault(answer.author, []).append(answer)
    found = []
    for author, own in grouped.items():
        panels = dict.fromkeys(name for one in own for name in one.ratings)
        ratings = {name: _mean_of([one.ratings[name] for one in own if name in one.ratings]) for name in panels}
        found.append(AuthorEffect(author, len(own), mean([one.effect.mean for one in own]), ratings))
    return sorted(found, key=lambda one: (-one.effect.value, one.author))


def _mean_rating(ratings: Sequence[Rating], pooled: bool) -> MeanRating:
    return _mean_of(
        [
            MeanRating(float(one.rubric), float(one.checklist), solved(ratings if pooled else [one]), one.rank)
            for one in ratings
        ]
    )


def _mean_of(ratings: Sequence[MeanRating]) -> MeanRating:
    ranks = [one.rank for one in ratings if one.rank]
    return MeanRating(
        fmean(one.rubric for one in ratings),
        fmean(one.checklist for one in ratings),
        fmean(one.solved for one in ratings),
        fmean(ranks) if ranks else None,
    )
