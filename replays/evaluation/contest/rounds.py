"""Playing many games of a contest on a pool of workers."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from ceosim.domain.day.opening import RULES_VERSION
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import Entry
from ceosim.replays.agents.plan import Plan, read_plan
from ceosim.replays.evaluation.contest.boards import entries, write_log
from ceosim.replays.evaluation.contest.folder import ContestFolder
from ceosim.replays.evaluation.contest.submission import GameResult, Stage, check_packaging, read_submitted, track_of
from ceosim.replays.evaluation.contest.terms import Contest
from ceosim.replays.evaluation.jobs import Failure, Job, Pool
from ceosim.replays.evaluation.sweeps.game import warm_up

K = TypeVar("K")

# A game watches its own time limit. The worker's leaves room to verify and score it, and is only a backstop.
_BACKSTOP_FACTOR, _BACKSTOP_SECONDS = 4, 120


class Referee(NamedTuple):
    """What plays a submission on one seed. It is handed in, because an entrant's program needs a server and a sandbox.

    Both functions run in a worker. `play` is given a plan or a program's source, and returns the result with its log.
    """

    play: Callable[[Contest, Plan | bytes, int], tuple[GameResult, list[Entry]]]
    require_sandbox: Callable[[], object]


def check(contest: Contest, file: Path, referee: Referee, pool: Pool) -> list[GameResult]:
    """Check a submission and play it on the public seeds, as the organiser does before the contest closes."""
    check_packaging(file)
    games = ((place, _job(contest, file, seed, referee)) for place, seed in enumerate(contest.public_seeds))
    results = {place: result for place, result, _ in _play(games, pool)}
    return [results[place] for place in sorted(results)]


def play_stage(
    folder: ContestFolder, stage: Stage, referee: Referee, pool: Pool, on_game: Callable[[int, int], None]
) -> int:
    """Play the games that have no result yet, and return their number."""
    with folder.playing():
        submissions = folder.submissions() if stage == "public" else list(entries(folder).values())
        due = [
            (submission, place, seed)
            for submission in submissions
            for place, seed in enumerate(folder.seeds(stage))
            if not submission.rejection and place not in submission.games.get(stage, {})
        ]
        games = (((one, place), _job(folder.contest, folder.file_of(one), seed, referee)) for one, place, seed in due)
        try:
            for done, ((submission, place), result, log) in enumerate(_play(games, pool), start=1):
                folder.record(submission, stage, place, result, log)
                on_game(done, len(due))
        finally:
            write_log(folder)
    return len(due)


def _job(contest: Contest, file: Path, seed: str, referee: Referee) -> Job[tuple[GameResult, list[Entry]]]:
    if contest.rules_version != RULES_VERSION:
        raise Refused(
            f"the contest has rules version {contest.rules_version} and this ceosim has {RULES_VERSION}, so its games "
            "would differ. Use the organiser's release."
        )
    # The first release accepted empty plans, and its contests may still hold some.
    entry = read_plan(file, may_be_empty=True) if track_of(file) == "planning" else read_submitted(file)
    return Job(
        partial(referee.play, contest, entry, int(seed)),
        _BACKSTOP_FACTOR * contest.limit_seconds + _BACKSTOP_SECONDS,
        partial(_prepare, referee, isinstance(entry, bytes)),
    )


def _play(
    jobs: Iterable[tuple[K, Job[tuple[GameResult, list[Entry]]]]], pool: Pool
) -> Iterator[tuple[K, GameResult, list[Entry]]]:
    for key, outcome in pool.run(jobs):
        if isinstance(outcome, Failure):
            yield key, GameResult(cause=outcome.status, detail=f"{outcome.cause}: {outcome.detail}"), []
        else:
            yield key, *outcome


def _prepare(referee: Referee, runs_code: bool) -> None:
    """A machine that cannot play stops the round, instead of giving an entrant 0."""
    warm_up(RULES_VERSION)
    if runs_code:
        referee.require_sandbox()
