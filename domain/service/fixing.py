"""Which open issues support fixes today. Pools of spending are served in turn, each on what the last left open."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.names import GROUP_COUNT, IS_ENTERPRISE, PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.customer import Personal, aimed_at
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.dice import kth_smallest, uniform
from ceosim.engine.kernels.branchless import keep_if
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Byte, Int32, Record, Rows
from ceosim.engine.maths import exp, inverse_poisson

_ANY_PLAN = -1


class Issue(Record):
    """A support issue. A subscriber has at most one open, so the customer names it."""

    customer_id: Int32
    group: Byte


class Ticket(Record):
    """An open issue. Within a pool, the smallest draws are fixed first."""

    origin: int
    draw: float
    customer_id: Int32
    group: Byte
    plan: Byte
    fixed: bool


class Queue(Record):
    """Where one group's tickets stand among all."""

    start: int
    stop: int
    left_by_plan: Annotated[list[int], PLAN_COUNT]


@inlined
def _fixes_per_usd(group: int, scenario: Scenario) -> float:
    return (
        scenario.issues.enterprise_fixes_per_usd if IS_ENTERPRISE[group] else scenario.issues.individual_fixes_per_usd
    )


@inlined
def _fix_first(tickets: Rows[Ticket], plan: int, fixes: int, draws: NDArray[np.float64]) -> None:
    count = 0
    for ticket in tickets:
        draws[count] = ticket.draw
        count = keep_if(not ticket.fixed and (plan == _ANY_PLAN or ticket.plan == plan), count)
    cut = 1.0 if fixes >= count else kth_smallest(draws[:count], fixes)
    for ticket in tickets:
        ticket.fixed |= (ticket.draw <= cut) & ((plan == _ANY_PLAN) | (ticket.plan == plan))


@inlined
def _serve_groups(
    tickets: Rows[Ticket],
    queues: Rows[Queue],
    settings: SettingsRecord,
    scenario: Scenario,
    key: int,
    draws: NDArray[np.float64],
) -> None:
    """General spending, shared among groups by their backlog, and then each group's own."""
    for group in range(GROUP_COUNT):
        queue, rate = queues[group], _fixes_per_usd(group, scenario)
        waiting = tickets[queue.start : queue.stop]
        if len(waiting):
            general = (scenario.issues.free_fixes_per_day + rate * settings.operations) * len(waiting) / len(tickets)
            fixes = inverse_poisson(uniform(key, group, 0), general)
            fixes += inverse_poisson(uniform(key, group, 1), rate * settings.groups[group].operations)
            if fixes:
                _fix_first(waiting, _ANY_PLAN, fixes, draws)


@inlined
def _serve_plans_and_customers(
    tickets: Rows[Ticket],
    queues: Rows[Queue],
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    key: int,
    draws: NDArray[np.float64],
) -> None:
    """Spending on a plan, shared among groups by their backlog; then on a group's plan; then on one customer."""
    for queue in queues:
        for plan in range(PLAN_COUNT):
            queue.left_by_plan[plan] = 0
        for ticket in tickets[queue.start : queue.stop]:
            queue.left_by_plan[ticket.plan] += int(not ticket.fixed)
    for plan in range(PLAN_COUNT):
        left = 0
        for queue in queues:
            left += queue.left_by_plan[plan]
        for group in range(GROUP_COUNT):
            queue, rate = queues[group], _fixes_per_usd(group, scenario)
            if queue.left_by_plan[plan]:
                shared = rate * settings.plans[plan].operations * queue.left_by_plan[plan] / left
                own = rate * settings.groups[group].plan_operations[plan]
                fixes = inverse_poisson(uniform(key, group, 2 + 2 * plan), shared)
                fixes += inverse_poisson(uniform(key, group, 3 + 2 * plan), own)
                if fixes:
                    _fix_first(tickets[queue.start : queue.stop], plan, fixes, draws)
    for group in range(GROUP_COUNT):
        for ticket in tickets[queues[group].start : queues[group].stop]:
            spend = aimed_at(personal, ticket.customer_id).operations
            if spend > 0 and uniform(key, ticket.origin, 0) > exp(-_fixes_per_usd(group, scenario) * spend):
                ticket.fixed = True


@kernel
def fix_issues(
    tickets: Rows[Ticket],
    queues: Rows[Queue],
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    key: int,
    draws: NDArray[np.float64],
    fixed: Rows[Issue],
) -> int:
    """List the issues that are fixed, and return their number."""
    tickets, queues = tickets[: queues[GROUP_COUNT - 1].stop], queues[:GROUP_COUNT]
    _serve_groups(tickets, queues, settings, scenario, key, draws)
    if settings.targeted_operations_total:
        _serve_plans_and_customers(tickets, queues, settings, scenario, personal, key, draws)
    count = 0
    for ticket in tickets:
        fixed[count].customer_id, fixed[count].group = ticket.customer_id, ticket.group
        count = keep_if(ticket.fixed, count)
    return count
