"""Turns the forms that reviewers send back into ratings, with the key."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.evaluation.cases.faults import Faults, some_of
from ceosim.replays.evaluation.cases.form import Assignment
from ceosim.replays.evaluation.cases.rating import Rating
from ceosim.replays.evaluation.cases.ratings_file import Ratings
from ceosim.replays.evaluation.cases.review import SHEET_HEADER, Key
from ceosim.replays.output.sheets import column_key, read_sheet

_MOST_GAPS_NAMED = 4  # of one reviewer. More are counted, since the reviewer must then go back to the form anyway
_MOST_CASES_NAMED = 8


class _Entry(NamedTuple):
    path: Path
    row: int
    text: str

    @property
    def place(self) -> str:
        return f"{self.path}, row {self.row}"


_Entries = dict[tuple[str, str], _Entry]  # by code and question


class _Unfinished(NamedTuple):
    assignment: Assignment
    gaps: list[str]  # each mark that is missing, and each rank that is shared


def read_returns(key: Key, paths: Iterable[Path], *, partial: bool = False) -> Ratings:
    """With `partial`, a case that a reviewer has not finished is left out, where it would be refused."""
    faults = Faults()
    entries = _entries(key, paths, faults)
    codes = {code for code, _ in entries}
    returned = {one.reviewer for one in key.assignments if not codes.isdisjoint(one.authors)}
    read = Ratings(key.attributes)
    unfinished: list[_Unfinished] = []
    for assignment in (one for one in key.assignments if one.reviewer in returned):
        gaps = list(_gaps(assignment, key.attributes, entries))
        if gaps:
            unfinished.append(_Unfinished(assignment, gaps))
        if not (gaps and partial):
            read.ratings += _ratings(assignment, key.attributes, entries, faults)
    if unfinished and not partial:
        advice = "Send the form back, or use --partial to import the finished cases alone."
        raise Refused(" ".join(filter(None, (faults.text(), _what_is_left(unfinished, key), advice))))
    faults.refuse_if_any()
    if not read.ratings:
        raise Refused(f"the forms hold no finished case. {_what_is_left(unfinished, key)}")
    if unfinished:
        left_out = [f"{one.assignment.case} by {one.assignment.reviewer}" for one in unfinished]
        read.remarks.append(f"Left out as unfinished: {some_of(left_out)}.")
    if awaited := sorted({one.reviewer for one in key.assignments} - returned):
        read.remarks.append(f"No form yet from {some_of(awaited)}.")
    return read


def _entries(key: Key, paths: Iterable[Path], faults: Faults) -> _Entries:
    """A reviewer may send several files, such as an earlier and a later one. They are joined if no mark differs."""
    assignments = {code: one for one in key.assignments for code in one.authors}
    entries: _Entries = {}
    clashes: dict[tuple[str, Path, Path], list[str]] = {}  # the cases, by reviewer and the two files
    for path in paths:
        for (code, question), entry in _file_entries(path, assignments, key.attributes, faults).items():
            earlier, assignment = entries.get((code, question)), assignments[code]
            if earlier is None or not earlier.text:
                entries[code, question] = entry
            elif entry.text and _meaning(assignment, question, entry) != _meaning(assignment, question, earlier):
                clashes.setdefault((assignment.reviewer, earlier.path, path), []).append(assignment.case)
    for (reviewer, first, second), cases in clashes.items():
        cause = f"{reviewer}'s marks differ on {some_of(sorted(set(cases)))}. Import only the file that counts"
        faults.add(f"{first} and {second}", cause)
    return entries


def _file_entries(
    path: Path, assignments: dict[str, Assignment], attributes: Sequence[str], faults: Faults
) -> _Entries:
    rows = list(_rows(path))
    if not rows:
        raise Refused(f"{path} has no rows of ratings.")
    if not any(code in assignments for code, _, _ in rows):
        raise Refused(f"{path} has none of this key's codes. Is it from another review?")
    entries: _Entries = {}
    for code, written, entry in rows:
        with faults.at(entry.place):
            if code not in assignments:
                raise Refused(f"the code {code[:40]!r} is not in the key" if code else "a rating with no code")
            questions = assignments[code].questions(attributes)
            question = written if written in questions else {column_key(one): one for one in questions}.get(written)
            if question is None:
                raise unknown_name("question", written, questions)
            if (code, question) in entries:
                raise Refused(f"{question} is doubled, first at {entries[code, question].place}")
            entries[code, question] = entry
    return entries


def _rows(path: Path) -> Iterator[tuple[str, str, _Entry]]:
    sheet = read_sheet(path, dict.fromkeys(SHEET_HEADER, ()), required=("code", "question", "rating"))
    columns = (sheet.texts(column) for column in ("code", "question", "rating"))
    for number, code, question, text in zip(sheet.row_numbers, *columns, strict=True):
        if code or text:
            yield code.upper(), column_key(question), _Entry(path, number, text)


def _meaning(assignment: Assignment, question: str, entry: _Entry) -> int | str:
    """The mark, so that 4 and 4.0 are the same, or the text if it is no mark."""
    try:
        return assignment.mark(question, entry.text)
    except Refused:
        return entry.text


def _gaps(assignment: Assignment, attributes: Sequence[str], entries: _Entries) -> Iterator[str]:
    ranked: dict[int | str, _Entry] = {}
    for code in assignment.authors:
        for question in assignment.questions(attributes):
            entry = entries.get((code, question))
            if entry is None:
                yield f"no row for {question} of {code}"
            elif not entry.text:
                yield f"{entry.place}: {question} is missing"
            elif (
                question == "rank" and ranked.setdefault(rank := _meaning(assignment, question, entry), entry) != entry
            ):
                yield f"{entry.place}: rank {rank} is doubled, first at row {ranked[rank].row}"


def _what_is_left(unfinished: Sequence[_Unfinished], key: Key) -> str:
    """A sentence for each reviewer, which names their cases as the organiser and as the reviewer know them."""
    dealt = Counter(one.reviewer for one in key.assignments)
    sentences = []
    for reviewer in sorted({one.assignment.reviewer for one in unfinished}):
        own = [one for one in unfinished if one.assignment.reviewer == reviewer]
        is_nearly_done = sum(len(one.gaps) for one in own) <= _MOST_GAPS_NAMED
        cases = []
        for assignment, gaps in sorted(own, key=lambda one: one.assignment.number or 0):
            where = f"Case {assignment.number} on the form; " if assignment.number else ""
            cases.append(f"{assignment.case} ({where}{'; '.join(gaps) if is_nearly_done else f'{len(gaps)} to do'})")
        named = some_of(cases, most=_MOST_CASES_NAMED)
        total = f"{dealt[reviewer]} case{'s' * (dealt[reviewer] > 1)}"
        sentences.append(f"{reviewer} has not finished {len(own)} of {total}: {named}.")
    return " ".join(sentences)


def _ratings(assignment: Assignment, attributes: Sequence[str], entries: _Entries, faults: Faults) -> list[Rating]:
    """The ratings of the answers that have all their marks. A mark that cannot be read is a fault."""
    ratings = []
    questions = assignment.questions(attributes)
    for code in assignment.authors:
        marks: dict[str, int | str] = {}
        for question in questions:
            if (entry := entries.get((code, question))) and entry.text:
                with faults.at(entry.place):
                    marks[question] = assignment.mark(question, entry.text)
        if len(marks) == len(questions):
            ratings.append(assignment.rating(code, marks, attributes))
    return ratings
