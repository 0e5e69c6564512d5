"""Each morning fixes the quality and expectations that customers will go by all day."""

from ceosim.domain.names import GROUP_COUNT, PLAN_COUNT
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.social.ceo_posts import daily_fading
from ceosim.domain.state.market import HISTORY_DAYS, Flows, Market
from ceosim.domain.state.terms import Terms
from ceosim.domain.state.world import World
from ceosim.engine.compiled import kernel
from ceosim.engine.records import Rows

_NO_FLOWS = Flows.rows(1)


class DayStarted(Event):
    day: int

    def apply(self, world: World) -> None:
        _start_day(self.day, world.market, world.terms, world.rules, _NO_FLOWS)


def start_day(play: Play) -> None:
    play.emit(DayStarted(play.clock.day))


@kernel
def _start_day(day: int, market: Market, terms: Terms, rules: Scenario, no_flows: Rows[Flows]) -> None:
    yesterday, fading = market.history[market.day % HISTORY_DAYS], daily_fading(rules.ceo_posts)
    yesterday.troubled = market.outage or market.overload > 0
    for plan in range(PLAN_COUNT):
        yesterday.prices[plan] = terms.plans[plan].price
    market.day = day
    for index in range(GROUP_COUNT):
        group = market.groups[index]
        group.morning.quality = rules.start.quality + market.quality_bonus + group.quality_bonus
        group.morning.quality_shift = market.quality_shift + group.quality_shift
        group.morning.budget_shift = group.budget_shift
        group.morning_subscribers, group.today = group.subscribers, no_flows[0]
        group.happiness = group.unhappiness = group.ad_income = 0.0
        group.post_lift *= fading
        yesterday.quality[index] = group.morning.quality
