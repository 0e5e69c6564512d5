"""Each group's hidden reputation multiplies its leads. Only satisfaction and losses move it."""

from ceosim.domain.names import GROUP_COUNT
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business, Group
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.maths import LN_2, clip, log


class WordSpread(Event):
    """The day's satisfaction moved reputations. It follows from the state, so it carries no results."""

    def apply(self, world: World) -> None:
        _spread_word(world.business, world.scenario_record)


def spread_word(play: Play) -> None:
    """Let today's satisfaction move each group's reputation."""
    play.emit(WordSpread())


@inlined
def _voice(group: Group) -> float:
    """One subscriber's weight. A whole group is heard with the logarithm of its size."""
    size = float(max(group.morning_subscribers, 2))
    return log(size) / LN_2 / size


@inlined
def loss_harm(group: Group, chance: float, scenario: Scenario) -> float:
    """The reputation that a group loses with one subscriber, given a uniform draw."""
    jitter = scenario.reputation.loss_jitter
    return scenario.reputation.loss_harm * (jitter.low + (jitter.high - jitter.low) * chance) * _voice(group)


@inlined
def move_reputation(group: Group, change: float, scenario: Scenario) -> None:
    """Change a group's reputation, within its limits."""
    group.reputation = clip(group.reputation + change, scenario.reputation.limits.low, scenario.reputation.limits.high)


@kernel
def _spread_word(business: Business, scenario: Scenario) -> None:
    figures = scenario.reputation
    for source in range(GROUP_COUNT):
        group = business.groups[source]
        mood = group.happiness + figures.negative_weight * group.unhappiness
        change = figures.daily_gain * _voice(group) * mood if mood else 0.0
        if change == 0 or abs(change) < figures.own_threshold:
            continue
        move_reputation(group, change, scenario)
        for other in range(GROUP_COUNT):
            spread = figures.spread_factor * change * scenario.groups[source].reputation_spread[other]
            if other != source and business.groups[other].survey.level > 0 and abs(spread) > figures.spread_threshold:
                move_reputation(business.groups[other], spread, scenario)
