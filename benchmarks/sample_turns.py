"""Turns that a learner might take in a situation, drawn at random, and two ways to play the game out after them."""

import random
from collections.abc import Iterator
from contextlib import suppress

from ceosim.api import Player, Refused, Simulation, Situation
from ceosim.replays.agents.plan import capacities, smallest_tier
from ceosim.replays.training.situations import KINDS
from ceosim.replays.training.starts import start_run

DAYS = 210
WEEKS = 4
RESERVE = 100_000
NEXT_WEEK = {"name": "next_week", "arguments": {}}


def situations(count: int, *, held_out: bool = True) -> Iterator[Simulation]:
    """The kinds in turn, in games of `DAYS` days."""
    for seed in range(count):
        yield Simulation(start_run(Situation(KINDS[seed % len(KINDS)], seed, held_out), days=DAYS))


def draw_turn(game: Simulation, chance: random.Random) -> list[dict]:
    """From one to three calls, each of which moves a different lever from where it stands."""
    now = game.analytics.get_settings()
    adverts, development = (now[name]["targeted_spend"] for name in ("targeted_ad_spend", "targeted_dev_spend"))
    markup, step = chance.uniform(0.7, 1.3), chance.choice([-1, 1])

    def scaled(amounts: dict) -> dict:
        factor = chance.choice([0, 0.5, 2, 4])
        return {name: factor * amount for name, amount in amounts.items()}

    levers = {
        "set_prices": {plan: round(markup * price) for plan, price in now["prices"].items()},
        "set_model_tiers": {plan: min(5, max(1, tier + step)) for plan, tier in now["model_tiers"].items()},
        "set_capacity_tier": {"tier": max(0, game.dashboard["config"]["capacity_tier"] + chance.choice([-1, 1]))},
        "set_daily_spend": scaled(now["daily_spend"]),
        "set_targeted_ad_spend": {"targeted_spend": {channel: scaled(each) for channel, each in adverts.items()}},
        "set_targeted_dev_spend": {"targeted_spend": scaled(development)},
        "set_lead_promotion": {"global_promotion": round(now["prices"]["A"] * chance.uniform(0.1, 0.5))},
        "start_research_project": {"tier": chance.randint(1, 2)},
    }
    if deals := [[customer, [["B", chance.randint(10, 60)]]] for customer in _waiting(game)]:
        levers["send_enterprise_deal"] = {"deals": deals}
    return [{"name": name, "arguments": levers[name]} for name in chance.sample(list(levers), chance.randint(1, 3))]


def steward(player: Player) -> None:
    """Keeps the strategy that it is given. It sees to capacity, support and deals, and cuts back when cash is short."""
    board = player.dashboard
    week = board["last_step"]
    player.infrastructure.set_capacity_tier(smallest_tier(capacities(player), week["usage_units"] / week["days"], 0.7))
    player.marketing.set_daily_spend(operations=0.2 * board["individual_subscribers"])
    if player.cash < RESERVE:
        player.marketing.set_daily_spend(development=0)
        player.analytics.set_targeted_dev_spend({})
        player.marketing.set_targeted_ad_spend({})
    if waiting := _waiting(player):
        with suppress(Refused):
            player.enterprise.send_enterprise_deal([[customer, [["B", 25]]] for customer in waiting])


def builder(player: Player) -> None:
    """A steward that replaces all spending: on quality while few leads subscribe, and on advertising once many do."""
    steward(player)
    week, spare = player.dashboard["last_step"], max(0, player.cash - RESERVE)
    bonuses = player.dashboard["quality"]["by_group"]
    group = max(("S1", "S2", "S3"), key=lambda name: bonuses[name]["bonus"])
    converts = week["new_individual_subscribers"] > 0.4 * week["individual_leads"]
    development = 0 if player.day > DAYS - 28 else min(8_000, spare * (0.005 if converts else 0.015))
    advertising = min(3_000, spare * (0.005 if converts else 0.0005))
    player.marketing.set_daily_spend(development=0)
    player.analytics.set_targeted_dev_spend({group: development})
    player.marketing.set_targeted_ad_spend({"content_marketing": {group: advertising}})


def final_cash(game: Simulation, turn: list[dict], successor) -> float:
    """The score, if a turn's decisions stand for an episode's weeks, and another player then takes over."""
    with game.branch() as arm:
        for call in turn:
            with suppress(Refused):
                arm.call(call["name"], **call["arguments"])
        arm.step(7 * WEEKS)
        arm.play(successor)
        return max(arm.cash, 0)


def _waiting(player: Player) -> list[int]:
    threads = player.enterprise.list_negotiations()["negotiations"]
    return [thread["customer_id"] for thread in threads if thread["turn"] == "agent"]
