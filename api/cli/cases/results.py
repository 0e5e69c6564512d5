"""The last step: what the ratings say."""

from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter

from ceosim.api.cases import findings
from ceosim.api.cli.cases.options import Attributes, RatingsFiles, print_remarks
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.replays.evaluation.cases.results import Results
from ceosim.replays.evaluation.cases.results_tables import MADE_UP_WARNING, METHODS, tables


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
    result = findings.results(
        ratings,
        cases=cases,
        answers=answers or (),
        reference=reference,
        pooled=pooled,
        attributes=attributes,
        html=html,
    )
    if json:
        print_json(result)
        return
    found = msgspec.convert(result, Results)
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
