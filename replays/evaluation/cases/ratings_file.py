"""The ratings file: one finished rating a row, from ceosim's own forms or from anywhere else."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output
from ceosim.replays.evaluation.cases.answer import answers_named
from ceosim.replays.evaluation.cases.case import DOMAINS
from ceosim.replays.evaluation.cases.faults import Faults, some_of
from ceosim.replays.evaluation.cases.outputs import append_lines, has_content
from ceosim.replays.evaluation.cases.rating import ATTRIBUTES, COLUMNS, SCALE, VERDICTS, Rating, by_answer, whole_number
from ceosim.replays.evaluation.cases.records import VERSION, check_version, plain_choice, plain_name
from ceosim.replays.input.workbooks import is_workbook
from ceosim.replays.output.sheets import Sheet, read_sheet, sheet_text, write_sheet

MODEL_LABELLED, MADE_UP, PERSON = "model-labelled", "made-up", "person"

_OTHER_HEADERS = {
    "case": ("case_id",),
    "reviewer": ("rater", "reviewer_id"),
    "partly": ("partly_met", "partial", "partially_met"),
    "unmet": ("not_met",),
    "rank": ("ranking",),
    "localization": ("localisation",),
}
_NAMES = ("case", "author", "reviewer")
_NEVER_ATTRIBUTES = re.compile(r"id|index|row|total|mean|average|rubric|checklist|solved|unnamed_\d+")
_NUMBER = re.compile(r"-?\d+([.,]\d+)?")
_PROVENANCE = re.compile(r"(?P<made_up>made up)? ?(?:(?P<model>model(?: labell?ed)?)|person|people|human)?")
_COUNTS = range(101)


@dataclass
class Ratings:
    """`remarks` holds what is odd about the ratings but does not stop them from being used."""

    attributes: tuple[str, ...] = ()
    ratings: list[Rating] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def read_ratings(paths: Iterable[Path], attributes: Sequence[str] = ()) -> Ratings:
    """Without `attributes`, each file's own columns say what they are, and the files must agree."""
    read = Ratings(tuple(attributes))
    faults = Faults()
    placed: list[tuple[str, Rating]] = []
    spellings: dict[tuple[str, str], str] = {}
    for path in paths:
        sheet = _sheet(path, attributes)
        found = tuple(attributes) or _attributes(sheet)
        if read.attributes and set(found) != set(read.attributes):
            raise Refused(
                f"{path} rates {', '.join(found)}, but an earlier file rates {', '.join(read.attributes)}. "
                "Name those to use with --attributes."
            )
        read.attributes = read.attributes or found
        if unused := [column for column in sheet.cells if column not in (*COLUMNS, *found)]:
            read.remarks.append(f"{path}: columns not used: {some_of(unused)}.")
        for index, number in enumerate(sheet.row_numbers):
            row = {column: cells[index] for column, cells in sheet.cells.items()}
            row |= {name: plain_name(row[name]) for name in _NAMES}
            row |= {name: spellings.setdefault((name, row[name].casefold()), row[name]) for name in _NAMES}
            with faults.at(place := f"{path}, row {number}"):
                placed.append((place, _rating(row, read.attributes)))
    _check_together(placed, faults, len({author for name, author in spellings if name == "author"}))
    faults.refuse_if_any()
    domains = {rating.case: rating.case_domain for _, rating in placed if rating.case_domain}
    read.ratings = [msgspec.structs.replace(rating, case_domain=domains.get(rating.case)) for _, rating in placed]
    read.remarks += _oddities(placed)
    return read


def require_csv(path: Path) -> None:
    """Refuse a path at which ratings cannot be written."""
    if is_workbook(path):
        raise Refused(f"{path} would be CSV under a workbook's name. End it in .csv, which spreadsheets open.")
    check_output(path)


def write_ratings(path: Path, ratings: Iterable[Rating], attributes: Sequence[str]) -> None:
    """Write a new ratings file."""
    write_sheet(path, _header(attributes), (_row(rating, attributes) for rating in ratings))


def append_ratings(path: Path, ratings: Iterable[Rating], attributes: Sequence[str]) -> None:
    """To a file for which `check_appendable` holds."""
    text = sheet_text(_header(attributes), (_row(rating, attributes) for rating in ratings))
    append_lines(path, text.partition("\n")[2] if has_content(path) else text)


def check_appendable(path: Path, attributes: Sequence[str]) -> None:
    """Refuse a file to which ratings with these attributes cannot be added."""
    sheet = _sheet(path, ())
    if list(sheet.cells) != _header(attributes) or sheet.separator != ",":
        raise Refused(f"{path} already exists, with other columns or separators. Choose another name.")


def _header(attributes: Sequence[str]) -> list[str]:
    return [*_NAMES, *attributes, *VERDICTS, "rank", "case_domain", "provenance", "version"]


def _row(rating: Rating, attributes: Sequence[str]) -> list[object]:
    marks = [MADE_UP] * rating.made_up + [MODEL_LABELLED] * rating.model_labelled
    return [
        rating.case,
        rating.author,
        rating.reviewer,
        *(rating.scores[attribute] for attribute in attributes),
        rating.met,
        rating.partly,
        rating.unmet,
        rating.rank,
        rating.case_domain,
        " ".join(marks) or PERSON,
        VERSION,
    ]


def _sheet(path: Path, attributes: Sequence[str]) -> Sheet:
    known = (*COLUMNS, *(attributes or ATTRIBUTES), "code", "question")
    sheet = read_sheet(path, {name: _OTHER_HEADERS.get(name, ()) for name in known})
    if "code" in sheet and "question" in sheet and "author" not in sheet:
        raise Refused(f"{path} is a reviewer's form. Turn it into ratings with `ceosim cases import` and the key.")
    # `domain` names an attribute, but people also use it for the field of the case.
    domains = sheet.texts("domain")
    if "case_domain" not in sheet and domains and all(cell.casefold() in DOMAINS for cell in domains):
        sheet.cells["case_domain"] = sheet.cells.pop("domain")
    if missing := [column for column in (*_NAMES, *attributes, *VERDICTS) if column not in sheet]:
        raise Refused(f"{path} has no column {some_of(missing)}. It has: {some_of(list(sheet.cells))}.")
    if not len(sheet):
        raise Refused(f"{path} holds no ratings.")
    return sheet


def _attributes(sheet: Sheet) -> tuple[str, ...]:
    """The usual ones, and other columns of numbers. Beside all of the usual five, only those that fit the scale."""
    all_usual = all(name in sheet for name in ATTRIBUTES)

    def is_attribute(column: str) -> bool:
        numbers = [float(cell.replace(",", ".")) for cell in sheet.texts(column) if _NUMBER.fullmatch(cell)]
        likely = [number for number in numbers if number in SCALE] if all_usual else numbers
        return column not in COLUMNS and not _NEVER_ATTRIBUTES.fullmatch(column) and 2 * len(likely) >= len(sheet)

    usual = [name for name in ATTRIBUTES if name in sheet]
    if found := (*usual, *(column for column in sheet.cells if column not in usual and is_attribute(column))):
        return found
    raise Refused(f"{sheet.source} has no column of scores from 1 to 5, such as {', '.join(ATTRIBUTES)}.")


def _rating(row: dict[str, str], attributes: Sequence[str]) -> Rating:
    check_version(row)
    causes = [f"{name} is missing" for name in _NAMES if not row[name]]
    numbers: dict[str, int] = {}
    ranges = dict.fromkeys(attributes, SCALE) | dict.fromkeys(VERDICTS, _COUNTS)
    for column, allowed in (ranges | ({"rank": range(1, 1001)} if "rank" in row else {})).items():
        try:
            numbers[column] = whole_number(column, row[column], allowed)
        except Refused as refusal:
            causes.append(str(refusal))
    if all(numbers.get(verdict) == 0 for verdict in VERDICTS):
        causes.append("met, partly and unmet are all 0")
    provenance = _PROVENANCE.fullmatch(" ".join(re.findall(r"[^\W_]+", row.get("provenance", "").casefold())))
    if provenance is None:
        causes.append(f"provenance is {row['provenance'][:40]!r}, not {PERSON}, {MODEL_LABELLED} or {MADE_UP}")
    if causes or provenance is None:
        raise Refused(", and ".join(causes))
    case, author, reviewer = (row[name] for name in _NAMES)
    met, partly, unmet = (numbers[verdict] for verdict in VERDICTS)
    return Rating(
        case,
        author,
        reviewer,
        {attribute: numbers[attribute] for attribute in attributes},
        met,
        partly,
        unmet,
        rank=numbers.get("rank"),
        case_domain=plain_choice(row.get("case_domain", "")) or None,
        model_labelled=bool(provenance["model"]),
        made_up=bool(provenance["made_up"]),
    )


def _check_together(placed: list[tuple[str, Rating]], faults: Faults, authors: int) -> None:
    places: dict[tuple[str, str, str], str] = {}
    domains: dict[str, str] = {}
    kinds: dict[str, bool] = {}
    for place, rating in placed:
        key = rating.case, rating.author, rating.reviewer
        if key in places:
            faults.add(place, f"doubled: {key[2]!r} already rates {key[1]!r} on {key[0]!r} at {places[key]}")
        places.setdefault(key, place)
        if rating.rank and rating.rank > authors:
            faults.add(place, f"rank is {rating.rank}, but the number of authors is {authors}")
        if rating.case_domain and domains.setdefault(rating.case, rating.case_domain) != rating.case_domain:
            faults.add(place, f"case_domain is {rating.case_domain!r}, but was {domains[rating.case]!r} before")
        if kinds.setdefault(rating.reviewer, rating.model_labelled) != rating.model_labelled:
            faults.add(place, f"{rating.reviewer!r} is marked {MODEL_LABELLED} on some rows and not on others")


def _oddities(placed: list[tuple[str, Rating]]) -> list[str]:
    """Ratings from elsewhere may follow other rules than our forms do, so these are reported and no more."""
    totals: dict[str, Counter[int]] = {}
    for _, rating in placed:
        totals.setdefault(rating.case, Counter())[rating.met + rating.partly + rating.unmet] += 1
    ranks = Counter((rating.case, rating.reviewer, rating.rank) for _, rating in placed)
    people = by_answer(rating for _, rating in placed if not rating.model_labelled)
    found = {
        "Ranks that are doubled, and so read as ties": [
            place for place, one in placed if one.rank and ranks[one.case, one.reviewer, one.rank] > 1
        ],
        "Counts that add up to another number of criteria than the case's other ratings": [
            place for place, one in placed if one.met + one.partly + one.unmet != totals[one.case].most_common(1)[0][0]
        ],
    }
    alone = [answer for answer, ratings in people.items() if len(ratings) == 1]
    remarks = [f"Answers that lack a second reviewer: {answers_named(alone)}."] if alone else []
    return remarks + [f"{what}: {some_of(places, '; ')}." for what, places in found.items() if places]
