"""`ceosim sweep`."""

import shlex
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import product, starmap
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.options import AllWorkers, Assignments, Cluster, Every
from ceosim.api.cli.output import JsonFlag, print_json, print_text, progress
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output
from ceosim.replays.evaluation.jobs import open_pool
from ceosim.replays.evaluation.jobs.pool import checked_limit
from ceosim.replays.evaluation.results.growing_file import ResultsFile, Row, open_results
from ceosim.replays.evaluation.results.result import FINISHED
from ceosim.replays.evaluation.sweeps.ablations import ablations_of
from ceosim.replays.evaluation.sweeps.entrant import Entrant
from ceosim.replays.evaluation.sweeps.game import load_named_scenario
from ceosim.replays.evaluation.sweeps.sweep import Sweep, checked_seeds, parse_seeds, play_games
from ceosim.replays.output.destinations import check_different_files
from ceosim.replays.output.labels import counted
from ceosim.replays.output.pages import check_page_path, write_page

_Names = Annotated[Sequence[str], Parameter(show_default=False, json_list=False, consume_multiple=True)]
_Numbers = Annotated[Sequence[int], Parameter(show_default=False, json_list=False, consume_multiple=True)]
_FAILURES_SHOWN = 5


def sweep(
    *,
    agent: Annotated[_Names, Parameter(help="Built-in agents, plans or file.py:name; by default baseline.")] = (
        "baseline",
    ),
    seeds: Annotated[
        str | None,
        Parameter(help="A count (10 by default), a range or a list: 1-5,42."),
    ] = None,
    seed: Annotated[_Numbers, Parameter(help="Single seeds.")] = (),
    scenario: Annotated[_Names, Parameter(help="One or more presets (see `ceosim scenario`) or files.")] = (),
    ablations: Annotated[
        bool,
        Parameter(help="Vary the competitor and the horizon, and chart them."),
    ] = False,
    rules: Annotated[_Names, Parameter(help="standard (the default), original, or both.")] = ("standard",),
    days: Annotated[_Numbers, Parameter(help="Horizons; 500 unless a scenario says otherwise.")] = (),
    cash: Annotated[float | None, Parameter(help="Opening cash in dollars; by default 1,000,000.")] = None,
    assignments: Assignments = (),
    every: Every = WEEK_DAYS,
    out: Annotated[Path, Parameter(help="The results file. Games that it holds are not played again.")] = Path(
        "sweep.csv"
    ),
    html: Annotated[Path | None, Parameter(help="Write the leaderboard, or the ablations' charts, here.")] = None,
    time_limit: Annotated[float, Parameter(help="Seconds that one game may take.")] = 1800,
    retry_failed: Annotated[bool, Parameter(help="Play crashed and timed-out games again.")] = False,
    workers: AllWorkers = None,
    cluster: Cluster = None,
    json: JsonFlag = False,
) -> None:
    """Play agents × seeds × scenarios into one CSV file. The same command again plays only what is missing."""
    if ablations and (scenario or len(rules) > 1 or len(days) > 1):
        raise Refused("--ablations brings its own scenarios, under one rule set and one full horizon.")
    load = partial(load_named_scenario, assignments, cash)
    studies = ablations_of(partial(load, rules[0]), days[0] if days else None) if ablations else []
    scenarios = [each for study in studies for each in study.scenarios.values()] or list(
        starmap(load, product(rules, scenario or ("default",), days or (None,)))
    )
    entrants = [Entrant.parse(argument, whole_number("every", every, 1)) for argument in agent]
    listed = [] if seed and seeds is None else parse_seeds("10" if seeds is None else seeds)
    wanted = Sweep(entrants, scenarios, checked_seeds([*listed, *seed]))
    checked_limit(time_limit)
    check_output(out)
    if html := html or (out.with_name(f"{out.stem}-ablations.html") if ablations else None):
        check_different_files(out=out, html=html)
        check_page_path(html, "ablations" if ablations else "leaderboard")

    with open_pool(workers, cluster) as pool, open_results(out) as file:
        games = wanted.unplayed(file, retry_failed=retry_failed)
        failures = _record(play_games(games, pool, time_limit), file, len(games))
        results = wanted.results_in(file)
    if html:
        from ceosim.replays.evaluation.sweeps.page import sweep_page  # SciPy is slow to import

        write_page(html, sweep_page(results, studies, out.name))
    statuses = Counter(result.status for result in results)
    if json:
        print_json({"results": out, "page": html, "games": len(results), "played": len(games), "statuses": statuses})
        return
    endings = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    print_text(f"Played {len(games):,} of {counted(len(results), 'game')} into {out}: {endings}.")
    for failure in failures[:_FAILURES_SHOWN]:
        print_text(f"! {failure}")
    print_text(f"Wrote {html}" if html else f"To rank them: ceosim leaderboard {shlex.quote(str(out))}")


def _record(rows: Iterable[Row], file: ResultsFile, total: int) -> list[str]:
    """Returns a line on each game that failed."""
    failures = []
    with progress("Playing", total) as show:
        try:
            for done, row in enumerate(rows, start=1):
                file.add(row)
                show(done)
                if row["status"] not in FINISHED:
                    failures.append("{agent}, {scenario}, seed {seed}: {cause}: {detail}".format_map(row))
        except BaseException:
            if file.path.exists():
                print(f"Finished games are in {file.path}. The same command plays the rest.", file=sys.stderr)
            raise
    return failures
