"""Running a contest, with a function for each step of `ceosim contest`. Each returns what that prints as JSON."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, TypedDict

from msgspec import to_builtins

from ceosim.api.arguments import Location, optional_path
from ceosim.api.conversion import as_result
from ceosim.api.sandbox.contest_game import SANDBOXED_REFEREE
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET
from ceosim.engine.errors import Refused
from ceosim.engine.progress import OnProgress
from ceosim.engine.store.whole_files import check_output
from ceosim.replays.evaluation.contest import boards, rounds
from ceosim.replays.evaluation.contest.board_page import write_board_page
from ceosim.replays.evaluation.contest.creating import create_contest
from ceosim.replays.evaluation.contest.folder import ContestFolder
from ceosim.replays.evaluation.contest.submission import failures
from ceosim.replays.evaluation.contest.terms import TRACKS, read_contest
from ceosim.replays.evaluation.jobs import open_pool
from ceosim.replays.input.data_files import ScenarioSource
from ceosim.replays.output.frames import Table
from ceosim.replays.output.sheets import check_sheet_output, has_header, write_sheet

__all__ = ["Board", "Checked", "Submitted", "board", "check", "close", "create", "play", "submit"]


class Checked(TypedDict):
    """How a submission plays on the public seeds. `failure` is a sentence on the games that failed, if any did."""

    public_score: float
    games: dict[str, dict[str, Any]]
    failure: str | None


class Submitted(TypedDict):
    """A submission as it was logged."""

    id: int
    team: str
    track: str


class Board(TypedDict):
    """A row for each team, best first. `notes` say why it may show less than a team expects."""

    title: str
    final: bool
    board: Table[dict[str, Any]]
    hidden_seeds: list[str] | None
    notes: list[str]


def create(
    path: Location,
    *,
    public_seeds: Sequence[int] = range(1, 6),
    hidden_seeds: int = 20,
    days: int | None = None,
    cash: float | None = None,
    rules: str = DEFAULT_RULE_SET,
    scenario: ScenarioSource = None,
    changes: Mapping[str, Any] | None = None,
    plan: Location | None = None,
    time_limit: float = 600,
    memory_limit: int = 2048,
    full_score_cash: float = 2.2e9,
    weights: Mapping[str, float] | None = None,
    faults: Mapping[str, float] | None = None,
) -> dict[str, Any]:
    """Make a contest in a new folder, draw so many `hidden_seeds`, and return its public terms.

    `time_limit` is in seconds for one game, and `memory_limit` in MiB for each process of an entrant's program.
    """
    created = create_contest(
        Path(path),
        public_seeds=public_seeds,
        hidden_seeds=hidden_seeds,
        days=days,
        cash=cash,
        rules=rules,
        scenario=scenario,
        changes=changes,
        plan=optional_path(plan),
        time_limit=time_limit,
        memory_limit=memory_limit,
        full_score_cash=full_score_cash,
        weights=weights,
        faults=faults,
    )
    return dict(to_builtins(created.contest))


def check(contest: Location, file: Location, *, workers: int | None = None) -> Checked:
    """Check a submission and play it on the public seeds. `contest` is a `contest.json`, or its folder."""
    terms = read_contest(Path(contest))
    with open_pool(workers) as pool:
        results = rounds.check(terms, Path(file), SANDBOXED_REFEREE, pool)
    games, public_score = dict(zip(terms.public_seeds, results, strict=True)), fmean(game.score for game in results)
    return as_result(Checked, {"public_score": public_score, "games": games, "failure": failures(results)})


def submit(contest: Location, file: Location, *, team: str) -> Submitted:
    """Log a team's submission. One that fails the checks is logged as failed, and then raises `Refused`."""
    folder = ContestFolder(Path(contest))
    submission = folder.submit(Path(file), team)
    boards.write_log(folder)
    if submission.rejection:
        raise Refused(f"submission {submission.number} is logged as failed: {submission.rejection}")
    return as_result(Submitted, {"id": submission.number, "team": submission.team, "track": submission.track})


def play(
    contest: Location, *, workers: int | None = None, cluster: str | None = None, on_progress: OnProgress | None = None
) -> Board:
    """Play new submissions on the public seeds, and return the public board. Progress is counted in games."""
    folder = ContestFolder(Path(contest))
    with open_pool(workers, cluster) as pool:
        rounds.play_stage(folder, "public", SANDBOXED_REFEREE, pool, on_progress or _unwatched)
    return board(contest)


def close(
    contest: Location, *, workers: int | None = None, cluster: str | None = None, on_progress: OnProgress | None = None
) -> Board:
    """Take no more submissions, play each team's best on the hidden seeds, and return the final board.

    Progress is counted in games: first any that are left on the public seeds, and then afresh for the hidden ones.
    """
    folder = ContestFolder(Path(contest))
    if not folder.submissions():
        raise Refused(f"{contest} has no submissions yet, and a closed contest cannot be opened again.")
    with open_pool(workers, cluster) as pool:
        folder.close()
        rounds.play_stage(folder, "public", SANDBOXED_REFEREE, pool, on_progress or _unwatched)
        rounds.play_stage(folder, "hidden", SANDBOXED_REFEREE, pool, on_progress or _unwatched)
    return board(contest, final=True)


def board(
    contest: Location, *, final: bool = False, csv: Location | None = None, html: Location | None = None
) -> Board:
    """The public board, or the final one, which gives away the hidden seeds. It can be written as CSV and as a page."""
    folder, sheet, page = ContestFolder(Path(contest)), optional_path(csv), optional_path(html)
    rows, seeds = boards.board(folder, final), folder.seeds("hidden") if final else None
    title, header = f"{folder.contest.name}: {'final' if final else 'public'} board", columns_of(rows)
    if sheet:
        check_sheet_output(sheet, replace=has_header(sheet, header))
    if page:
        check_output(page)
        write_board_page(page, title, headings_of(rows), rows, folder.contest.weights, seeds)
    if sheet:
        write_sheet(sheet, header, [list(row.values()) for row in rows], replace=True)
    notes = boards.remarks(folder, "hidden" if final else "public")
    return Board(title=title, final=final, board=Table(rows, header), hidden_seeds=seeds, notes=notes)


def columns_of(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The columns of a board, which may have no team yet."""
    return list(rows[0]) if rows else ["rank", "team", "score", *TRACKS]


def headings_of(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The columns of a board, as a reader is shown them."""
    return [name.replace("_", " ").capitalize() for name in columns_of(rows)]


def _unwatched(done: int, total: int) -> None:
    """The progress callback of a caller who gave none."""
