"""Deals cases out to reviewers, and writes each one's page and sheet and the organiser's key."""

import hashlib
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output, whole_folder
from ceosim.replays.evaluation.cases.answer import Answer, answers_by_case
from ceosim.replays.evaluation.cases.blinding import Blind
from ceosim.replays.evaluation.cases.case import Case
from ceosim.replays.evaluation.cases.form import Assignment, ShownCase, criterion_question, show
from ceosim.replays.evaluation.cases.rating import ATTRIBUTES
from ceosim.replays.evaluation.cases.records import VERSION
from ceosim.replays.evaluation.cases.review_page import INSTRUCTIONS, review_page
from ceosim.replays.input.documents import parse_json
from ceosim.replays.input.text_files import read_text
from ceosim.replays.output.pages import write_page
from ceosim.replays.output.sheets import column_key, sheet_text

KEY_FILE = "key.json"
FORMS_FOLDER = "forms"
SHEET_HEADER = ("code", "question", "text", "allowed", "rating")

_REVIEWER_NAME = re.compile(r"\w[\w .@'-]{0,59}")


class Key(msgspec.Struct, frozen=True):
    """Says who wrote each answer on each form. It stays with the organiser."""

    version: int
    attributes: tuple[str, ...]
    assignments: list[Assignment]


class Review(msgspec.Struct, frozen=True):
    """Each reviewer's form, and the key that says who wrote each answer."""

    key: Key
    forms: dict[str, list[ShownCase]]  # by reviewer


def deal(
    cases: Sequence[Case],
    answers: Sequence[Answer],
    reviewers: Sequence[str],
    attributes: Sequence[str],
    blind: Blind,
    *,
    per_answer: int = 2,
    seed: int | None = None,
) -> Review:
    """A reviewer gets all the answers to a case, in order to rank them, and never a case that they answered."""
    _check_reviewers(reviewers)
    # With the content mixed in, two reviews that share a seed still share no code.
    content = hashlib.sha256(msgspec.json.encode([cases, answers, reviewers, attributes, per_answer])).hexdigest()
    dice = random.Random(None if seed is None else f"{seed} {content}")
    grouped = answers_by_case(answers)
    forms: dict[str, list[ShownCase]] = {}
    assignments = []
    load: Counter[str] = Counter()
    for case in dice.sample(cases, len(cases)):
        if case.id not in grouped:
            continue
        authors = {column_key(answer.author) for answer in grouped[case.id]}
        free = [name for name in dice.sample(reviewers, len(reviewers)) if column_key(name) not in authors]
        if len(free) < per_answer:
            raise Refused(f"case {case.id!r} needs {per_answer} reviewers who did not answer it, and has {len(free)}.")
        for reviewer in sorted(free, key=load.__getitem__)[:per_answer]:
            shown, assignment = show(case, grouped[case.id], reviewer, blind, dice)
            forms.setdefault(reviewer, []).append(shown)
            assignments.append(assignment)
            load[reviewer] += len(shown.answers)
    for form in forms.values():
        dice.shuffle(form)
    numbers = {case.answers[0].code: number for form in forms.values() for number, case in enumerate(form, 1)}
    assignments = [msgspec.structs.replace(one, number=numbers[next(iter(one.authors))]) for one in assignments]
    assignments.sort(key=lambda assignment: (assignment.case, assignment.reviewer))
    return Review(Key(VERSION, tuple(attributes), assignments), dict(sorted(forms.items())))


def require_new_folder(folder: Path) -> None:
    """Refuse a path at which a review cannot be written."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refused(
            f"{folder} already exists and is not an empty folder. A new key would not fit forms already sent."
        )
    check_output(folder, folder=True)


def write_review(review: Review, folder: Path) -> dict[str, tuple[Path, Path]]:
    """Write the key and the forms. Returns each reviewer's page and sheet."""
    require_new_folder(folder)
    with whole_folder(folder) as draft:
        (draft / FORMS_FOLDER).mkdir(parents=True)
        (draft / KEY_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(review.key)))
        written = {}
        for reviewer, form in review.forms.items():
            page, sheet = (draft / FORMS_FOLDER / f"{reviewer}.{suffix}" for suffix in ("html", "csv"))
            write_page(page, review_page(form, review.key.attributes))
            # Without the byte order mark, Excel opens the file in a legacy encoding.
            sheet.write_text(sheet_text(SHEET_HEADER, _rows(form, review.key.attributes)), "utf-8-sig", newline="")
            written[reviewer] = folder / page.relative_to(draft), folder / sheet.relative_to(draft)
    return written


def read_key(path: Path) -> Key:
    """From the key file, or from the folder that holds it."""
    path = path / KEY_FILE if path.is_dir() else path
    try:
        key = msgspec.convert(parse_json(read_text(path), str(path)), Key)
    except msgspec.ValidationError as error:
        raise Refused(f"{path} is not a key from `ceosim cases review`: {error}.") from None
    if key.version != VERSION:
        raise Refused(f"{path} is a key of version {key.version}, and this ceosim reads version {VERSION}.")
    return key


def _check_reviewers(reviewers: Sequence[str]) -> None:
    for name in reviewers:
        if not _REVIEWER_NAME.fullmatch(name):
            raise Refused(f"the reviewer {name!r} cannot name a file. Use up to 60 letters, digits, spaces or dashes.")
    for name, count in Counter(name.casefold() for name in reviewers).items():
        if count > 1:
            raise Refused(f"the reviewer {name!r} is named twice.")


def _rows(form: Sequence[ShownCase], attributes: Sequence[str]) -> Iterator[tuple[str, str, str, str, str]]:
    """One question a row and one column to fill in, since checklists differ from case to case."""
    yield "", "How to rate", f"{INSTRUCTIONS} Fill in the last column of every row that has a code.", "", ""
    for number, case in enumerate(form, 1):
        yield "", f"Case {number} ({case.domain})", case.situation, "", ""
        for answer in case.answers:
            yield "", f"Answer {answer.label}", answer.text, "", ""
            for attribute in attributes:
                yield answer.code, attribute, ATTRIBUTES.get(attribute, ""), "1 to 5", ""
            for index, criterion in enumerate(case.checklist):
                yield answer.code, criterion_question(index), criterion, "met / partly / unmet", ""
        for answer in case.answers:
            yield answer.code, "rank", f"Answer {answer.label}", f"1 (best) to {len(case.answers)}", ""
