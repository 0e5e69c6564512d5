"""`ceosim leaderboard`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api import evaluation
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text
from ceosim.replays.evaluation.audit.outline import names
from ceosim.replays.evaluation.leaderboard import board
from ceosim.replays.evaluation.leaderboard import board_tables as tables
from ceosim.replays.evaluation.leaderboard.page import leaderboard_page
from ceosim.replays.output.destinations import check_different_files
from ceosim.replays.output.pages import check_page_path, write_page


def leaderboard(
    *results: Annotated[str, Parameter(required=True)],
    rank_by: board.Measure = "iqm",
    out: Path | None = None,
    html: Path | None = None,
    json: JsonFlag = False,
) -> None:
    """Rank agents by final cash, on one board for each scenario and rule set.

    Parameters
    ----------
    results
        Sweeps' results files, runs, or folders of runs. NAME=PATH credits what is there to one agent.
    rank_by
        iqm is the interquartile mean; the paper goes by best.
    out
        Also write the boards to this CSV file, one agent to a row.
    html
        Also write them to this file, as a page with charts.
    """
    check_different_files(out=out, html=html)
    if out:
        tables.check_csv_path(out)
    if html:
        check_page_path(html, "leaderboard")
    found = evaluation.leaderboard(*results, rank_by=rank_by).typed
    if out:
        tables.write_csv(out, found)
    if html:
        write_page(html, leaderboard_page(found, names([Path(source).resolve().name for source in results])))
    if json:
        print_json(found)
        return
    for each in found.boards:
        print_text(f"{each.title}\n{'=' * len(each.title)}")
        for table in (tables.cash_table(each), tables.runs_table(each), tables.pairs_in_view(each)):
            if table.rows:
                print_table(table.header, table.rows)
                print()
        if each.cautions:
            print_text("".join(f"! {warning}\n" for warning in each.cautions))
    for warning in found.warnings:
        print_text(f"! {warning}\n")
    print(tables.method(found))
    for path in filter(None, (out, html)):
        print_text(f"Wrote {path}")
