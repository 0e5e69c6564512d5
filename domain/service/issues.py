"""Subscribers raise issues. A quick fix wins lasting goodwill, and waiting wears it away."""

import numpy as np

from ceosim.domain.customers.perception import felt_relationship
from ceosim.domain.names import GROUP_COUNT
from ceosim.domain.play import Event, Play
from ceosim.domain.scenario import Scenario
from ceosim.domain.service.fixing import Issue, Queue, Ticket, fix_issues
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, whole_seats
from ceosim.domain.state.world import World
from ceosim.engine.dice import uniform
from ceosim.engine.kernels.branchless import select
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.prefetching import in_turn
from ceosim.engine.kernels.records import Indexes, Rows


class SupportWorked(Event):
    """The issues that were fixed and opened today. Every other open issue grew a day older."""

    fixed: Rows[Issue]
    opened: Rows[Issue]

    def apply(self, world: World) -> None:
        roster = world.roster
        _record(
            self.fixed,
            self.opened,
            roster.rows,
            roster.subscribers,
            roster.row_of,
            world.business,
            world.scenario_record,
        )


def work_on_issues(play: Play) -> None:
    """Let subscribers raise issues, and support fix those already open."""
    world = play.world
    subscribers = world.roster.subscribers
    if not (count := len(subscribers)):
        return
    issues, tickets, queues = Issue.scratch(count), play.workspace(Ticket, count), play.workspace(Queue, GROUP_COUNT)
    new, waiting = _open_and_queue_issues(
        world.roster.rows,
        subscribers,
        world.business,
        world.scenario_record,
        play.key("issues"),
        issues,
        tickets,
        queues,
    )
    if waiting:
        rest, draws = issues[new:], np.empty(waiting)
        fixed = fix_issues(
            tickets,
            queues,
            world.settings_record,
            world.scenario_record,
            world.personal,
            play.key("fixes"),
            draws,
            rest,
        )
        play.emit(SupportWorked(rest[:fixed], issues[:new]))
    elif new:
        play.emit(SupportWorked(issues[:0], issues[:new]))


@inlined
def raises_issue(customer: Customer, business: Business, scenario: Scenario, key: int) -> bool:
    """Whether a subscriber with no open issue raises one today."""
    figures = scenario.issues
    per_seat = figures.base_rate + figures.dissatisfaction_rate * (1.0 - customer.previous_satisfaction)
    chance = min(whole_seats(customer.traits) * (per_seat + figures.outage_rate * business.outage), figures.max_chance)
    return chance > 0 and uniform(key, customer.origin, 0) < chance


@kernel
def _open_and_queue_issues(
    customers: Rows[Customer],
    subscribers: Indexes,
    business: Business,
    scenario: Scenario,
    key: int,
    opened: Rows[Issue],
    tickets: Rows[Ticket],
    queues: Rows[Queue],
) -> tuple[int, int]:
    """List the new issues, and queue those already open by group. Returns the number of each."""
    new, waiting = 0, 0
    for group in range(GROUP_COUNT):
        queues[group].start = queues[group].stop = waiting
        waiting += business.groups[group].open_issues
    for row in subscribers:
        customer = in_turn(customers, row)
        if customer.issue_age_days > 0:
            queue = queues[customer.group]
            ticket = tickets[queue.stop]
            ticket.origin, ticket.customer_id, ticket.plan = customer.origin, customer.customer_id, customer.plan
            ticket.group, ticket.draw, ticket.fixed = customer.group, uniform(key, customer.origin, 0), False
            queue.stop += 1
        elif raises_issue(customer, business, scenario, key):
            opened[new].customer_id, opened[new].group = customer.customer_id, customer.group
            new += 1
    return new, waiting


@kernel
def _record(
    fixed: Rows[Issue],
    opened: Rows[Issue],
    customers: Rows[Customer],
    subscribers: Indexes,
    row_of: Indexes,
    business: Business,
    scenario: Scenario,
) -> None:
    figures = scenario.issues
    for issue in fixed:
        customer = customers[row_of[issue.customer_id]]
        if customer.issue_age_days <= len(figures.quick_fix_gain) and not business.outage:
            gain = figures.quick_fix_gain[customer.issue_age_days - 1]
            customer.relationship = min(1.0, felt_relationship(customer, scenario) + gain)
        customer.issue_age_days = 0
        business.groups[customer.group].open_issues -= 1
    backlog = 0
    for group in business.groups:
        backlog += group.open_issues
    if backlog:
        for row in subscribers:
            customer = in_turn(customers, row)
            waiting = customer.issue_age_days > 0
            worn = max(0.0, felt_relationship(customer, scenario) - figures.waiting_loss)
            customer.relationship = select(waiting, worn, customer.relationship)
            customer.issue_age_days += int(waiting)
    for issue in opened:
        customer = customers[row_of[issue.customer_id]]
        customer.issue_age_days = 1
        business.groups[customer.group].open_issues += 1
