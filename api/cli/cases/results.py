"""The last step: what the ratings say."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.cases.options import Attributes, RatingsFiles, print_remarks
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.replays.evaluation.cases import results as analysis
from ceosim.replays.evaluation.cases.answer import read_answers
from ceosim.replays.evaluation.cases.case import read_unchecked_cases
from ceosim.replays.evaluation.cases.rating import attribute_names
from ceosim.replays.evaluation.cases.ratings_file import read_ratings
from ceosim.replays.evaluation.cases.results_page import PAGE_KIND, results_page
from ceosim.replays.evaluation.cases.results_tables import MADE_UP_WARNING, METHODS, tables
from ceosim.replays.output.pages import check_page_path, write_page


def results(
    ratings: RatingsFiles,
    /,
    *,
    cases: Annotated[Path | None, Parameter(help="The cases, for their domains and reference answers.")] = None,
    answers: Annotated[
        list[Path] | None, Parameter(consume_multiple=True, help="The answers, for their texts and effects on cash.")
    ] = None,
    reference: Annotated[str | None, Parameter(help="The author whose answers are the references.")] = None,
    pooled: Annotated[bool, Parameter(help="Average an answer's ratings before asking if it is solved.")] = False,
    attributes: Attributes = None,
    html: Annotated[Path | None, Parameter(help="Also write the results to this page.")] = None,
    json: JsonFlag = False,
) -> None:
    """Solve Rate, agreement and the rest, from ratings made here or elsewhere."""
    if html:
        check_page_path(html, PAGE_KIND)
    read = read_ratings(ratings, attribute_names(attributes) if attributes else ())
    known = read_unchecked_cases(cases) if cases else None
    found = analysis.results(read, known or (), read_answers(answers or (), known), pooled=pooled, reference=reference)
    if html:
        write_page(html, results_page(found))
    if json:
        print_json(found)
        return
    if found.made_up:
        print(MADE_UP_WARNING, end="\n\n")
    shown = tables(found)
    for topic in dict.fromkeys(table.topic for table in shown):
        for table in (table for table in shown if table.topic == topic):
            print_table(table.header, table.rows, table.title)
            print()
        print(METHODS[topic], end="\n\n")
    print_remarks(found.remarks)
    if html:
        print(f"Wrote {html}.")
