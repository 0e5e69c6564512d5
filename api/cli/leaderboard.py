"""`ceosim leaderboard`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api import evaluation
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text
from ceosim.replays.evaluation.audit.outline import names
from ceosim.replays.evaluation.leaderboard import board
from ceosim.replays.evaluation.leaderboard import board_tables as tables
from ceosim.replays.evaluation.leaderboard.overview import AGGREGATE_COLUMN
from ceosim.replays.output.destinations import check_different_files
from ceosim.replays.output.pages import check_page_path
from ceosim.replays.output.print_charts import check_chart_path
from ceosim.replays.output.print_tables import check_table_path

_Files = Annotated[Sequence[Path], Parameter(show_default=False, json_list=False, consume_multiple=True)]


def leaderboard(
    *results: Annotated[str, Parameter(required=True)],
    rank_by: board.Measure = "iqm",
    out: Path | None = None,
    html: Path | None = None,
    table: _Files = (),
    chart: _Files = (),
    over_time: _Files = (),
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
    table
        Write one table of agents by scenarios, with an aggregate, to these .md, .tex or .csv files.
    chart
        Draw final cash on each seed, as a figure for a paper, in these .svg or .pdf files.
    over_time
        Draw cash over time with bands, likewise. It needs runs, or a sweep with --keep.
    """
    check_different_files(out=out, html=html, table=table, chart=chart, over_time=over_time)
    if out:
        tables.check_csv_path(out)
    if html:
        check_page_path(html, "leaderboard")
    for path in table:
        check_table_path(path, AGGREGATE_COLUMN)
    for path in (*chart, *over_time):
        check_chart_path(path)
    ranking = evaluation.leaderboard(*results, rank_by=rank_by)
    found = ranking.typed
    wanted = (table, ranking.table), (chart, ranking.final_cash), (over_time, ranking.cash_over_time)
    for paths, made in [(paths, make()) for paths, make in wanted if paths]:  # any refusal comes before any file
        for path in paths:
            made.save(path)
    if out:
        ranking.save_standings(out)
    if html:
        ranking.save_page(html, names([Path(source).resolve().name for source in results]))
    if json:
        print_json(found)
        return
    for each in found.boards:
        print_text(f"{each.title}\n{'=' * len(each.title)}")
        for shown in (tables.cash_table(each), tables.runs_table(each), tables.pairs_in_view(each)):
            if shown.rows:
                print_table(shown.header, shown.rows)
                print()
        if each.cautions:
            print_text("".join(f"! {warning}\n" for warning in each.cautions))
    for warning in found.warnings:
        print_text(f"! {warning}\n")
    print(tables.method(found))
    for path in filter(None, (out, html, *table, *chart, *over_time)):
        print_text(f"Wrote {path}")
