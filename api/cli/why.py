"""A run's post-mortem."""

import shutil
import textwrap
from typing import cast

from ceosim.api.cli.bars import percent_bar
from ceosim.api.cli.options import RunFolder
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.api.simulation import Simulation
from ceosim.replays.reading.why import Why
from ceosim.replays.reading.why.wording import loss_tables, money_tables

_WIDEST_PROSE = 100


def why(folder: RunFolder, /, *, json: JsonFlag = False) -> None:
    """Each lost customer's cause is the factor whose removal would have done most to keep it."""
    with Simulation.open(folder, read_only=True) as sim, percent_bar("Reading the run") as show:
        result = cast(Why, sim.why(on_progress=show))  # the same keys, with its tables taken as lists
    if json:
        print_json(result)
        return
    width = min(_WIDEST_PROSE, shutil.get_terminal_size().columns)
    print("Turning points")
    for point in result["turning_points"]:
        print(textwrap.fill(point["text"], width, initial_indent="- ", subsequent_indent="  "))
    for table in (*loss_tables(result), *money_tables(result)):
        print(f"\n{table.title}")
        print_table(table.header, table.rows)
        if table.note:
            print(textwrap.fill(table.note, width))
