"""Scored play. Whoever knows the seed can run a copy of the game and see the future, so it is kept secret."""

import secrets
from pathlib import Path

from ceosim.domain.scenario import Scenario
from ceosim.replays.run.run import Run


def create_scored_run(scenario: Scenario, folder: Path | None, public_seed: int | None = None) -> Run:
    """Start a scored game. The player must reach it through `serve` alone: the folder holds the seed."""
    run = Run.create(scenario, secrets.randbits(128) if public_seed is None else public_seed, folder, scored=True)
    if folder:
        folder.chmod(0o700)
    return run
