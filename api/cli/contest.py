"""`ceosim contest`."""

from pathlib import Path
from statistics import fmean
from typing import Annotated

from cyclopts import App, Parameter

from ceosim.api.cli.options import DEFAULT_GAME, AllWorkers, Cluster, GameOptions
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text, progress
from ceosim.api.sandbox.contest_game import SANDBOXED_REFEREE
from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output
from ceosim.replays.evaluation.contest import boards, rounds
from ceosim.replays.evaluation.contest.board_page import shown_cells, write_board_page
from ceosim.replays.evaluation.contest.creating import create_contest
from ceosim.replays.evaluation.contest.folder import ContestFolder
from ceosim.replays.evaluation.contest.submission import Stage, failures
from ceosim.replays.evaluation.contest.terms import TERMS_FILE, TRACKS, read_contest
from ceosim.replays.evaluation.jobs import Pool, open_pool
from ceosim.replays.evaluation.sweeps.sweep import parse_seeds
from ceosim.replays.input.data_files import parse_assignments
from ceosim.replays.output.sheets import check_sheet_output, has_header, write_sheet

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
    created = create_contest(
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
        print_json(created.contest)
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
    terms = read_contest(contest)
    with open_pool(workers) as pool:
        results = rounds.check(terms, file, SANDBOXED_REFEREE, pool)
    games = list(zip(terms.public_seeds, results, strict=True))
    public_score = fmean(result.score for result in results)
    if json:
        print_json({"public_score": public_score, "games": dict(games)})
    else:
        rows = [(seed, f"{game.score:.2f}", game.cause, game.detail) for seed, game in games]
        print_table(("Seed", "Score", "Failure", ""), rows, f"Public score {public_score:.2f}")
    if failed := failures(results):
        raise Refused(failed)


@app.command(sort_key=2)
def submit(
    folder: Folder, file: File, /, *, team: Annotated[str, Parameter(help="The team's name.")], json: JsonFlag = False
) -> None:
    """Log a team's submission. One that fails the checks is logged as failed."""
    contest = ContestFolder(folder)
    submission = contest.submit(file, team)
    boards.write_log(contest)
    if submission.rejection:
        raise Refused(f"submission {submission.number} is logged as failed: {submission.rejection}")
    if json:
        print_json({"id": submission.number, "team": submission.team, "track": submission.track})
    else:
        print_text(f"Logged submission {submission.number} of {submission.team}, in {submission.track}.")


@app.command(sort_key=3)
def play(folder: Folder, /, *, workers: AllWorkers = None, cluster: Cluster = None, json: JsonFlag = False) -> None:
    """Play new submissions on the public seeds, and show the public board."""
    contest = ContestFolder(folder)
    with open_pool(workers, cluster) as pool:
        _play_stage(contest, "public", pool)
    board(folder, json=json)


@app.command(sort_key=4)
def close(folder: Folder, /, *, workers: AllWorkers = None, cluster: Cluster = None, json: JsonFlag = False) -> None:
    """Take no more submissions, play each team's best on the hidden seeds, and show the final board."""
    contest = ContestFolder(folder)
    if not contest.submissions():
        raise Refused(f"{folder} has no submissions yet, and a closed contest cannot be opened again.")
    with open_pool(workers, cluster) as pool:
        contest.close()
        _play_stage(contest, "public", pool)
        _play_stage(contest, "hidden", pool)
    board(folder, final=True, json=json)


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
    contest = ContestFolder(folder)
    rows, seeds = boards.board(contest, final), contest.seeds("hidden") if final else None
    title = f"{contest.contest.name}: {'final' if final else 'public'} board"
    header, cells = list(rows[0]) if rows else ["rank", "team", "score", *TRACKS], [list(row.values()) for row in rows]
    headings = [name.replace("_", " ").capitalize() for name in header]
    if out:
        check_sheet_output(out, replace=has_header(out, header))
    if html:
        check_output(html)
        write_board_page(html, title, headings, rows, contest.contest.weights, seeds)
    if out:
        write_sheet(out, header, cells, replace=True)
    if json:
        print_json({"final": final, "board": rows, "hidden_seeds": seeds})
        return
    print_table(headings, map(shown_cells, rows), title)
    for remark in boards.remarks(contest, "hidden" if final else "public"):
        print_text(f"! {remark}")
    for path in filter(None, (out, html)):
        print_text(f"Wrote {path}")


def _play_stage(contest: ContestFolder, stage: Stage, pool: Pool) -> None:
    with progress(f"Playing {stage} seeds, %", 100) as show:
        rounds.play_stage(contest, stage, SANDBOXED_REFEREE, pool, lambda done, total: show(100 * done // total))
