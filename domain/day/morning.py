"""Each morning fixes the quality and expectations that customers will go by all day."""

from ceosim.domain.customers.outlook import quality_now, quality_shift_now
from ceosim.domain.names import GROUP_COUNT, PLAN_COUNT
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.social.ceo_posts import daily_fading
from ceosim.domain.state.business import HISTORY_DAYS, Business, Flows
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.records import Rows

_NO_FLOWS = Flows.rows(1)


class DayStarted(Event):
    """The first event of a day. It fixes the day's outlook and clears the day's totals."""

    day: int

    def apply(self, world: World) -> None:
        world.day = self.day
        _start_day(self.day, world.business, world.settings_record, world.scenario_record, _NO_FLOWS)


def start_day(play: Play) -> None:
    """Begin the day that the clock has reached."""
    play.emit(DayStarted(play.clock.day))


@kernel
def _start_day(
    day: int, business: Business, settings: SettingsRecord, scenario: Scenario, no_flows: Rows[Flows]
) -> None:
    yesterday, fading = business.history[business.day % HISTORY_DAYS], daily_fading(scenario.ceo_posts)
    yesterday.troubled = business.outage or business.overload > 0
    for plan in range(PLAN_COUNT):
        yesterday.prices[plan] = settings.plans[plan].price
    business.day = day
    for index in range(GROUP_COUNT):
        group = business.groups[index]
        group.morning.quality = quality_now(group, business, scenario)
        group.morning.quality_shift = quality_shift_now(group, business)
        group.morning.budget_shift = group.budget_shift
        group.morning_subscribers, group.today = group.subscribers, no_flows[0]
        group.happiness = group.unhappiness = group.ad_income = 0.0
        group.post_lift *= fading
        yesterday.quality[index] = group.morning.quality
