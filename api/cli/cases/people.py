"""The steps of a blind review by people."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from ceosim.api.cli.cases.options import AnswersFiles, Attributes, CasesFile, Hide, print_remarks
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.replays.evaluation.cases.answer import read_answers
from ceosim.replays.evaluation.cases.blinding import Blind
from ceosim.replays.evaluation.cases.case import read_cases
from ceosim.replays.evaluation.cases.faults import some_of
from ceosim.replays.evaluation.cases.outputs import require_new_file
from ceosim.replays.evaluation.cases.rating import attribute_names
from ceosim.replays.evaluation.cases.ratings_file import require_csv, write_ratings
from ceosim.replays.evaluation.cases.returns import read_returns
from ceosim.replays.evaluation.cases.review import KEY_FILE, deal, read_key, require_new_folder, write_review


def review(
    cases: CasesFile,
    answers: AnswersFiles,
    /,
    *,
    reviewers: Annotated[list[str], Parameter(consume_multiple=True, help="Their names, which name their files.")],
    out: Annotated[Path, Parameter(help="A new folder for the forms and the key.")],
    per_answer: Annotated[int, Parameter(validator=validators.Number(gte=1), help="Reviewers of each answer.")] = 2,
    attributes: Attributes = None,
    hide: Hide = None,
    seed: Annotated[int | None, Parameter(help="Makes the shuffle repeatable. Keep it from the reviewers.")] = None,
    json: JsonFlag = False,
) -> None:
    """Write a blind page and sheet for each reviewer, and the key."""
    require_new_folder(out)
    read = read_cases(cases)
    given = read_answers(answers, read)
    names = [name.strip() for text in reviewers for name in text.split(",") if name.strip()]
    blind = Blind(read, given, hide or ())
    dealt = deal(read, given, names, attribute_names(attributes), blind, per_answer=per_answer, seed=seed)
    written = write_review(dealt, out)
    answered = {answer.case for answer in given}
    left_out = {
        "Left out for lack of answers": [case.id for case in read if case.id not in answered],
        "Nothing was left to review for": [name for name in names if name not in written],
    }
    remarks = blind.remarks() + [f"{what}: {some_of(items)}." for what, items in left_out.items() if items]
    header = ("reviewer", "cases", "answers", "page", "sheet")
    rows = [
        (name, len(form), sum(len(case.answers) for case in form), *written[name]) for name, form in dealt.forms.items()
    ]
    if json:
        forms = [dict(zip(header, row, strict=True)) for row in rows]
        print_json({"key": out / KEY_FILE, "forms": forms, "notes": remarks})
    else:
        print_table([name.capitalize() for name in header], rows)
        print_remarks(remarks)
        print(f"Send each reviewer their page or their sheet. Keep {out / KEY_FILE} to yourself.")


def import_forms(
    key: Annotated[Path, Parameter(help="The key, or the folder that holds it.")],
    forms: Annotated[list[Path], Parameter(help="Files saved from the pages, and filled-in sheets as .csv or .xlsx.")],
    /,
    *,
    out: Annotated[Path, Parameter(help="A new CSV file for the ratings.")],
    partial: Annotated[bool, Parameter(help="Leave out the cases that a reviewer has not finished.")] = False,
    json: JsonFlag = False,
) -> None:
    """Turn the forms that reviewers send back into ratings."""
    require_new_file(out)
    require_csv(out)
    read = read_returns(read_key(key), forms, partial=partial)
    write_ratings(out, read.ratings, read.attributes)
    reviewers = sorted({rating.reviewer for rating in read.ratings})
    if json:
        print_json({"ratings": len(read.ratings), "reviewers": reviewers, "notes": read.remarks, "out": out})
    else:
        print_remarks(read.remarks)
        print(f"Wrote {len(read.ratings)} ratings by {some_of(reviewers)} to {out}.")
