"""Who takes up the places in a group's market."""

from ceosim.domain.names import IS_ENTERPRISE
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Status, whole_seats
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Rows


@inlined
def places_of(enterprise: Customer, scenario: Scenario) -> float:
    """The places that an enterprise takes: one or, under one switch, what it can spend against its group's mean."""
    if not scenario.switches.markets_fill_by_size:
        return 1.0
    figures = scenario.groups[enterprise.group]
    mean_seats = (figures.seats.low + figures.seats.high) / 2
    return whole_seats(enterprise.traits) / mean_seats * (enterprise.traits.budget / figures.budget.mean)


@inlined
def places_taken(
    group: int,
    with_leads: bool,
    enterprises: Rows[Customer],
    leavers: Rows[Customer],
    business: Business,
    scenario: Scenario,
) -> float:
    """The places of a group's subscribers and of leavers that keep theirs, with or without those of its leads."""
    taken = 0.0
    if scenario.switches.markets_fill_by_size and IS_ENTERPRISE[group]:
        for enterprise in enterprises:
            if enterprise.group == group and (with_leads or enterprise.status == Status.SUBSCRIBED):
                taken += places_of(enterprise, scenario)
    else:
        taken += business.groups[group].subscribers + (business.groups[group].negotiating_leads if with_leads else 0)
    for leaver in leavers:
        if leaver.group == group:
            taken += places_of(leaver, scenario)
    return taken
