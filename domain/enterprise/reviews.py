"""After the day's time-outs and answers, each account may drift away, or else speak up about its deal as it stands."""

from ceosim.domain.customers.renewal import attrition_rate
from ceosim.domain.enterprise.threads import NO_THREAD, Move, MoveKind, identify_parties, is_optional
from ceosim.domain.enterprise.triggers import speak_up
from ceosim.domain.names import IS_ENTERPRISE
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Account, Customer, Personal, Status, days_to_billing_day
from ceosim.domain.state.settings_record import SettingsRecord
from ceosim.engine.dice import uniform
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Rows


def has_reviews(scenario: Scenario) -> bool:
    """Whether a review can come to anything in this scenario."""
    attritions = [group.attrition for group, large in zip(scenario.groups, IS_ENTERPRISE, strict=True) if large]
    return scenario.switches.retention_comes_first or any(rate.mean or rate.sd for rate in attritions)


@inlined
def _drifts_away(customer: Customer, day: int, scenario: Scenario, month_key: int, key: int) -> bool:
    if days_to_billing_day(customer.origin, day) > 0 or customer.start_day == day:
        return False
    return uniform(key, customer.origin, 3) < attrition_rate(customer.group, month_key, scenario)


@kernel
def review_accounts(
    enterprises: Rows[Customer],
    accounts: Rows[Account],
    business: Business,
    settings: SettingsRecord,
    scenario: Scenario,
    personal: Rows[Personal],
    month_key: int,
    key: int,
    moves: Rows[Move],
) -> int:
    """List the moves, of which an account makes at most two, and return their number."""
    count, last_thread_id = 0, business.last_thread_id
    for row in range(len(accounts)):
        customer, account, move = enterprises[row], accounts[row], moves[count]
        if customer.status != Status.SUBSCRIBED:
            continue
        if _drifts_away(customer, business.day, scenario, month_key, key):
            move.kind, move.thread_type = MoveKind.DRIFTED_AWAY.value, NO_THREAD
            move.leaves, move.end_day = True, business.day
        elif scenario.switches.retention_comes_first and (account.thread_id == 0 or is_optional(account.thread_type)):
            move.kind = speak_up(move, customer, account, business, settings, scenario, personal, key)
        if move.kind == MoveKind.NONE:
            continue

        identify_parties(move, customer, account)
        count += 1
        if move.kind == MoveKind.OPENED:
            last_thread_id += 1
            move.thread_id = last_thread_id
            if account.thread_id != 0:
                moves[count].kind = MoveKind.SUPERSEDED.value
                identify_parties(moves[count], customer, account)
                count += 1
    return count
