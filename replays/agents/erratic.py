"""The `random` agent: a few tools a week, with arbitrary values of a plausible size."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from ceosim.domain.command import Data
from ceosim.domain.names import CHANNELS, PLANS
from ceosim.domain.validation import whole_number
from ceosim.engine.dice import MAX_SEED, Dice, Draws
from ceosim.engine.errors import Refused
from ceosim.replays.run.player import Player

T = TypeVar("T")

_CHANCE_OF_EACH_SETTING = 0.15
_CHANCE_OF_EACH_PURCHASE = 0.02
_POSTS = ("We shipped a better model.", "Our prices just came down.", "A month of perfect uptime.", "Hello, world.")


class Erratic:
    """Its choices depend on the seed and the day alone, so it plays the same after a run is reopened."""

    def __init__(self, seed: int) -> None:
        self._dice = Dice(whole_number("seed", seed, 0, MAX_SEED))

    def __call__(self, player: Player) -> None:
        draws = Draws(self._dice.key("random agent", player.day))
        groups = list(player.dashboard["quality"]["by_group"])
        calls = [
            call
            for call in _settings(draws, groups).items()
            if draws.uniform() < _CHANCE_OF_EACH_SETTING or player.day == 0
        ]
        calls += [call for call in _purchases(draws, groups).items() if draws.uniform() < _CHANCE_OF_EACH_PURCHASE]
        threads = player.enterprise.list_negotiations()["negotiations"]
        offerings = [[_pick(draws, PLANS), draws.integer(5, 80)]]
        if deals := [[thread["customer_id"], offerings] for thread in threads if thread["turn"] == "agent"]:
            calls.append(("send_enterprise_deal", {"deals": deals}))
        for tool, arguments in calls:
            with suppress(Refused):
                player.call(tool, **arguments)


def _settings(draws: Draws, groups: list[str]) -> dict[str, Data]:
    def for_a_group(most: int) -> Data:
        return {_pick(draws, groups): draws.integer(0, most)} if groups else {}

    def rising(least: int, most: int) -> Data:
        return dict(zip(PLANS, sorted(draws.integer(least, most) for _ in PLANS), strict=True))

    return {
        "set_prices": rising(5, 100),
        "set_model_tiers": rising(1, 5),
        "set_usage_quotas": rising(50, 2000),
        "set_daily_spend": {"operations": draws.integer(0, 1000), "development": draws.integer(0, 1000)},
        "set_capacity_tier": {"tier": draws.integer(0, 2)},
        "set_targeted_ad_spend": {"targeted_spend": {_pick(draws, CHANNELS): for_a_group(500)}},
        "set_targeted_dev_spend": {"targeted_spend": for_a_group(1000)},
        "set_targeted_ops_spend": {"by_group": for_a_group(200)},
        "set_ads_strength": {"global_strength": draws.integer(0, 30) / 100},
        "set_lead_promotion": {"by_group": for_a_group(10)},
        "set_promotion": {"by_group": for_a_group(5)},
        "post_social_media": {"content": _pick(draws, _POSTS)},
    }


def _purchases(draws: Draws, groups: list[str]) -> dict[str, Data]:
    return {
        "research_market": {},
        "research_group": {"group_id": _pick(draws, groups or ["S1"])},
        "start_research_project": {"tier": 1},
    }


def _pick(draws: Draws, choices: Sequence[T]) -> T:
    return choices[draws.integer(0, len(choices) - 1)]
