"""Each night tests for the game's end, and records the day's totals and digest."""

from ceosim.domain.customers.outlook import quality_now
from ceosim.domain.names import GROUP_COUNT
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.agenda import Outcome
from ceosim.domain.state.business import Business, Flows
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.records import Byte, Float32, Int32, Record, Rows


class GroupDay(Record):
    """A known group at the end of a day."""

    group: Byte
    flows: Flows
    subscribers: Int32
    seats: int
    open_issues: Int32
    mrr: float
    ad_income: float
    quality: Float32  # before the model tier's factor
    # Hidden from the player
    quality_floor: Float32  # what a lead with the group's mean traits requires at least
    reputation: Float32
    satisfaction: float  # the mean over those who used the product today, or 0


class GameEnded(Event):
    """The game reached its horizon, or the company went bankrupt."""

    outcome: Outcome

    def apply(self, world: World) -> None:
        world.agenda.outcome = self.outcome


class DayClosed(Event):
    """The last event of a logged day, with its totals and the digest of the state."""

    day: int
    cash_cents: int
    outcome: Outcome | None
    digest: str
    groups: Rows[GroupDay]


def end_day(play: Play) -> None:
    """End the game if it is over, and close the day if it is logged."""
    if play.world.business.cash_cents < 0:
        play.emit(GameEnded("bankrupt"))
    elif play.clock.day >= play.world.scenario.days:
        play.emit(GameEnded("horizon"))
    if play.logged:
        close_day(play)


def close_day(play: Play) -> None:
    """Record the day's totals and digest."""
    world = play.world
    play.emit(DayClosed(world.day, world.business.cash_cents, world.agenda.outcome, world.digest(), census(world)))


def census(world: World) -> Rows[GroupDay]:
    """The totals of each known group as they stand."""
    groups = GroupDay.rows(GROUP_COUNT)
    return groups[: _take_census(world.business, world.scenario_record, groups)]


@kernel
def _take_census(business: Business, scenario: Scenario, groups: Rows[GroupDay]) -> int:
    count = 0
    for index in range(GROUP_COUNT):
        group, totals = business.groups[index], groups[count]
        if group.survey.level > 0:
            totals.group, totals.flows, totals.reputation = index, group.today, group.reputation
            totals.subscribers, totals.seats, totals.open_issues = group.subscribers, group.seats, group.open_issues
            totals.mrr, totals.ad_income = group.mrr_cents / 100, group.ad_income
            totals.satisfaction = (group.happiness + group.unhappiness) / max(1, group.morning_subscribers)
            totals.quality = quality_now(group, business, scenario)
            totals.quality_floor = (
                scenario.groups[index].quality_floor.mean + business.quality_shift + group.quality_shift
            )
            count += 1
    return count
