"""The last step: what the ratings say."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypedDict

from ceosim.api.arguments import Location, Locations, paths, texts
from ceosim.api.conversion import as_result
from ceosim.replays.evaluation.cases import results as analysis
from ceosim.replays.evaluation.cases.answer import read_answers
from ceosim.replays.evaluation.cases.case import read_unchecked_cases
from ceosim.replays.evaluation.cases.rating import attribute_names
from ceosim.replays.evaluation.cases.ratings_file import read_ratings
from ceosim.replays.evaluation.cases.results_page import PAGE_KIND, results_page
from ceosim.replays.output.frames import Table
from ceosim.replays.output.pages import check_page_path, write_page


class Findings(TypedDict):
    """All the findings of a review. `solve_rate` goes by people's ratings alone."""

    version: int
    solve_rate: dict[str, float]
    pooled: bool
    made_up: bool
    attributes: tuple[str, ...]
    cases: int
    people: dict[str, Any] | None
    judges: list[dict[str, Any]]
    judges_against_people: Table[dict[str, Any]]
    overlap: dict[str, dict[str, Any]]
    overlap_against_ratings: Table[dict[str, Any]]
    effects_by_author: Table[dict[str, Any]]
    effects_by_answer: Table[dict[str, Any]]
    ratings_against_cash: Table[dict[str, Any]]
    notes: list[str]


def results(
    ratings: Locations,
    *,
    cases: Location | None = None,
    answers: Locations = (),
    reference: str | None = None,
    pooled: bool = False,
    attributes: Iterable[str] | None = None,
    html: Location | None = None,
) -> Findings:
    """Solve Rate, agreement and the rest, from ratings made here or elsewhere. `html` also writes them as a page."""
    if html:
        check_page_path(Path(html), PAGE_KIND)
    read = read_ratings(paths(ratings), attribute_names(texts(attributes)) if attributes else ())
    known = read_unchecked_cases(Path(cases)) if cases else None
    found = analysis.results(read, known or (), read_answers(paths(answers), known), pooled=pooled, reference=reference)
    if html:
        write_page(Path(html), results_page(found))
    return as_result(Findings, found)
