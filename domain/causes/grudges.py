"""What each hindrance has added to a grudge, under rules in which renewal remembers the last weeks."""

from typing import Annotated

from ceosim.domain.causes.blame import TRIAL_COUNT, Trial
from ceosim.domain.causes.removal import Dossier, relieved, removes
from ceosim.domain.customers.demand import weekday_factor_on
from ceosim.domain.customers.perception import service_trouble
from ceosim.domain.customers.satisfaction import daily_surplus
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Personal
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Float32, Indexes, Record, Rows


class Relief(Record):
    """How much more satisfied one subscriber would be by now, had each trial's factors always been absent."""

    by_trial: Annotated[list[Float32], TRIAL_COUNT]


@kernel
def note_reliefs(
    customers: Rows[Customer],
    subscribers: Indexes,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    dossiers: Rows[Dossier],
    copies: Rows[Customer],
    reliefs: Rows[Relief],
) -> None:
    """Take in a day's use of the product, with the weight that it has in satisfaction."""
    smoothing = scenario.perception.smoothing
    for row in subscribers:
        customer = customers[row]
        dossier, relief = dossiers[customer.customer_id], reliefs[customer.customer_id].by_trial
        as_it_was = _surplus_in(Trial.AS_IT_WAS.value, customer, business, settings, scenario, personal)
        unhindered = relieved(copies, customer, Trial.WITHOUT_ALL.value, dossier, business.day, scenario)
        is_hindered = (
            _surplus_in(Trial.WITHOUT_ALL.value, unhindered, business, settings, scenario, personal) > as_it_was
        )
        for trial in range(TRIAL_COUNT):
            gain = 0.0
            if is_hindered:
                copy = relieved(copies, customer, trial, dossier, business.day, scenario)
                gain = _surplus_in(trial, copy, business, settings, scenario, personal) - as_it_was
            relief[trial] += smoothing * (gain - relief[trial])


@inlined
def _surplus_in(
    trial: int,
    customer: Customer,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
) -> float:
    trouble = 0.0 if removes(trial, Trial.WITHOUT_SERVICE.value) else service_trouble(business, scenario)
    weekday_factor = weekday_factor_on(business.day, scenario)
    return daily_surplus(customer, weekday_factor, trouble, business, settings, scenario, personal)
