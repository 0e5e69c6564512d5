"""The company's figures by group, added up in compiled code. A player could find each in its tables."""

from collections.abc import Sequence
from typing import Annotated

from ceosim.domain.customers.outlook import quality_now
from ceosim.domain.day.closing import DayClosed, GroupDay
from ceosim.domain.names import GROUP_COUNT, PLAN_COUNT
from ceosim.domain.play import Event
from ceosim.domain.scenario import Scenario
from ceosim.domain.service.metering import GroupUsage
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.state.business import Business
from ceosim.domain.state.world import World
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.records import Record, Rows

_NO_USAGE = GroupUsage.rows(0)


class GroupFigures(Record):
    """What an observation shows of a group, in its order. Flows are for a day, on average over the latest step."""

    quality: float
    subscribers: float
    leads: float
    conversion: float
    cancellations: float


class Totals(Record):
    """The company as it stands, and over its latest step. A group that is yet to be discovered has zeros."""

    days: int  # in the step
    mrr_cents: int
    open_issues: int
    usage_by_plan: Annotated[list[int], PLAN_COUNT]  # on the latest day
    sign_ups: Annotated[list[int], GROUP_COUNT]  # in the whole step
    new_business: Annotated[list[float], GROUP_COUNT]  # the monthly revenue signed in a day, at the group's mean bill
    groups: Annotated[list[GroupFigures], GROUP_COUNT]


def add_up(world: World, step: Sequence[Event]) -> Totals:
    """The totals of a world, and of the step that led to it."""
    totals, usage = Totals(), _NO_USAGE
    for event in step:
        if type(event) is DayClosed:
            _add_day(event.groups, totals)
        elif type(event) is ServiceRan:
            usage = event.usage
    _finish(world.business, world.scenario_record, usage, totals)
    return totals


@kernel
def _add_day(groups: Rows[GroupDay], totals: Totals) -> None:
    totals.days += 1
    for day in groups:
        totals.sign_ups[day.group] += day.flows.sign_ups
        totals.groups[day.group].leads += day.flows.leads
        totals.groups[day.group].cancellations += day.flows.cancellations + day.flows.lost_accounts


@kernel
def _finish(business: Business, scenario: Scenario, usage: Rows[GroupUsage], totals: Totals) -> None:
    """Turn the step's sums into means, and add what stands now."""
    for used in usage:
        for plan in range(PLAN_COUNT):
            totals.usage_by_plan[plan] += used.units[plan]
    days = max(1, totals.days)
    for index in range(GROUP_COUNT):
        group, shown, won = business.groups[index], totals.groups[index], totals.sign_ups[index] / days
        totals.mrr_cents += group.mrr_cents
        totals.open_issues += group.open_issues
        if group.survey.level:
            shown.quality, shown.subscribers = quality_now(group, business, scenario), group.subscribers
            shown.leads, shown.cancellations = shown.leads / days, shown.cancellations / days
        if won:
            shown.conversion = won / max(shown.leads, won)  # an enterprise may sign long after it came
            totals.new_business[index] = won * group.mrr_cents / 100 / max(1, group.subscribers)
