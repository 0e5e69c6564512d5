"""SQL on a run's tables."""

import sys
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.options import AsOfDay, RunFolder
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.replays.run.run import Run


def query(
    folder: RunFolder,
    sql: Annotated[str, Parameter(help="One SELECT, in SQLite's dialect.", allow_leading_hyphen=True)],
    /,
    *,
    day: AsOfDay = None,
    csv: Annotated[bool, Parameter(help="Print the rows as CSV.")] = False,
    time_limit: Annotated[float, Parameter(help="Stop the query after this many seconds.")] = 120,
    json: JsonFlag = False,
) -> None:
    with Run.open(folder, writable=False) as run:
        result = run.query(sql, time_limit) if day is None else run.query_on(day, sql, time_limit)
    columns = list(dict.fromkeys(result["columns"]))
    rows = [list(row.values()) for row in result["rows"]]
    if json:
        print_json(result)
    elif csv:
        from ceosim.replays.output.sheets import sheet_text

        sys.stdout.write(sheet_text(columns, rows))
    else:
        print_table(columns, rows)
    for remark in ("warning", "hint"):
        if remark in result:
            print(result[remark], file=sys.stderr)
