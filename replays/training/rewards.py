"""What a turn is worth: how far it moves the company's worth, which is its cash today or its cash if played on."""

from dataclasses import dataclass
from typing import Literal, get_args

from ceosim.domain.command import require_among
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.simulator import Simulator
from ceosim.domain.state.world import World

RewardName = Literal["cash", "advantage"]

DOLLARS_PER_REWARD = 1_000_000
LOOKAHEAD_DAYS = 12 * WEEK_DAYS


@dataclass
class Rewards:
    """The rewards of one episode. They add up to the company's last worth less its first."""

    name: RewardName
    last_day: int
    worth: float = 0.0  # in dollars, as of the latest reward

    @classmethod
    def starting_from(cls, world: World, name: RewardName, last_day: int) -> "Rewards":
        require_among("reward", [name], get_args(RewardName))
        rewards = cls(name, last_day)
        rewards.after_turn(world, acted=True)
        return rewards

    def after_turn(self, world: World, *, acted: bool) -> float:
        """The reward of a turn that left this world. `acted` is whether it did more than read and let time pass."""
        if self.name == "cash":
            return self._move_to(max(world.cash, 0))
        return self._move_to(worth_if_played_on(world, self.last_day + LOOKAHEAD_DAYS)) if acted else 0.0

    def after_abandoning(self) -> float:
        """The further reward of a turn after which the game is abandoned, and so scores nothing."""
        return self._move_to(0)

    def _move_to(self, worth: float) -> float:
        gain, self.worth = worth - self.worth, worth
        return gain / DOLLARS_PER_REWARD


def worth_if_played_on(world: World, until: int) -> float:
    """The cash on a day, if a copy of the world is played on with its settings held."""
    simulator = Simulator(world.copy(), logged=False)
    for _ in simulator.days(until):
        pass
    return max(simulator.world.cash, 0)
