"""Mid-game situations, which are named by a kind and a seed and reached by playing."""

import hashlib
from dataclasses import dataclass

from ceosim.domain.scenario import Scenario
from ceosim.domain.validation import whole_number
from ceosim.engine.dice import MAX_SEED
from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.agents.baseline import baseline
from ceosim.replays.run.play import play
from ceosim.replays.run.run import Run

KINDS = ("growth", "rival_launch", "overload", "cash_crunch", "open_deals")


@dataclass(frozen=True)
class Situation:
    """A small company in mid-game, with something to decide. The same three values always name the same company.

    `kind` is `growth`, `rival_launch`, `overload`, `cash_crunch` or `open_deals`, and None draws one from the seed.
    No world of the `held_out` set is in the training set, whatever the seeds.
    """

    kind: str | None = None
    seed: int = 0
    held_out: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", whole_number("a situation's seed", self.seed, 0, MAX_SEED))
        if type(self.held_out) is not bool:
            raise Refused(f"held_out must be True or False, not {self.held_out!r:.40}.")
        if self.kind is None:
            object.__setattr__(self, "kind", KINDS[_hashed("kind", self.seed, self.held_out) % len(KINDS)])
        elif not isinstance(self.kind, str) or self.kind not in KINDS:
            raise unknown_name("kind of situation", self.kind, KINDS)


def reach(situation: Situation, scenario: Scenario) -> Run:
    """A run in memory that stands in the situation."""
    run = Run.create(scenario, _world_seed(situation, 0))
    play(run, baseline, until=42)
    return run


def _world_seed(situation: Situation, attempt: int) -> int:
    """Of its 128 bits, the first sets it apart from seeds that people choose, and the second tells the two sets."""
    drawn = _hashed(situation.kind, situation.seed, situation.held_out, attempt) >> 2
    return 1 << 127 | situation.held_out << 126 | drawn


def _hashed(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=16).digest())
