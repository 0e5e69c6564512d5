"""Scored play. Whoever knows the seed can run a copy of the game and see the future, so it is kept secret."""

import secrets
from pathlib import Path
from unicodedata import category

from ceosim.domain.scenario import Scenario
from ceosim.domain.validation import plain_data
from ceosim.engine.errors import Refused
from ceosim.replays.run.run import Run

_LONGEST_NAME = 60


def create_scored_run(
    scenario: Scenario, folder: Path | None, public_seed: int | None = None, player: str | None = None
) -> Run:
    """Start a scored game. Its folder holds the seed, so the player must be kept out of it."""
    seed = secrets.randbits(128) if public_seed is None else public_seed
    run = Run.create(scenario, seed, folder, scored=True, player=player)
    if folder:
        folder.chmod(0o700)
    return run


def player_name(given: object) -> str:
    """A name for a leaderboard, on one line."""
    name = " ".join(plain_data(given).split()) if isinstance(given, str) else ""
    if not 1 <= len(name) <= _LONGEST_NAME or any(category(character) == "Cc" for character in name):
        raise Refused(f"a player's name is 1 to {_LONGEST_NAME} characters of text, not {given!r:.80}.").about("player")
    return name
