"""What it means to remove a factor. The game's formulas are then given the changed customer and business."""

from ceosim.domain.causes.blame import Trial
from ceosim.domain.names import PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Float32, Int16, Record, Rows


class Dossier(Record):
    """What a verdict needs of one customer's past, and the game itself forgets."""

    agreed_share: Float32  # of its budget, when it last chose a plan or signed a deal
    service_issue_day: Int16  # when it last raised an issue only because of overload or outages
    relationship_then: Float32


def untroubled(business: Business) -> Business:
    """A copy of the business with no overload and no outage."""
    calm = Business.at(Business.join([business]), 0)
    calm.overload, calm.outage = 0.0, False
    return calm


@inlined
def removes(trial: int, factor: int) -> bool:
    """Whether a trial leaves out the factor that another trial leaves out alone."""
    return trial == factor or trial == Trial.WITHOUT_ALL


@inlined
def relieve(customer: Customer, trial: int) -> None:
    """Remove a trial's quota and ads from a copy of a customer. Whoever wants nothing is held back by no quota."""
    if removes(trial, Trial.WITHOUT_QUOTA.value):
        customer.usage_rate = customer.traits.appetite = 0.0
    if removes(trial, Trial.WITHOUT_ADS.value):
        customer.traits.ad_annoyance = 0.0


@inlined
def _mend(customer: Customer, trial: int, dossier: Dossier, day: int, scenario: Scenario) -> None:
    """Remove a trial's issue and worn relationship from a copy of a customer, as support's or as the service's."""
    is_of_service = customer.issue_age_days > 0 and day - customer.issue_age_days + 1 == dossier.service_issue_day
    worn_by_service = max(0.0, dossier.relationship_then - customer.relationship) if is_of_service else 0.0
    if removes(trial, Trial.WITHOUT_SUPPORT.value):
        neutral = scenario.perception.neutral_relationship
        customer.relationship = max(customer.relationship, neutral - worn_by_service)
    if removes(trial, Trial.WITHOUT_SERVICE.value):
        customer.relationship += worn_by_service
    if removes(trial, Trial.WITHOUT_SERVICE.value if is_of_service else Trial.WITHOUT_SUPPORT.value):
        customer.issue_age_days = 0


@inlined
def relieved(
    copies: Rows[Customer], customer: Customer, trial: int, dossier: Dossier, day: int, scenario: Scenario
) -> Customer:
    """A customer of the roster as a trial would have it. The copy is made in the first row of `copies`."""
    copies[0] = customer
    relieve(copies[0], trial)
    _mend(copies[0], trial, dossier, day, scenario)
    return copies[0]


@inlined
def is_on_sale(plan: int, settings: SettingsRecord) -> bool:
    """Whether a plan counts. One with neither price nor quota would, without its quota, be a gift to everybody."""
    any_is_set_up = False
    for other in range(PLAN_COUNT):
        any_is_set_up |= _is_set_up(other, settings)
    return _is_set_up(plan, settings) or not any_is_set_up


@inlined
def _is_set_up(plan: int, settings: SettingsRecord) -> bool:
    return settings.plans[plan].price > 0 or settings.plans[plan].quota > 0
