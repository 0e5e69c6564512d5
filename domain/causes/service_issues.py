"""The issues that overload and outages opened. Under the first rule sets, that is how they lose subscribers."""

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.causes.removal import Dossier
from ceosim.domain.customers.demand import demand_on, share_served
from ceosim.domain.customers.perception import service_trouble
from ceosim.domain.scenario import Scenario
from ceosim.domain.service.fixing import Issue
from ceosim.domain.service.issues import raises_issue
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, whole_seats
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.kernels.records import Indexes, Rows
from ceosim.engine.maths import exp, log


def note_gloom(gloom: NDArray[np.float64], business: Business, scenario: Scenario) -> None:
    """Fill in today's gloom: what the service's troubles have taken from the satisfaction of one who felt them all."""
    smoothing = scenario.perception.smoothing
    gloom[business.day] = (1 - smoothing) * gloom[business.day - 1] + smoothing * service_trouble(business, scenario)


@kernel
def note_service_issues(
    opened: Rows[Issue],
    customers: Rows[Customer],
    row_of: Indexes,
    calm: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    key: int,
    gloom: NDArray[np.float64],
    dossiers: Rows[Dossier],
    copies: Rows[Customer],
) -> None:
    """Mark those of today's new issues that the same luck would not have opened without overload and outages."""
    yesterday, log_kept = calm.day - 1, log(max(1e-9, 1 - scenario.perception.smoothing))
    for issue in opened:
        copies[0] = customers[row_of[issue.customer_id]]
        copy, dossier = copies[0], dossiers[issue.customer_id]
        fading = exp(log_kept * (yesterday - copy.start_day))
        demand, plan = demand_on(yesterday, copy, scenario), settings.plans[copy.plan]
        served = share_served(demand, whole_seats(copy.traits), plan, scenario)
        copy.previous_satisfaction += served * (gloom[yesterday] - fading * gloom[copy.start_day])
        if not raises_issue(copy, calm, scenario, key):
            dossier.service_issue_day, dossier.relationship_then = calm.day, copy.relationship
