"""SQL on a run's tables."""

import sys
from typing import Annotated, Literal

from cyclopts import Parameter

from ceosim.api.cli.options import AsOfDay, RunFolder
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.replays.run import Run


def query(
    folder: RunFolder,
    sql: Annotated[str, Parameter(help="One SELECT, in SQLite's dialect.", allow_leading_hyphen=True)],
    /,
    *,
    day: AsOfDay = None,
    format: Annotated[Literal["table", "csv", "json"], Parameter(help="How to print the rows.")] = "table",
    csv: Annotated[bool, Parameter(help="Short for --format csv.")] = False,
    time_limit: Annotated[float, Parameter(help="Stop the query after this many seconds.")] = 120,
    json: JsonFlag = False,
) -> None:
    with Run.open(folder, writable=False) as run:
        result = run.query(sql, time_limit) if day is None else run.query_on(day, sql, time_limit)
    columns = list(dict.fromkeys(result["columns"]))
    rows = [list(row.values()) for row in result["rows"]]
    if json or format == "json":
        print_json(result)
    elif csv or format == "csv":
        from ceosim.replays.sheets import sheet_text

        sys.stdout.write(sheet_text(columns, rows))
    else:
        print_table(columns, rows)
    for remark in ("warning", "hint"):
        if remark in result:
            print(result[remark], file=sys.stderr)
