"""`ceosim sweep`."""

import sys
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.options import Assignments, Every
from ceosim.api.cli.output import JsonFlag, print_json, print_text, progress
from ceosim.api.jobs import open_pool
from ceosim.api.jobs.pool import checked_limit
from ceosim.api.sweeps.entrant import Entrant
from ceosim.api.sweeps.game import Arena
from ceosim.api.sweeps.sweep import Sweep, checked_seeds, parse_seeds, play_games
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.validation import whole_number
from ceosim.replays.data_files import load_scenario, parse_assignments
from ceosim.replays.results.result import FINISHED
from ceosim.replays.results.writing import open_results

_Names = Annotated[Sequence[str], Parameter(show_default=False, json_list=False, consume_multiple=True)]
_Numbers = Annotated[Sequence[int], Parameter(show_default=False, json_list=False, consume_multiple=True)]
_FAILURES_SHOWN = 5


def sweep(
    *,
    agent: _Names = ("baseline",),
    seeds: str | None = None,
    seed: _Numbers = (),
    scenario: _Names = ("default",),
    rules: _Names = ("standard",),
    days: _Numbers = (),
    cash: float | None = None,
    assignments: Assignments = (),
    every: Every = WEEK_DAYS,
    out: Path = Path("sweep.csv"),
    time_limit: float = 1800,
    retry_failed: bool = False,
    workers: int | None = None,
    cluster: str | None = None,
    json: JsonFlag = False,
) -> None:
    """Play agents × seeds × scenarios into one CSV file. The same command again plays only what is missing.

    Parameters
    ----------
    agent
        One or more of: a built-in agent, a plan file, file.py:name. NAME=AGENT renames one. By default baseline.
    seeds
        A count (20 is the seeds 1 to 20), a range (101-120) or a list (7,42). By default 10.
    seed
        Single seeds.
    scenario
        One or more presets (see `ceosim scenario`) or TOML files.
    rules
        standard, original, or both.
    days
        One or more horizons; 500 unless a scenario says otherwise.
    cash
        Opening cash in dollars; likewise 1,000,000.
    out
        The results file.
    time_limit
        Seconds that one game may take.
    retry_failed
        Play the games that crashed or ran out of time again, in place of their rows.
    workers
        Processes to play in; by default one for each core.
    cluster
        The address of a Dask scheduler, to play on its workers.
    """
    changes, arenas = parse_assignments(assignments), []
    for source, rule_set, horizon in product(scenario, rules, days or (None,)):
        figures = load_scenario(rule_set.lower(), source, changes, days=horizon, cash=cash)
        remarks = [*assignments, *([] if cash is None else [f"cash={cash:.0f}"])]
        arenas.append(Arena.of(" ".join([Path(source).stem, *remarks]), figures))
    entrants = [Entrant.parse(argument, whole_number("every", every, 1)) for argument in agent]
    listed = [] if seed and seeds is None else parse_seeds("10" if seeds is None else seeds)
    wanted = Sweep(entrants, arenas, checked_seeds([*listed, *seed]))
    checked_limit(time_limit)

    with open_pool(workers, cluster) as pool, open_results(out) as file:
        games, total = wanted.unplayed(file, retry_failed=retry_failed), len(wanted.games())
        failures: list[str] = []
        with progress("Playing", total) as show:
            show(total - len(games))
            try:
                for done, row in enumerate(play_games(games, pool, time_limit), start=total - len(games) + 1):
                    file.add(row)
                    show(done)
                    if row["status"] not in FINISHED:
                        failures.append("{agent}, {scenario}, seed {seed}: {cause}: {detail}".format_map(row))
            except KeyboardInterrupt:
                print(f"Finished games are in {out}. The same command plays the rest.", file=sys.stderr)
                raise
        results = wanted.results_in(file)
    statuses = Counter(result.status for result in results)
    if json:
        print_json({"results": out, "games": total, "played": len(games), "statuses": statuses})
        return
    endings = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    print_text(f"Played {len(games):,} of {total:,} games into {out}: {endings}.")
    for failure in failures[:_FAILURES_SHOWN]:
        print_text(f"! {failure}")
