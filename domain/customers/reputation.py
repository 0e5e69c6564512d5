"""Each group's hidden reputation multiplies its leads. Only satisfaction and losses move it."""

from ceosim.domain.names import GROUP_COUNT, IS_ENTERPRISE
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business, Group, SeatMood
from ceosim.domain.state.customer import Customer, Status, whole_seats
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Rows
from ceosim.engine.maths import LN_2, clip, log


class WordSpread(Event):
    """The day's satisfaction moved reputations. It follows from the state, so it carries no results."""

    def apply(self, world: World) -> None:
        _spread_word(world.business, world.seat_moods, world.scenario_record)


def spread_word(play: Play) -> None:
    """Let today's satisfaction move each group's reputation."""
    play.emit(WordSpread())


@inlined
def _voice(voices: int) -> float:
    """The weight of one voice among so many. Together they are heard with the logarithm of their number."""
    size = float(max(voices, 2))
    return log(size) / LN_2 / size


@inlined
def loss_harm(group: Group, chance: float, scenario: Scenario) -> float:
    """The reputation that a group loses with one subscriber, given a uniform draw."""
    jitter = scenario.reputation.loss_jitter
    harm = scenario.reputation.loss_harm * (jitter.low + (jitter.high - jitter.low) * chance)
    return harm * _voice(group.morning_subscribers)


@inlined
def move_reputation(group: Group, change: float, scenario: Scenario) -> None:
    """Change a group's reputation, within its limits."""
    group.reputation = clip(group.reputation + change, scenario.reputation.limits.low, scenario.reputation.limits.high)


@kernel
def poll_seats(enterprises: Rows[Customer], moods: Rows[SeatMood]) -> None:
    """Add up the accounts' satisfaction in each group, once for each seat."""
    for mood in moods:
        mood.seats, mood.happiness, mood.unhappiness = 0, 0.0, 0.0
    for customer in enterprises:
        if customer.status == Status.SUBSCRIBED:
            mood, seats = moods[customer.group], whole_seats(customer.traits)
            mood.seats += seats
            mood.happiness += seats * max(customer.satisfaction, 0.0)
            mood.unhappiness += seats * min(customer.satisfaction, 0.0)


@kernel
def _spread_word(business: Business, seat_moods: Rows[SeatMood], scenario: Scenario) -> None:
    figures = scenario.reputation
    for source in range(GROUP_COUNT):
        group = business.groups[source]
        voices, happiness, unhappiness = group.morning_subscribers, group.happiness, group.unhappiness
        if scenario.switches.reputation_counts_seats and IS_ENTERPRISE[source] and voices:
            polled = seat_moods[source]
            voices, happiness, unhappiness = polled.seats, polled.happiness, polled.unhappiness
        mood = happiness + figures.negative_weight * unhappiness
        change = figures.daily_gain * _voice(voices) * mood if mood else 0.0
        if change == 0 or abs(change) < figures.own_threshold:
            continue
        move_reputation(group, change, scenario)
        for other in range(GROUP_COUNT):
            spread = figures.spread_factor * change * scenario.groups[source].reputation_spread[other]
            if other != source and business.groups[other].survey.level > 0 and abs(spread) > figures.spread_threshold:
                move_reputation(business.groups[other], spread, scenario)
