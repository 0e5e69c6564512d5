"""The nine causes, and the choice of one for a customer who turned down all that was on offer."""

import math
from enum import IntEnum
from typing import Annotated

from ceosim.domain.customers.curve import required_quality
from ceosim.domain.state.customer import Traits
from ceosim.engine.kernels.compiled import inlined
from ceosim.engine.kernels.records import Record, Rows

# A lead has agreed to no price yet, so its price is held against the middle of its curve.
LEADS_FAIR_SHARE = 0.5


class Cause(IntEnum):
    """Why a customer was lost."""

    PRICE = 0
    QUOTA = 1
    QUALITY = 2
    RIVALS = 3
    SERVICE = 4
    SUPPORT = 5
    ADS = 6
    NEGOTIATION = 7
    ATTRITION = 8


CAUSES = tuple(cause.name.lower() for cause in Cause)
NO_OBJECTION = -1  # in place of a cause, when the customer would take one of the options as they are


class Trial(IntEnum):
    """A way of weighing an option again. Rivals need none, since they move the bar and not what is perceived."""

    AS_IT_WAS = 0
    WITHOUT_QUOTA = 1
    WITHOUT_SERVICE = 2
    WITHOUT_SUPPORT = 3
    WITHOUT_ADS = 4
    WITHOUT_ALL = 5


TRIAL_COUNT = len(Trial)

# In the order in which ties fall.
_HINDRANCES = (
    (Cause.QUOTA.value, Trial.WITHOUT_QUOTA.value),
    (Cause.SERVICE.value, Trial.WITHOUT_SERVICE.value),
    (Cause.SUPPORT.value, Trial.WITHOUT_SUPPORT.value),
    (Cause.ADS.value, Trial.WITHOUT_ADS.value),
    (Cause.RIVALS.value, Trial.AS_IT_WAS.value),
)


class Option(Record):
    """A plan at a price, as one customer weighs it."""

    is_offered: bool
    is_affordable: bool
    price: float
    budget: float
    required: float
    rivals: float  # the part of `required` that is put down to launches
    perceived: Annotated[list[float], TRIAL_COUNT]


@inlined
def blame(options: Rows[Option], held: int, fair_share: float, traits: Traits) -> int:
    """The cause for which a customer takes none of some options, or `NO_OBJECTION`.

    `held` is the option that it has now, or -1. `fair_share` is the share of its budget up to which price is no fault.
    """
    as_it_was = _best_surplus(options, Trial.AS_IT_WAS.value, False)
    if as_it_was >= 0:
        return NO_OBJECTION
    blamed, best = Cause.QUOTA.value, -math.inf
    for cause, trial in _HINDRANCES:
        surplus = _best_surplus(options, trial, cause == Cause.RIVALS)
        if surplus > best:
            blamed, best = cause, surplus
    shortfall = -_best_surplus(options, Trial.WITHOUT_ALL.value, True)
    # A subscriber did once find the deal good enough, so a hindrance that outweighs the shortfall keeps the blame.
    if shortfall > 0 and (held < 0 or shortfall == math.inf or shortfall >= best - as_it_was):
        return _price_or_quality(options[held if held >= 0 else _nearest(options)], fair_share, traits)
    return blamed


@inlined
def _surplus(option: Option, trial: int, without_rivals: bool) -> float:
    return option.perceived[trial] - option.required + (option.rivals if without_rivals else 0.0)


@inlined
def _best_surplus(options: Rows[Option], trial: int, without_rivals: bool) -> float:
    best = -math.inf
    for option in options:
        if option.is_offered and option.is_affordable:
            best = max(best, _surplus(option, trial, without_rivals))
    return best


@inlined
def _nearest(options: Rows[Option]) -> int:
    """The option that falls least short when nothing hinders it. One within the budget comes before any beyond it."""
    nearest, best = 0, (False, False, -math.inf)
    for index in range(len(options)):
        option = options[index]
        merit = option.is_offered, option.is_affordable, _surplus(option, Trial.WITHOUT_ALL.value, True)
        if merit > best:
            nearest, best = index, merit
    return nearest


@inlined
def _price_or_quality(option: Option, fair_share: float, traits: Traits) -> int:
    """Split a shortfall into what a fair price would close and what would remain, and blame the greater part."""
    fair_price = min(option.price, fair_share * option.budget)
    from_price = required_quality(traits, option.price, option.budget, 0.0)
    from_price -= required_quality(traits, fair_price, option.budget, 0.0)
    from_quality = -_surplus(option, Trial.WITHOUT_ALL.value, True) - from_price
    return Cause.PRICE.value if from_price >= from_quality else Cause.QUALITY.value
