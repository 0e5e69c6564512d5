"""What a turn is worth: how far it moves the company's worth, which is its cash today or its cash if played on."""

from dataclasses import dataclass
from typing import Literal

from ceosim.domain.simulator import Simulator
from ceosim.domain.state.world import World

RewardName = Literal["cash", "advantage"]

DOLLARS_PER_REWARD = 1_000_000

# Every bankruptcy scores 0. Putting a later one above an earlier gives a failing company something to learn from.
_DOLLARS_PER_DAY_NOT_LASTED = 1_000


@dataclass
class CashRewards:
    """The changes in the score that an episode would have if it ended now."""

    worth: float  # in dollars, as of the latest reward

    def after_turn(self, world: World, *, acted: bool) -> float:
        """The reward of a turn that left this world. `acted` is whether it did more than read and let time pass."""
        return self._move_to(max(world.cash, 0))

    def after_abandoning(self, world: World) -> float:
        """The further reward of a turn after which the game is abandoned, which is as bad as a bankruptcy."""
        return self._move_to(0)

    def _move_to(self, worth: float) -> float:
        gain, self.worth = worth - self.worth, worth
        return gain / DOLLARS_PER_REWARD


@dataclass
class Advantages(CashRewards):
    """The changes in the cash that there would be on one later day, if nobody decided anything more.

    The day is the same for the whole episode, so time that passes changes nothing. The world with one turn's actions is
    then the world without the next's, and each needs playing on only once. To undo an action takes its reward back.
    """

    until: int

    def after_turn(self, world: World, *, acted: bool) -> float:
        return self._move_to(worth_if_played_on(world, self.until)) if acted else 0.0

    def after_abandoning(self, world: World) -> float:
        return self._move_to(_worth_of_failing(world.day, self.until))


def rewards_from(world: World, name: RewardName, until: int) -> CashRewards:
    """The rewards of an episode that begins in this world. An advantage looks ahead to `until`, or the game's end."""
    if name == "cash":
        return CashRewards(world.cash)
    until = min(until, world.scenario.days)
    return Advantages(worth_if_played_on(world, until), until)


def worth_if_played_on(world: World, until: int) -> float:
    """The dollars on a day, if a copy of the world is played on with its own luck and its settings held."""
    simulator = Simulator(later := world.copy(), logged=False)
    while simulator.is_short_of(until):
        simulator.play_day()
    return _worth_of_failing(later.day, until) if later.agenda.outcome == "bankrupt" else later.cash


def _worth_of_failing(day: int, until: int) -> float:
    return _DOLLARS_PER_DAY_NOT_LASTED * (day - until)
