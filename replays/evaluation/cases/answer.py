"""An answer to a case, and the files that hold answers."""

import logging
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.evaluation.cases.case import Case
from ceosim.replays.evaluation.cases.faults import Faults, some_of
from ceosim.replays.evaluation.cases.records import convert, read_records

MOST_CHARACTERS = 30_000  # with room to spare in a spreadsheet's cell, which holds 32,767


class ToolCall(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A call that an answer would make in the game."""

    tool: str
    args: dict[str, Any] = {}


class Effect(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What the answer's tool calls did to cash, in dollars: the mean over futures, and its interval."""

    mean: float
    low: float
    high: float

    def __post_init__(self) -> None:
        if not (math.isfinite(self.low) and math.isfinite(self.high) and self.low <= self.mean <= self.high):
            raise ValueError("an effect needs finite numbers with low <= mean <= high")


NO_EFFECT = Effect(0.0, 0.0, 0.0)  # of an answer that makes no tool call


class Answer(msgspec.Struct, frozen=True, omit_defaults=True):
    """One author's answer to one case."""

    case: str
    author: str
    text: str
    tool_calls: tuple[ToolCall, ...] = ()
    effect: Effect | None = None


def read_answers(paths: Iterable[Path], cases: Sequence[Case] | None = None) -> list[Answer]:
    """The answers in the files, one for each case and author. Given cases, only the answers to those."""
    faults = Faults()
    answers: list[Answer] = []
    places: dict[tuple[str, str], str] = {}
    case_ids = {case.id.casefold(): case.id for case in cases or ()}
    authors: dict[str, str] = {}
    for path in paths:
        for place, record in read_records(path, "answers", Answer):
            with faults.at(place):
                answer = convert(record, Answer)
                if len(answer.text) > MOST_CHARACTERS:
                    raise Refused(f"the text has {len(answer.text)} characters, and the most is {MOST_CHARACTERS}")
                case = case_ids.setdefault(answer.case.casefold(), answer.case)
                author = authors.setdefault(answer.author.casefold(), answer.author)
                if (case, author) in places:
                    raise Refused(f"{author!r} already answers {case!r} at {places[case, author]}")
                places[case, author] = place
                answers.append(msgspec.structs.replace(answer, case=case, author=author))
    faults.refuse_if_any()
    return answers if cases is None else _answers_to(cases, answers)


def answers_by_case(answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    """The answers, grouped by the case that they answer."""
    grouped: dict[str, list[Answer]] = {}
    for answer in answers:
        grouped.setdefault(answer.case, []).append(answer)
    return grouped


def answers_named(answers: Iterable[tuple[str, str]]) -> str:
    """Answers, given by case and author, as a list in words. Every author is named, however many answers there are."""
    cases: dict[str, list[str]] = {}
    for case, author in sorted(answers):
        cases.setdefault(author, []).append(case)
    return "; ".join(f"{author} on {some_of(cases[author])}" for author in sorted(cases))


def _answers_to(cases: Sequence[Case], answers: list[Answer]) -> list[Answer]:
    """Answers to other cases are no fault, since the gate drops cases that have answers. But they may be a slip."""
    ids = dict.fromkeys(case.id for case in cases)
    kept = [answer for answer in answers if answer.case in ids]
    if answers and not kept:
        raise Refused(f"none of the answers is to one of the cases: {unknown_name('case', answers[0].case, ids)}")
    if others := list(dict.fromkeys(answer.case for answer in answers if answer.case not in ids)):
        log_diagnostic(
            f"Left out the answers to cases that are not in the case file: {some_of(others)}.", logging.WARNING
        )
    return kept
