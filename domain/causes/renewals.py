"""Why individuals left on their billing day."""

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.causes.blame import NO_OBJECTION, TRIAL_COUNT, Cause, Option, Trial, blame
from ceosim.domain.causes.grudges import Relief
from ceosim.domain.causes.race import Standing, ground_lost_since, launches_counted_again, month_before, morning_of
from ceosim.domain.causes.removal import Dossier, is_on_sale, relieved, removes
from ceosim.domain.customers.curve import required_quality
from ceosim.domain.customers.perception import friction_when_deciding, quality_when_deciding
from ceosim.domain.customers.renewal import Renewal, Verdict, budget_when_deciding, price_at_renewal
from ceosim.domain.customers.satisfaction import grudge
from ceosim.domain.names import PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Customer, Personal
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Indexes, Rows


@kernel
def judge_renewals(
    renewals: Rows[Renewal],
    customers: Rows[Customer],
    row_of: Indexes,
    business: Business,
    calm: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    mornings: Rows[Standing],
    dossiers: Rows[Dossier],
    reliefs: Rows[Relief],
    copies: Rows[Customer],
    options: Rows[Option],
    counts: NDArray[np.int64],
) -> None:
    """Count the leavers by group and cause, and note what those who switched plans agreed to."""
    for renewal in renewals:
        customer, dossier = customers[row_of[renewal.customer_id]], dossiers[renewal.customer_id]
        if renewal.verdict == Verdict.DRIFTED_AWAY:
            counts[renewal.group, Cause.ATTRITION.value] += 1
        elif renewal.verdict == Verdict.CANCELLED:
            _set_terms(options, customer, business, settings, scenario, personal, mornings)
            for trial in range(TRIAL_COUNT):
                copy = relieved(copies, customer, trial, dossier, business.day, scenario)
                if copy.customer_id < len(reliefs):
                    copy.satisfaction += reliefs[copy.customer_id].by_trial[trial]
                seen = calm if removes(trial, Trial.WITHOUT_SERVICE.value) else business
                friction = friction_when_deciding(copy, settings, scenario, personal)
                friction += grudge(copy, seen, settings, scenario, personal)
                for plan in range(PLAN_COUNT):
                    options[plan].perceived[trial] = quality_when_deciding(
                        copy, settings.plans[plan], copy.relationship, friction, seen, scenario
                    )
            cause = blame(options, customer.plan, dossier.agreed_share, customer.traits)
            counts[renewal.group, Cause.ATTRITION.value if cause == NO_OBJECTION else cause] += 1
        else:
            price = price_at_renewal(customer, renewal.plan, settings, scenario, personal)
            dossier.agreed_share = price / budget_when_deciding(customer, business, scenario)


@inlined
def _set_terms(
    options: Rows[Option],
    customer: Customer,
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    mornings: Rows[Standing],
) -> None:
    """Fill in what each plan costs a subscriber, and what it requires of each."""
    last_decision, shift = month_before(business.day, customer), business.groups[customer.group].morning.quality_shift
    then, now = morning_of(last_decision, customer.group, mornings), morning_of(business.day, customer.group, mornings)
    again = launches_counted_again(customer, mornings, scenario) if last_decision == customer.start_day else 0.0
    for plan in range(PLAN_COUNT):
        option = options[plan]
        option.is_offered = plan == customer.plan or is_on_sale(plan, settings)
        option.price = price_at_renewal(customer, plan, settings, scenario, personal)
        option.budget = budget_when_deciding(customer, business, scenario)
        option.is_affordable = option.price <= option.budget
        option.required = required_quality(customer.traits, option.price, option.budget, shift)
        option.rivals = ground_lost_since(then, now, plan) + again
