"""One reviewer's rating of one answer, and what it takes for an answer to count as solved."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

import msgspec

from ceosim.engine.errors import Refused

# What a reviewer is asked about each of the usual attributes.
ATTRIBUTES = {
    "domain": "Does it show command of the field?",
    "localization": "Does it fit this company, its market and its rules?",
    "reasoning": "Do the conclusions follow from the facts?",
    "communication": "Is it clear, and as short as it can be?",
    "actionability": "Could someone act on it tomorrow?",
}
SCALE = range(1, 6)
VERDICTS = ("met", "partly", "unmet")
SOLVING_RUBRIC = 3
SOLVING_CHECKLIST = Fraction(3, 5)

# The columns of a ratings file that are not attributes.
COLUMNS = ("case", "author", "reviewer", *VERDICTS, "rank", "case_domain", "provenance", "version")

_ATTRIBUTE_NAME = re.compile(r"[^\W\d_]\w{0,39}")
_WHOLE_NUMBER = re.compile(r"(-?\d{1,9})(?:[.,]0+)?(?:[eE]\+?0+)?")


class Rating(msgspec.Struct, frozen=True):
    """One reviewer's scores and checklist for one answer."""

    case: str
    author: str
    reviewer: str
    scores: dict[str, int]
    met: int
    partly: int
    unmet: int
    rank: int | None = None
    case_domain: str | None = None
    model_labelled: bool = False
    made_up: bool = False

    # Fractions, so that a rating exactly on a threshold is not rounded to the wrong side of it.
    @property
    def rubric(self) -> Fraction:
        return Fraction(sum(self.scores.values()), len(self.scores))

    @property
    def checklist(self) -> Fraction:
        return Fraction(2 * self.met + self.partly, 2 * (self.met + self.partly + self.unmet))


def solved(ratings: Sequence[Rating]) -> bool:
    """Whether the ratings of one answer, pooled, reach both thresholds."""
    rubric = sum(rating.rubric for rating in ratings) / len(ratings)
    return rubric >= SOLVING_RUBRIC and checklist_share(ratings) >= SOLVING_CHECKLIST


def checklist_share(ratings: Sequence[Rating]) -> Fraction:
    """The mean share of the checklist that the ratings give."""
    return sum((rating.checklist for rating in ratings), Fraction()) / len(ratings)


def by_answer(ratings: Iterable[Rating]) -> dict[tuple[str, str], list[Rating]]:
    """The ratings of each (case, author)."""
    grouped: dict[tuple[str, str], list[Rating]] = {}
    for rating in ratings:
        grouped.setdefault((rating.case, rating.author), []).append(rating)
    return grouped


def attribute_names(given: Iterable[str] | None) -> tuple[str, ...]:
    """Names as typed, perhaps with commas between them, made fit to be columns. The usual five if there are none."""
    names = [re.sub(r"[\s-]+", "_", name.strip().casefold()) for text in given or () for name in text.split(",")]
    names = [name for name in names if name]
    for name in names:
        if not _ATTRIBUTE_NAME.fullmatch(name):
            raise Refused(f"the attribute {name!r} must be a letter followed by at most 39 letters, digits or spaces.")
        if name in (*COLUMNS, "rubric", "checklist", "solved") or name.startswith("criterion") or names.count(name) > 1:
            raise Refused(f"the name {name!r} is taken, so an attribute cannot have it.")
    return tuple(names or ATTRIBUTES)


def whole_number(name: str, text: str, allowed: range) -> int:
    """A spreadsheet may have made 4 into 4.0, 4,0 or 4.00E+00."""
    if not text:
        raise Refused(f"{name} is missing")
    match = _WHOLE_NUMBER.fullmatch(text)
    if not match or int(match[1]) not in allowed:
        raise Refused(f"{name} is {text[:40]!r}, not a whole number from {allowed[0]} to {allowed[-1]}")
    return int(match[1])
