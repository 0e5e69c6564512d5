"""A submission, the checks that need no game, and how its games went."""

import ast
from pathlib import Path
from statistics import fmean
from typing import Literal

from msgspec import Struct

from ceosim.engine.errors import Refused
from ceosim.replays.agents.plan import read_plan
from ceosim.replays.evaluation.contest.terms import Track
from ceosim.replays.input.text_files import read_input
from ceosim.replays.output.labels import counted

Stage = Literal["public", "hidden"]

_TRACKS_BY_SUFFIX: dict[str, Track] = {".json": "planning", ".toml": "planning", ".py": "execution"}


class GameResult(Struct, frozen=True, omit_defaults=True):
    """How one game of a submission went. A game with a `cause` failed, and scores 0."""

    score: float = 0.0
    cause: str | None = None
    detail: str = ""
    seconds: float = 0.0
    calls: int = 0
    cash: float | None = None
    digest: str | None = None
    measures: dict[str, float | None] = {}


class Submission(Struct):
    """One file that a team handed in, with the results of its games."""

    number: int
    team: str
    track: Track | None
    file: str
    submitted_at: str
    rejection: str | None = None  # why it could not be played at all
    games: dict[Stage, dict[int, GameResult]] = {}  # by the seed's place in its list

    def results(self, stage: Stage | None = None) -> list[GameResult]:
        return [game for name, games in self.games.items() if stage in (None, name) for game in games.values()]

    def mean_score(self, stage: Stage) -> float | None:
        results = self.results(stage)
        return fmean(game.score for game in results) if results else None


def failures(results: list[GameResult]) -> str | None:
    """A sentence on the games that failed, if any did."""
    if not (failed := [result for result in results if result.cause]):
        return None
    return f"{len(failed)} of {counted(len(results), 'game')} failed. The first: {failed[0].cause} ({failed[0].detail})"


def track_of(file: Path) -> Track | None:
    """The track that a file enters, by its suffix."""
    return _TRACKS_BY_SUFFIX.get(file.suffix.lower())


def read_submitted(file: Path) -> bytes:
    """The bytes of a submitted file."""
    if file.is_dir():
        raise Refused(f"{file} is a folder, and a submission is one file.")
    return read_input(file)


def check_packaging(file: Path) -> None:
    """Nothing in the file is run."""
    if track_of(file) is None:
        raise Refused(f"{file.name} is neither a plan (.json, .toml) nor an executor (.py).")
    if track_of(file) == "planning":
        read_plan(file)
        return
    try:
        ast.parse(read_submitted(file), file.name)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise Refused(f"{file.name} is not valid Python: {error}.") from None
