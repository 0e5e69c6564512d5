"""The steps of a blind review by people."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from ceosim.api.arguments import Location, Locations, paths, texts
from ceosim.api.conversion import as_table
from ceosim.domain.validation import whole_number
from ceosim.replays.evaluation.cases.answer import read_answers
from ceosim.replays.evaluation.cases.blinding import Blind
from ceosim.replays.evaluation.cases.case import read_cases
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.outputs import require_new_file
from ceosim.replays.evaluation.cases.rating import attribute_names
from ceosim.replays.evaluation.cases.ratings_file import require_csv, write_ratings
from ceosim.replays.evaluation.cases.returns import read_returns
from ceosim.replays.evaluation.cases.review import KEY_FILE, deal, read_key, require_new_folder, write_review
from ceosim.replays.output.frames import Table


class Form(TypedDict):
    """How much one reviewer was dealt, and the two files of which they need one."""

    reviewer: str
    cases: int
    answers: int
    page: str
    sheet: str


class Dealt(TypedDict):
    """The forms of a review, and the key that must be kept from the reviewers."""

    key: str
    forms: Table[Form]
    notes: list[str]


class Imported(TypedDict):
    """How many ratings were written, and whose they are."""

    ratings: int
    reviewers: list[str]
    notes: list[str]
    out: str


def review(
    cases: Location,
    answers: Locations,
    *,
    reviewers: Iterable[str],
    out: Location,
    per_answer: int = 2,
    attributes: Iterable[str] | None = None,
    hide: Iterable[str] | None = None,
    seed: int | None = None,
) -> Dealt:
    """Write a blind page and sheet for each reviewer, and the key, into a new folder."""
    require_new_folder(out := Path(out))
    per_answer = whole_number("per_answer", per_answer, 1)
    read = read_cases(Path(cases))
    given = read_answers(paths(answers), read)
    names = [name.strip() for text in texts(reviewers) for name in text.split(",") if name.strip()]
    blind = Blind(read, given, texts(hide))
    dealt = deal(read, given, names, attribute_names(texts(attributes)), blind, per_answer=per_answer, seed=seed)
    written = write_review(dealt, out)
    answered = {answer.case for answer in given}
    left_out = {
        "Left out for lack of answers": [case.id for case in read if case.id not in answered],
        "Nothing was left to review for": [name for name in names if name not in written],
    }
    remarks = blind.remarks() + [f"{what}: {some_of(items)}." for what, items in left_out.items() if items]
    forms = [
        Form(
            reviewer=name,
            cases=len(form),
            answers=sum(len(case.answers) for case in form),
            page=str(written[name][0]),
            sheet=str(written[name][1]),
        )
        for name, form in dealt.forms.items()
    ]
    return Dealt(key=str(out / KEY_FILE), forms=as_table(Form, forms), notes=remarks)


def import_forms(key: Location, forms: Locations, *, out: Location, partial: bool = False) -> Imported:
    """Turn the forms that reviewers send back into a CSV file of ratings. `partial` leaves out unfinished cases."""
    require_new_file(out := Path(out))
    require_csv(out)
    read = read_returns(read_key(Path(key)), paths(forms), partial=partial)
    write_ratings(out, read.ratings, read.attributes)
    reviewers = sorted({rating.reviewer for rating in read.ratings})
    return Imported(ratings=len(read.ratings), reviewers=reviewers, notes=read.remarks, out=str(out))
