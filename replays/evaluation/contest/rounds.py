"""Playing many games of a contest on a pool of workers."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TypeVar

from ceosim.api.sandbox.bubblewrap import require_sandbox
from ceosim.api.sandbox.contest_game import ContestGame
from ceosim.domain.day.opening import RULES_VERSION
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import Entry
from ceosim.replays.agents.plan import read_plan
from ceosim.replays.evaluation.contest.boards import entries, write_log
from ceosim.replays.evaluation.contest.folder import ContestFolder
from ceosim.replays.evaluation.contest.submission import GameResult, Stage, check_packaging, read_submitted, track_of
from ceosim.replays.evaluation.contest.terms import Contest
from ceosim.replays.evaluation.jobs import Failure, Job, Pool
from ceosim.replays.evaluation.sweeps.game import warm_up

K = TypeVar("K")

# A game watches its own time limit. The worker's leaves room to verify and score it, and is only a backstop.
_BACKSTOP_FACTOR, _BACKSTOP_SECONDS = 4, 120


def check(contest: Contest, file: Path, pool: Pool) -> list[GameResult]:
    """All that the organiser does with a submission before the contest closes."""
    check_packaging(file)
    games = ((place, _game(contest, file, seed)) for place, seed in enumerate(contest.public_seeds))
    results = {place: result for place, result, _ in _play(games, pool)}
    return [results[place] for place in sorted(results)]


def play_stage(folder: ContestFolder, stage: Stage, pool: Pool, on_game: Callable[[int, int], None]) -> int:
    """Play the games that have no result yet, and return their number."""
    with folder.playing():
        submissions = folder.submissions() if stage == "public" else list(entries(folder).values())
        due = [
            (submission, place, seed)
            for submission in submissions
            for place, seed in enumerate(folder.seeds(stage))
            if not submission.rejection and place not in submission.games.get(stage, {})
        ]
        games = (((one, place), _game(folder.contest, folder.file_of(one), seed)) for one, place, seed in due)
        try:
            for done, ((submission, place), result, log) in enumerate(_play(games, pool), start=1):
                folder.record(submission, stage, place, result, log)
                on_game(done, len(due))
        finally:
            write_log(folder)
    return len(due)


def _game(contest: Contest, file: Path, seed: str) -> ContestGame:
    if contest.rules_version != RULES_VERSION:
        raise Refused(
            f"the contest has rules version {contest.rules_version} and this ceosim has {RULES_VERSION}, so its games "
            "would differ. Use the organiser's release."
        )
    return ContestGame(contest, read_plan(file) if track_of(file) == "planning" else read_submitted(file), int(seed))


def _play(games: Iterable[tuple[K, ContestGame]], pool: Pool) -> Iterator[tuple[K, GameResult, list[Entry]]]:
    def job(game: ContestGame) -> Job[tuple[GameResult, list[Entry]]]:
        limit_seconds = _BACKSTOP_FACTOR * game.contest.limit_seconds + _BACKSTOP_SECONDS
        return Job(game.play, limit_seconds, partial(_prepare, isinstance(game.entry, bytes)))

    for key, outcome in pool.run((key, job(game)) for key, game in games):
        if isinstance(outcome, Failure):
            yield key, GameResult(cause=outcome.status, detail=f"{outcome.cause}: {outcome.detail}"), []
        else:
            yield key, *outcome


def _prepare(runs_code: bool) -> None:
    """A machine that cannot play stops the round, instead of giving an entrant 0."""
    warm_up(RULES_VERSION)
    if runs_code:
        require_sandbox()
