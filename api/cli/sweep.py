"""`ceosim sweep`."""

import shlex
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api import evaluation
from ceosim.api.cli.options import AllWorkers, Assignments, Cluster, Every
from ceosim.api.cli.output import JsonFlag, print_json, print_text, progress
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET, rule_set_names
from ceosim.engine.progress import OnProgress
from ceosim.replays.evaluation.results.kept import Keep, games_folder
from ceosim.replays.evaluation.sweeps.sweep import parse_seeds
from ceosim.replays.output.labels import counted

_Names = Annotated[Sequence[str], Parameter(show_default=False, json_list=False, consume_multiple=True)]
_Numbers = Annotated[Sequence[int], Parameter(show_default=False, json_list=False, consume_multiple=True)]
_FAILURES_SHOWN = 5
_RULES_HELP = f"One or more rule sets, of: {', '.join(rule_set_names())}. By default {DEFAULT_RULE_SET}."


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
    rules: Annotated[_Names, Parameter(help=_RULES_HELP)] = (DEFAULT_RULE_SET,),
    days: Annotated[_Numbers, Parameter(help="Horizons; 500 unless a scenario says otherwise.")] = (),
    cash: Annotated[float | None, Parameter(help="Opening cash in dollars; by default 1,000,000.")] = None,
    assignments: Assignments = (),
    param: Annotated[_Names, Parameter(help="A grid over the agents' parameters, as name=one,two,three.")] = (),
    vary: Annotated[_Names, Parameter(help="A grid over the scenario's figures, as key=one,two,three.")] = (),
    every: Every = WEEK_DAYS,
    out: Annotated[Path, Parameter(help="The results file. Games that it holds are not played again.")] = Path(
        "sweep.csv"
    ),
    keep: Annotated[Keep | None, Parameter(help="Save each game's daily series, or its whole run too.")] = None,
    html: Annotated[Path | None, Parameter(help="Write the leaderboard, or the ablations' charts, here.")] = None,
    time_limit: Annotated[float, Parameter(help="Seconds that one game may take.")] = 1800,
    retry_failed: Annotated[bool, Parameter(help="Play crashed and timed-out games again.")] = False,
    workers: AllWorkers = None,
    cluster: Cluster = None,
    json: JsonFlag = False,
) -> None:
    """Play agents × seeds × scenarios into one CSV file. The same command again plays only what is missing."""
    listed = [] if seed and seeds is None else parse_seeds("10" if seeds is None else seeds)
    html = html or (out.with_name(f"{out.stem}-ablations.html") if ablations else None)
    with (
        _showing_progress(out) as on_progress,
        warnings.catch_warnings(action="ignore", category=evaluation.SweepWarning),
    ):
        rows = evaluation.sweep(
            agent,
            [*listed, *seed],
            days or None,
            scenarios=scenario or None,
            rules=rules,
            cash=cash,
            changes=assignments,
            parameters=param,
            figures=vary,
            ablations=ablations,
            every=every,
            out=out,
            keep=keep,
            html=html,
            time_limit=time_limit,
            retry_failed=retry_failed,
            workers=workers,
            cluster=cluster,
            on_progress=on_progress,
        )
    statuses, kept = Counter(row["status"] for row in rows), games_folder(out) if keep else None
    if json:
        counts = {"games": len(rows), "played": rows.played, "statuses": statuses}
        print_json({"results": out, "page": html, **counts, "kept": kept, "warnings": rows.warnings})
        return
    endings = ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())
    print_text(f"Played {rows.played:,} of {counted(len(rows), 'game')} into {out}: {endings}.")
    for warning in (*rows.failures()[:_FAILURES_SHOWN], *rows.warnings):
        print_text(f"! {warning}")
    if kept:
        print_text(f"The games' {keep} are in {kept}")
    print_text(f"Wrote {html}" if html else f"To rank them: ceosim leaderboard {shlex.quote(str(out))}")


@contextmanager
def _showing_progress(out: Path) -> Iterator[OnProgress]:
    """A bar from the first game on. A sweep that stops after that says how to carry on."""
    with ExitStack() as opened:
        bars: list[Callable[[int], None]] = []

        def show(done: int, total: int) -> None:
            if not bars:
                bars.append(opened.enter_context(progress("Playing", total)))
            bars[0](done)

        try:
            yield show
        except BaseException:
            if bars and out.exists():
                print(f"Finished games are in {out}. The same command plays the rest.", file=sys.stderr)
            raise
