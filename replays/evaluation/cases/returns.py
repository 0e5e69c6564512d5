"""Turns the forms that reviewers send back into ratings, with the key."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.evaluation.cases.faults import Faults, some_of
from ceosim.replays.evaluation.cases.form import Assignment
from ceosim.replays.evaluation.cases.rating import Rating
from ceosim.replays.evaluation.cases.ratings_file import Ratings
from ceosim.replays.evaluation.cases.review import SHEET_HEADER, Key
from ceosim.replays.output.sheets import column_key, read_sheet


class _Entry(NamedTuple):
    place: str
    text: str


_Entries = dict[tuple[str, str], _Entry]  # by code and question


def read_returns(key: Key, paths: Iterable[Path], *, partial: bool = False) -> Ratings:
    """With `partial`, a case that a reviewer has not finished is left out, where it would be refused."""
    faults = Faults()
    entries = _entries(key, paths, faults)
    codes = {code for code, _ in entries}
    returned = {one.reviewer for one in key.assignments if not codes.isdisjoint(one.authors)}
    read = Ratings(key.attributes)
    unfinished = []
    for assignment in (one for one in key.assignments if one.reviewer in returned):
        asked = [(code, question) for code in assignment.authors for question in assignment.questions(key.attributes)]
        if partial and not all(item in entries and entries[item].text for item in asked):
            unfinished.append(f"{assignment.case} by {assignment.reviewer}")
        else:
            read.ratings += _ratings(assignment, key.attributes, entries, faults)
    faults.refuse_if_any()
    if not read.ratings:
        raise Refused("the forms hold no finished case.")
    if unfinished:
        read.notes.append(f"Left out as unfinished: {some_of(unfinished)}.")
    if awaited := sorted({one.reviewer for one in key.assignments} - returned):
        read.notes.append(f"No form yet from {some_of(awaited)}.")
    return read


def _entries(key: Key, paths: Iterable[Path], faults: Faults) -> _Entries:
    questions = {code: one.questions(key.attributes) for one in key.assignments for code in one.authors}
    entries: _Entries = {}
    for path in paths:
        rows = list(_rows(path))
        if not any(code in questions for code, _, _ in rows):
            raise Refused(f"{path} has none of this key's codes. Is it from another review?")
        for code, question, entry in rows:
            with faults.at(entry.place):
                if code not in questions:
                    raise Refused(f"the code {code[:40]!r} is not in the key" if code else "a rating with no code")
                if question not in questions[code]:
                    raise unknown_name("question", question, questions[code])
                if (code, question) in entries:
                    raise Refused(f"{question} is doubled, first at {entries[code, question].place}")
                entries[code, question] = entry
    return entries


def _rows(path: Path) -> Iterator[tuple[str, str, _Entry]]:
    sheet = read_sheet(path, dict.fromkeys(SHEET_HEADER, ()), required=("code", "question", "rating"))
    columns = (sheet.texts(column) for column in ("code", "question", "rating"))
    for number, code, question, text in zip(sheet.row_numbers, *columns, strict=True):
        if code or text:
            yield code.upper(), column_key(question), _Entry(f"{path}, row {number}", text)


def _ratings(assignment: Assignment, attributes: tuple[str, ...], entries: _Entries, faults: Faults) -> list[Rating]:
    ratings = []
    questions = assignment.questions(attributes)
    ranked: dict[int | str, str] = {}
    for code in assignment.authors:
        marks: dict[str, int | str] = {}
        if absent := [question for question in questions if (code, question) not in entries]:
            faults.add(f"{assignment.reviewer}'s form, code {code}", f"no row for {', '.join(absent)}")
        for question in (question for question in questions if question not in absent):
            place, text = entries[code, question]
            with faults.at(place):
                mark = marks[question] = assignment.mark(question, text)
                if question == "rank" and ranked.setdefault(mark, place) != place:
                    raise Refused(f"rank {mark} is doubled, first at {ranked[mark]}")
        if len(marks) == len(questions):
            ratings.append(assignment.rating(code, marks, attributes))
    return ratings
