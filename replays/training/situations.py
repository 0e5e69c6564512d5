"""Mid-game situations, which are named by a kind and a seed and reached by playing."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache

from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.notes.episode import HandedOver
from ceosim.domain.scenario import Scenario
from ceosim.domain.validation import whole_number
from ceosim.engine.dice import MAX_SEED, Draws
from ceosim.engine.errors import Refused, unknown_name
from ceosim.engine.store.log import Kind
from ceosim.replays.run.player import Player
from ceosim.replays.run.run import Run
from ceosim.replays.training.founder import FOUNDERS, Founder

KINDS = tuple(FOUNDERS)

_SUBSCRIBERS = range(100, 5_001)  # a company that is worth running, and cheap to play
_LAST_DAY = 112
_DAYS_WAITED = 28  # after the day that was drawn, before another world is tried
_DAYS_LEFT = 28  # at the least, before the horizon
_ATTEMPTS = 40
_SITUATIONS_KEPT = 64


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
        elif isinstance(self.kind, str) and self.kind in KINDS:  # NumPy's text has a repr, and so a world, of its own
            object.__setattr__(self, "kind", KINDS[KINDS.index(self.kind)])
        else:
            raise unknown_name("kind of situation", self.kind, KINDS)


def reach(situation: Situation, scenario: Scenario) -> Run:
    """A run in memory that stands in the situation, and is the caller's own."""
    return _reached(situation, scenario).copy()


@lru_cache(maxsize=_SITUATIONS_KEPT)
def _reached(situation: Situation, scenario: Scenario) -> Run:
    """Luck does not always oblige, so new worlds are tried until one does."""
    kind, last_day = FOUNDERS[str(situation.kind)], min(_LAST_DAY, scenario.days - _DAYS_LEFT)
    if last_day < kind.first_days[0]:
        needed = kind.first_days[0] + _DAYS_LEFT
        raise Refused(f"the situation {situation.kind} needs a game of at least {needed} days, not {scenario.days}.")
    if situation.kind == "rival_launch" and not scenario.competitor.enabled:
        raise Refused("the situation rival_launch cannot come about in a game without competitors.")
    for attempt in range(_ATTEMPTS):
        seed = _world_seed(situation, attempt)
        run = Run.create(scenario, seed)
        if _found(run, kind(Draws(_hashed("founder", seed) >> 65), last_day), last_day):
            run.record(Kind.NOTE, [HandedOver(repr(situation))])
            return run
    raise Refused(
        f"the situation {situation.kind} did not come about in {_ATTEMPTS} games of this scenario. "
        "Choose another kind, or figures nearer the usual ones."
    )


def _found(run: Run, founder: Founder, last_day: int) -> bool:
    """Play week by week until the company stands in the situation. Returns whether it got there."""
    player = Player(run)
    while not run.outcome:
        founder.look(player)
        subscribers = len(run.world.roster.subscribers)
        if subscribers > _SUBSCRIBERS[-1]:
            break
        if run.day >= founder.first_day and subscribers in _SUBSCRIBERS and founder.has_arrived(player, run.world):
            return True
        if run.day + WEEK_DAYS > min(last_day, founder.first_day + _DAYS_WAITED):
            break
        try:
            founder.take_turn(player)
        except Refused:  # this scenario forbids what the founder drew
            break
        run.step(WEEK_DAYS)
    return False


def _world_seed(situation: Situation, attempt: int) -> int:
    """Of its 128 bits, the first sets it apart from seeds that people choose, and the second tells the two sets."""
    drawn = _hashed(situation.kind, situation.seed, situation.held_out, attempt) >> 2
    return 1 << 127 | situation.held_out << 126 | drawn


def _hashed(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=16).digest())
