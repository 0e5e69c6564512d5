"""Why enterprises were lost in their threads. It is `negotiation` when they had no objection to the terms."""

import numpy as np
from numpy.typing import NDArray

from ceosim.domain.causes.blame import LEADS_FAIR_SHARE, NO_OBJECTION, TRIAL_COUNT, Cause, Option, Trial, blame
from ceosim.domain.causes.race import Standing, ground_lost_since, launches_counted_again, month_before, morning_of
from ceosim.domain.causes.removal import Dossier, is_on_sale, relieved, removes
from ceosim.domain.customers.curve import required_quality
from ceosim.domain.customers.outlook import quality_shift_now
from ceosim.domain.customers.perception import felt_relationship, friction_when_deciding, quality_when_deciding
from ceosim.domain.customers.renewal import budget_when_deciding
from ceosim.domain.enterprise.replies import budget_when_replying, is_affordable, offered_quality
from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.names import PLAN_COUNT
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Account, Customer, Personal, Status, position_of
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Rows


@kernel
def judge_accounts(
    moves: Rows[Move],
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    business: Business,
    calm: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    mornings: Rows[Standing],
    dossiers: Rows[Dossier],
    copies: Rows[Customer],
    options: Rows[Option],
    counts: NDArray[np.int64],
) -> None:
    """Count the accounts that leave by group and cause, going by the deal that each holds. Note new deals too."""
    for move in moves:
        row = position_of(enterprises, move.customer_id)
        customer, dossier, deal = enterprises[row], dossiers[move.customer_id], options[0]
        if move.kind == MoveKind.ACCEPTED:
            dossier.agreed_share = move.price / budget_when_replying(customer, business, scenario)
        elif move.kind == MoveKind.DRIFTED_AWAY:
            counts[move.group, Cause.ATTRITION.value] += 1
        elif move.leaves and customer.status == Status.SUBSCRIBED:
            budget = budget_when_deciding(customer, business, scenario)
            shift = business.groups[move.group].morning.quality_shift
            _set_terms(deal, customer, customer.listed_price, budget, shift, scenario)
            then = morning_of(month_before(accounts[row].thread_day, customer), move.group, mornings)
            deal.rivals = ground_lost_since(then, morning_of(business.day, move.group, mornings), customer.plan)
            for trial in range(TRIAL_COUNT):
                copy = relieved(copies, customer, trial, dossier, business.day, scenario)
                seen = calm if removes(trial, Trial.WITHOUT_SERVICE.value) else business
                friction = friction_when_deciding(copy, settings, scenario, personal)
                deal.perceived[trial] = quality_when_deciding(
                    copy, settings.plans[copy.plan], felt_relationship(copy, scenario), friction, seen, scenario
                )
            cause = blame(options[:1], 0, dossier.agreed_share, customer.traits)
            counts[move.group, Cause.NEGOTIATION.value if cause == NO_OBJECTION else cause] += 1


@kernel
def judge_prospects(
    moves: Rows[Move],
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    business: Business,
    calm: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    mornings: Rows[Standing],
    dossiers: Rows[Dossier],
    copies: Rows[Customer],
    options: Rows[Option],
    standings: Rows[Standing],
    counts: NDArray[np.int64],
) -> None:
    """Count the leads that are lost in their threads by group and cause.

    One that walks away is judged by the offer that it walks away from, and any other by each plan at no cost.
    """
    for move in moves:
        row = position_of(enterprises, move.customer_id)
        customer, account, walks_away = enterprises[row], accounts[row], move.kind == MoveKind.WALKED_AWAY
        if move.kind == MoveKind.MARKET_FULL:
            counts[move.group, Cause.ATTRITION.value] += 1
        elif move.leaves and customer.status == Status.LEAD:
            budget = budget_when_replying(customer, business, scenario)
            shift = quality_shift_now(business.groups[move.group], business)
            count = account.offer.count if walks_away else PLAN_COUNT
            for index in range(count):
                option, plan = options[index], account.offer.plans[index] if walks_away else index
                _set_terms(
                    option, customer, account.offer.prices[index] if walks_away else 0.0, budget, shift, scenario
                )
                option.is_offered = walks_away or is_on_sale(plan, settings)
                option.rivals = standings[move.group].ground_lost[plan]
                option.rivals += launches_counted_again(customer, mornings, scenario)
                for trial in range(TRIAL_COUNT):
                    copy = relieved(copies, customer, trial, dossiers[move.customer_id], business.day, scenario)
                    seen = calm if removes(trial, Trial.WITHOUT_SERVICE.value) else business
                    friction = friction_when_deciding(copy, settings, scenario, personal)
                    option.perceived[trial] = offered_quality(copy, account, plan, friction, seen, settings, scenario)
            cause = blame(options[:count], -1, LEADS_FAIR_SHARE, customer.traits)
            # A lead has no issues: only late answers can have worn its relationship.
            counts[move.group, Cause.NEGOTIATION.value if cause in (NO_OBJECTION, Cause.SUPPORT.value) else cause] += 1


@inlined
def _set_terms(
    option: Option, customer: Customer, price: float, budget: float, quality_shift: float, scenario: Scenario
) -> None:
    option.is_offered, option.is_affordable = True, is_affordable(price, budget, scenario)
    option.price, option.budget = price, budget
    option.required = required_quality(customer.traits, price, budget, quality_shift)
