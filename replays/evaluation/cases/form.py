"""The form that people and the model judge both fill in, and the key that says whose answers are on it."""

import random
import string
from collections import Counter
from collections.abc import Sequence

import msgspec

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.cases.answer import Answer
from ceosim.replays.evaluation.cases.blinding import Blind
from ceosim.replays.evaluation.cases.case import Case
from ceosim.replays.evaluation.cases.rating import SCALE, VERDICTS, Rating, whole_number
from ceosim.replays.evaluation.cases.records import plain_choice

LABELS = string.ascii_uppercase

# No digit and no vowel: a spreadsheet cannot take a code for a number or a date, and it spells no name.
_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_CODE_LENGTH = 8
VERDICT_SPELLINGS = {"partial": "partly", "partially": "partly", "partly met": "partly", "not met": "unmet"}


class ShownAnswer(msgspec.Struct, frozen=True):
    """An answer as a reviewer sees it, without its author."""

    code: str
    label: str
    text: str


class ShownCase(msgspec.Struct, frozen=True):
    """All that a reviewer learns of a case. Its id is left out, since an id can hold anything."""

    domain: str
    situation: str
    checklist: list[str]
    answers: list[ShownAnswer]


class Assignment(msgspec.Struct, frozen=True):
    """One reviewer's share of the key for one case."""

    reviewer: str
    case: str
    domain: str
    criteria: int
    authors: dict[str, str]  # by the answer's code
    number: int | None = None  # of the case on the reviewer's form, if the key says

    def questions(self, attributes: Sequence[str]) -> list[str]:
        return [*attributes, *map(criterion_question, range(self.criteria)), "rank"]

    def mark(self, question: str, text: str) -> int | str:
        """What was entered for a question, as a number or a verdict."""
        if question == "rank":
            return whole_number(question, text, range(1, len(self.authors) + 1))
        if not question.startswith("criterion"):
            return whole_number(question, text, SCALE)
        verdict = VERDICT_SPELLINGS.get(plain_choice(text), plain_choice(text))
        if verdict not in VERDICTS:
            raise Refused(f"{question} is " + (f"{text[:40]!r}, not met, partly or unmet" if text else "missing"))
        return verdict

    def rating(self, code: str, marks: dict[str, int | str], attributes: Sequence[str]) -> Rating:
        counts = Counter(marks.values())
        scores = {attribute: int(marks[attribute]) for attribute in attributes}
        met, partly, unmet = (counts[verdict] for verdict in VERDICTS)
        rank = int(marks["rank"])
        return Rating(self.case, self.authors[code], self.reviewer, scores, met, partly, unmet, rank, self.domain)


def criterion_question(index: int) -> str:
    """The name of a form's question on a criterion, given the criterion's index."""
    return f"criterion_{index + 1}"


def show(
    case: Case, answers: Sequence[Answer], reviewer: str, blind: Blind, dice: random.Random
) -> tuple[ShownCase, Assignment]:
    """A case as one reviewer sees it, with the answers shuffled, and the key to it."""
    if len(answers) > len(LABELS):
        raise Refused(f"case {case.id!r} has {len(answers)} answers, and at most {len(LABELS)} can be ranked.")
    shuffled = dice.sample(answers, len(answers))
    codes = ["".join(dice.choices(_CODE_LETTERS, k=_CODE_LENGTH)) for _ in shuffled]
    shown = [ShownAnswer(codes[place], LABELS[place], blind.answer(answer)) for place, answer in enumerate(shuffled)]
    authors = {code: answer.author for code, answer in zip(codes, shuffled, strict=True)}
    return (
        ShownCase(case.domain, blind.text(case.situation), [blind.text(text) for text in case.checklist], shown),
        Assignment(reviewer, case.id, case.domain, len(case.checklist), authors),
    )
