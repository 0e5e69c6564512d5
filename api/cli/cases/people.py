"""The steps of a blind review by people."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from ceosim.api.cases import people
from ceosim.api.cli.cases.options import AnswersFiles, Attributes, CasesFile, Hide, print_remarks
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.replays.evaluation.cases.faults import some_of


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
    dealt = people.review(
        cases, answers, reviewers=reviewers, out=out, per_answer=per_answer, attributes=attributes, hide=hide, seed=seed
    )
    if json:
        print_json(dealt)
    else:
        print_table(("Reviewer", "Cases", "Answers", "Page", "Sheet"), [list(form.values()) for form in dealt["forms"]])
        print_remarks(dealt["notes"])
        print(f"Send each reviewer their page or their sheet. Keep {dealt['key']} to yourself.")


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
    imported = people.import_forms(key, forms, out=out, partial=partial)
    if json:
        print_json(imported)
    else:
        print_remarks(imported["notes"])
        print(f"Wrote {imported['ratings']} ratings by {some_of(imported['reviewers'])} to {out}.")
