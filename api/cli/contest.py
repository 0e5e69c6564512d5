"""`ceosim contest`."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from ceosim.api import contest as contests
from ceosim.api.cli.bars import percent_bar
from ceosim.api.cli.options import DEFAULT_GAME, AllWorkers, Cluster, GameOptions
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.contest.board_page import shown_cells
from ceosim.replays.evaluation.contest.terms import TERMS_FILE
from ceosim.replays.evaluation.sweeps.sweep import parse_seeds
from ceosim.replays.input.data_files import parse_assignments

Folder = Annotated[Path, Parameter(help="The contest's folder.")]
File = Annotated[Path, Parameter(help="A plan (.json, .toml) for planning, or a program (.py) for execution.")]
Pairs = Annotated[tuple[str, ...], Parameter(json_list=False, show_default=False)]

app = App(name="contest")


@app.command(sort_key=0)
def create(
    folder: Folder,
    /,
    *,
    public_seeds: str = "5",
    hidden_seeds: int = 20,
    game: GameOptions = DEFAULT_GAME,
    plan: Path | None = None,
    time_limit: float = 600,
    memory_limit: int = 2048,
    full_score_cash: float = 2.2e9,
    weight: Pairs = (),
    fault: Pairs = (),
    json: JsonFlag = False,
) -> None:
    """Make a contest, with public seeds and secret hidden ones.

    Parameters
    ----------
    public_seeds
        A count (5 is the seeds 1 to 5), a range (101-105) or a list (7,42).
    hidden_seeds
        How many secret seeds to draw.
    plan
        The plan that the execution track carries out; by default a built-in one.
    time_limit
        Seconds for one game.
    memory_limit
        MiB for each process of an entrant's program.
    full_score_cash
        The final cash that scores 100 in the planning track.
    weight
        NAME=NUMBER, for public, hidden, worst, planning or execution. May be repeated.
    fault
        NAME=NUMBER, for the chances fail, time_out and late, or for late_seconds. May be repeated.
    """
    terms = contests.create(
        folder,
        public_seeds=parse_seeds(public_seeds),
        hidden_seeds=hidden_seeds,
        rules=game.rules,
        scenario=game.scenario,
        changes=parse_assignments(game.assignments),
        days=game.days,
        cash=game.cash,
        plan=plan,
        time_limit=time_limit,
        memory_limit=memory_limit,
        full_score_cash=full_score_cash,
        weights=parse_assignments(weight),
        faults=parse_assignments(fault),
    )
    if json:
        print_json(terms)
    else:
        print_text(f"Made the contest. Give entrants {folder / TERMS_FILE}, and keep {folder / 'private'} to yourself.")


@app.command(sort_key=1)
def check(
    contest: Annotated[Path, Parameter(help="The contest's contest.json, or its folder.")],
    file: File,
    /,
    *,
    workers: AllWorkers = None,
    json: JsonFlag = False,
) -> None:
    """Check and play a submission on the public seeds, as the organiser will."""
    checked = contests.check(contest, file, workers=workers)
    if json:
        print_json(checked)
    else:
        rows = [
            (seed, f"{game.get('score', 0):.2f}", game.get("cause"), game.get("detail"))
            for seed, game in checked["games"].items()
        ]
        print_table(("Seed", "Score", "Failure", ""), rows, f"Public score {checked['public_score']:.2f}")
    if checked["failure"]:
        raise Refused(checked["failure"])


@app.command(sort_key=2)
def submit(
    folder: Folder, file: File, /, *, team: Annotated[str, Parameter(help="The team's name.")], json: JsonFlag = False
) -> None:
    """Log a team's submission. One that fails the checks is logged as failed."""
    logged = contests.submit(folder, file, team=team)
    if json:
        print_json(logged)
    else:
        print_text(f"Logged submission {logged['id']} of {logged['team']}, in {logged['track']}.")


@app.command(sort_key=3)
def play(folder: Folder, /, *, workers: AllWorkers = None, cluster: Cluster = None, json: JsonFlag = False) -> None:
    """Play new submissions on the public seeds, and show the public board."""
    with percent_bar("Playing public seeds") as show:
        standings = contests.play(folder, workers=workers, cluster=cluster, on_progress=show)
    _show_board(standings, json)


@app.command(sort_key=4)
def close(folder: Folder, /, *, workers: AllWorkers = None, cluster: Cluster = None, json: JsonFlag = False) -> None:
    """Take no more submissions, play each team's best on the hidden seeds, and show the final board."""
    with percent_bar("Playing") as show:
        standings = contests.close(folder, workers=workers, cluster=cluster, on_progress=show)
    _show_board(standings, json)


@app.command(sort_key=5)
def board(
    folder: Folder,
    /,
    *,
    final: Annotated[bool, Parameter(help="The final board, which also gives away the hidden seeds.")] = False,
    out: Annotated[Path | None, Parameter(help="Also write it as CSV.")] = None,
    html: Annotated[Path | None, Parameter(help="Also write it as a page.")] = None,
    json: JsonFlag = False,
) -> None:
    """Show or publish the public board, or the final one."""
    _show_board(contests.board(folder, final=final, csv=out, html=html), json)
    for path in filter(None, () if json else (out, html)):
        print_text(f"Wrote {path}")


def _show_board(standings: contests.Board, json: bool) -> None:
    if json:
        print_json(standings)
        return
    print_table(contests.headings_of(standings["board"]), map(shown_cells, standings["board"]), standings["title"])
    for note in standings["notes"]:
        print_text(f"! {note}")
