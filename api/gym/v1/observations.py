"""What a player sees, as one vector of numbers from -1 to 1."""

import math
import struct
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ceosim.api.gym.v1.levers import SEGMENT_OF, SEGMENTS
from ceosim.api.gym.v1.sight import Sight, Thread
from ceosim.domain.names import CHANNELS, GROUPS, PLANS, WEEK_DAYS
from ceosim.domain.service.usage import ServiceRan
from ceosim.engine.kernels.compiled import kernel
from ceosim.engine.maths import clip

Observation = NDArray[np.float32]
Figures = NDArray[np.float64]

# A figure x is shown as asinh(x / unit) / asinh(top / unit), and clipped: evenly up to its unit, and by ratio beyond.
_SHARE = (1.0, 1.0)
_DOLLARS_A_DAY = (1e3, 1e7)
_PRICE = (10.0, 1e3)
_OF_THE_COMPANY = {
    "share_of_days_played": _SHARE,
    "days_left": (30, 500),
    "weekday": (7, 7),
    "cash": (1e5, 1e9),
    "mrr": (1e4, 1e9),
    "compute_cost": _DOLLARS_A_DAY,
    "capacity_in_use": (0.5, 10),
    "downtime_minutes": (10, 90),
    "open_issues": (10, 1e5),
    **{f"price.{plan}": _PRICE for plan in PLANS},
    **{f"quota.{plan}": (50, 1e4) for plan in PLANS},
    **{f"model_tier.{plan}": (5, 5) for plan in PLANS},
    "capacity_tier": (7, 7),
    "support": (100, 1e6),
    "development": _DOLLARS_A_DAY,
    **{f"{purpose}.{segment}": _DOLLARS_A_DAY for purpose in ("development", "advertising") for segment in SEGMENTS},
    **{f"channel.{channel}": _SHARE for channel in CHANNELS},
    **{f"promotion.{segment}": _PRICE for segment in SEGMENTS[:-1]},
    "rival_launch.freshness": _SHARE,
    "rival_launch.tone": (4, 4),
    "pending_projects": (1, 20),
    "pending_projects.expected_gain": (0.1, 10),
    "threads_awaiting_you": (1, 1e3),
    "threads_awaiting_you.seats": (100, 1e6),
    "threats_to_leave": (1, 1e3),
    "counter_offers": (1, 1e3),
    "counter_offers.price": _PRICE,
}
_OF_EACH_GROUP = {  # in the order of `GroupFigures`
    "quality": (0.5, 10),
    "subscribers": (10, 1e6),
    "leads": (1, 1e5),
    "conversion": _SHARE,
    "cancellations": (1, 1e5),
}
_SCALES = _OF_THE_COMPANY | {f"{name}.{group}": scale for group in GROUPS for name, scale in _OF_EACH_GROUP.items()}
_UNITS = np.array([unit for unit, _ in _SCALES.values()])
_SPANS = np.array([math.asinh(top / unit) for unit, top in _SCALES.values()])

# These grow with the company, and are first scaled as if the game had opened with a million dollars.
_SIZES = {"cash", "mrr", "compute_cost", "open_issues", "support", "development", "advertising"}
_SIZES |= {"threads_awaiting_you", "threats_to_leave", "subscribers", "leads", "cancellations"}
_IS_SIZE = np.array([name.partition(".")[0] in _SIZES or name == "counter_offers" for name in _SCALES])

FEATURES = tuple(_SCALES)

_NONE_BY_SEGMENT, _NONE_BY_CHANNEL = dict.fromkeys(SEGMENTS, 0.0), dict.fromkeys(CHANNELS, 0.0)
_as_doubles = struct.Struct(f"{len(_OF_THE_COMPANY)}d").pack  # several times quicker than NumPy at reading a list


def observe(sight: Sight) -> Observation:
    """The figures of `FEATURES`, each on its scale."""
    observation = np.empty(len(FEATURES), np.float32)
    _fit_to_spans(np.arcsinh(figures(sight) / _units(sight.opening_cash)), _SPANS, observation)
    return observation


@kernel
def _fit_to_spans(scaled: Figures, spans: Figures, observation: Observation) -> None:
    for index in range(len(observation)):
        observation[index] = clip(scaled[index] / spans[index], -1.0, 1.0)


@lru_cache(maxsize=64)
def _units(opening_cash: float) -> Figures:
    return np.where(_IS_SIZE, _UNITS * opening_cash / 1_000_000, _UNITS)


def figures(sight: Sight) -> Figures:
    """The figures of `FEATURES`, in their own units. Flows are for a day, on average over the latest step."""
    company = _as_doubles(*_company(sight), *_settings(sight), *_pending(sight))
    return np.frombuffer(company + bytes(sight.totals().groups))  # type: ignore[arg-type]


def _company(sight: Sight) -> list[float]:
    world, totals = sight.run.world, sight.totals()
    costs, downtime_minutes, peak_load = [], 0, 0.0
    for event in sight.run.history.last_step():
        if type(event) is ServiceRan:
            costs.append(event.compute_cost)
            downtime_minutes += event.downtime_minutes
            peak_load = max(peak_load, event.total_units / max(1, event.capacity_units))
    days = len(costs) or 1
    return [
        world.day / world.scenario.days,
        world.scenario.days - world.day,
        world.day % WEEK_DAYS,
        world.cash,
        totals.mrr_cents / 100,
        sum(costs) / days,
        peak_load,
        downtime_minutes / days,
        totals.open_issues,
    ]


def _settings(sight: Sight) -> list[float]:
    settings = sight.run.world.settings
    config = settings.config
    development, advertising = _NONE_BY_SEGMENT.copy(), _NONE_BY_SEGMENT.copy()
    channels, promotions = _NONE_BY_CHANNEL.copy(), _NONE_BY_SEGMENT.copy()
    for group, amount in settings["targeted_dev_spend"].by_group.items():
        development[SEGMENT_OF[group]] += amount
    for channel, by_group in settings["targeted_ad_spend"].by_channel_group.items():
        for group, amount in by_group.items():
            advertising[SEGMENT_OF[group]] += amount
            channels[channel] += amount
    for group, amount in settings["promotion"].by_group.items():
        promotions[SEGMENT_OF[group]] = max(promotions[SEGMENT_OF[group]], amount)
    del promotions["enterprises"]
    total = sum(channels.values()) or 1
    return [
        *config.prices,
        *config.quotas,
        *config.model_tiers,
        config.capacity_tier,
        config.operations,
        config.development,
        *development.values(),
        *advertising.values(),
        *[amount / total for amount in channels.values()],
        *promotions.values(),
    ]


def _pending(sight: Sight) -> list[float]:
    news, projects, threads = sight.rivals_news(), sight.pending_projects(), sight.threads()
    return [
        WEEK_DAYS / (WEEK_DAYS + news.days_ago) if news else 0,
        news.tone if news else 0,
        len(projects),
        sum([project.gain for project in projects]),
        *(_deals(threads) if threads else _NO_DEALS),
    ]


def _deals(threads: list[Thread]) -> list[float]:
    counters = [thread.counter_offer for thread in threads if thread.counter_offer]
    return [
        len(threads),
        sum(thread.seats for thread in threads),
        sum(thread.threatens_to_leave for thread in threads),
        len(counters),
        sum(counters) / max(1, len(counters)),
    ]


_NO_DEALS = _deals([])
