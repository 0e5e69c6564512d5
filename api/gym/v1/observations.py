"""What a player sees, as one vector of numbers from -1 to 1."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ceosim.api.gym.v1.levers import SEGMENT_OF, SEGMENTS
from ceosim.api.gym.v1.sight import Sight
from ceosim.domain.names import CHANNELS, GROUP_INDEX, GROUPS, PLANS, WEEK_DAYS
from ceosim.domain.service.usage import ServiceRan

Observation = NDArray[np.float32]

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
_OF_EACH_GROUP = {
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


def observe(sight: Sight) -> Observation:
    """The figures of `FEATURES`, each on its scale."""
    scaled = np.arcsinh(np.array(figures(sight)) / _units(sight.opening_cash)) / _SPANS
    observation: Observation = np.minimum(np.maximum(scaled, -1), 1, dtype=np.float32)
    return observation


@lru_cache(maxsize=64)
def _units(opening_cash: float) -> NDArray[np.float64]:
    return np.where(_IS_SIZE, _UNITS * opening_cash / 1_000_000, _UNITS)


def figures(sight: Sight) -> list[float]:
    """The figures of `FEATURES`, in their own units. Flows are for a day, on average over the latest step."""
    services = [event for event in sight.run.history.last_step() if type(event) is ServiceRan]
    return [*_company(sight, services), *_settings(sight), *_pending(sight), *_groups(sight)]


def _company(sight: Sight, services: list[ServiceRan]) -> list[float]:
    world, days = sight.run.world, max(1, len(services))
    return [
        world.day / world.scenario.days,
        world.scenario.days - world.day,
        world.day % WEEK_DAYS,
        world.cash,
        sight.mrr(),
        sum(service.compute_cost for service in services) / days,
        max((service.total_units / max(1, service.capacity_units) for service in services), default=0),
        sum(service.downtime_minutes for service in services) / days,
        sum([group.open_issues for group in world.groups]),
    ]


def _settings(sight: Sight) -> list[float]:
    settings = sight.run.world.settings
    config = settings.config
    development, advertising = dict.fromkeys(SEGMENTS, 0.0), dict.fromkeys(SEGMENTS, 0.0)
    channels, promotions = dict.fromkeys(CHANNELS, 0.0), dict.fromkeys(SEGMENTS, 0.0)
    for group, amount in settings["targeted_dev_spend"].by_group.items():
        development[SEGMENT_OF[group]] += amount
    for channel, by_group in settings["targeted_ad_spend"].by_channel_group.items():
        for group, amount in by_group.items():
            advertising[SEGMENT_OF[group]] += amount
            channels[channel] += amount
    for group, amount in settings["promotion"].by_group.items():
        promotions[SEGMENT_OF[group]] = max(promotions[SEGMENT_OF[group]], amount)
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
        *(amount / total for amount in channels.values()),
        *(promotions[segment] for segment in SEGMENTS[:-1]),
    ]


def _pending(sight: Sight) -> list[float]:
    news, projects, threads = sight.rivals_news(), sight.pending_projects(), sight.threads()
    counters = [thread.counter_offer for thread in threads if thread.counter_offer]
    return [
        WEEK_DAYS / (WEEK_DAYS + news.days_ago) if news else 0,
        news.tone if news else 0,
        len(projects),
        sum(project.gain for project in projects),
        len(threads),
        sum(thread.seats for thread in threads),
        sum(thread.threatens_to_leave for thread in threads),
        len(counters),
        sum(counters) / max(1, len(counters)),
    ]


def _groups(sight: Sight) -> list[float]:
    world, flows = sight.run.world, sight.flows()
    shared_quality = world.scenario.start.quality + world.business.quality_bonus
    shown, width = [0.0] * (len(GROUPS) * len(_OF_EACH_GROUP)), len(_OF_EACH_GROUP)
    for index in map(GROUP_INDEX.__getitem__, world.known_groups()):
        group, (leads, won, lost) = world.groups[index], flows.get(index, (0, 0, 0))
        conversion = won / max(leads, won) if won else 0  # an enterprise may sign long after it came
        quality = shared_quality + group.quality_bonus
        shown[index * width : (index + 1) * width] = quality, group.subscribers, leads, conversion, lost
    return shown
