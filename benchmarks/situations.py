"""Whether situations are what their kinds say, whether sensible play survives them, and what they cost to make."""

import argparse
import json
import time
from statistics import fmean, median

from ceosim.api import Player, Simulation, Situation
from ceosim.replays.agents.plan import capacities, smallest_tier
from ceosim.replays.agents.strong.feed import gain_by_tone
from ceosim.replays.training.situations import KINDS

WEEKS = 12

_AWAITING = """
    SELECT customer_id, offer_json FROM enterprise_turns
    WHERE message_id IN (SELECT MAX(message_id) FROM enterprise_turns GROUP BY customer_id)
        AND NOT closed AND sender != 'agent'
"""


def value(player: Player, sql: str) -> float:
    (row,) = player.query(sql)["rows"]
    return next(iter(row.values())) or 0


def signs(player: Player) -> set[str]:
    """The kinds of situation that the player's tables show, by tests that share nothing with the generator's."""
    day = player.day

    def subscribers(on: int) -> float:
        stayed = f"status = 'subscribed' OR (status = 'cancelled' AND end_day > {on})"
        return value(player, f"SELECT COUNT(*) FROM subscriptions WHERE start_day <= {on} AND ({stayed})")

    load = value(player, f"SELECT MAX(1.0 * total_usage_units / capacity_units) FROM service_day WHERE day > {day - 7}")
    loss = -value(player, f"SELECT SUM(amount) FROM ledger WHERE day > {day - 7}")
    posts = player.query(f"SELECT content FROM social_media_posts WHERE day > {day - 7}")["rows"]
    shown = {
        "growth": subscribers(day) >= 1.2 * subscribers(day - 28),
        "rival_launch": any(gain_by_tone(post["content"]) for post in posts),
        "overload": load >= 1.25,
        "cash_crunch": player.cash <= 5 * loss,
        "open_deals": len(player.query(_AWAITING)["rows"]) >= 3,
    }
    return {kind for kind, is_shown in shown.items() if is_shown}


def steward(player: Player) -> None:
    """Fits capacity, takes counter-offers, and stops development and advertising when cash is short."""
    board = player.dashboard
    usage = board["last_step"]["usage_units"] / board["last_step"]["days"]
    player.infrastructure.set_capacity_tier(smallest_tier(capacities(player), usage, utilisation=0.7))
    subscribers = board["individual_subscribers"] + board["enterprise_seats"] / 5
    player.marketing.set_daily_spend(operations=round(0.25 * subscribers))
    if player.cash < 200_000:
        player.marketing.set_daily_spend(development=0)
        player.analytics.set_targeted_dev_spend({})
        player.marketing.set_targeted_ad_spend({})
    for thread in player.query(_AWAITING)["rows"]:
        price = json.loads(thread["offer_json"]).get("price", 35)
        player.enterprise.send_enterprise_deal([[thread["customer_id"], [["C", price]]]])


def measure(kind: str, seeds: int) -> str:
    seconds, boards, true, stewarded, left_alone, signed = [], [], 0, 0, 0, 0
    for seed in range(seeds):
        started = time.process_time()
        game = Simulation.start(Situation(kind, seed))
        seconds.append(time.process_time() - started)
        boards.append(game.dashboard)
        true += kind in signs(game)
        alone, day = game.branch(), game.day
        left_alone += not alone.step(7 * WEEKS)["outcome"]
        stewarded += not game.play(steward, until=day + 7 * WEEKS)["outcome"]
        signed += bool(
            value(game, f"SELECT COUNT(*) FROM enterprise_turns WHERE close_reason = 'accepted' AND day > {day}")
        )
    days, sizes = ([board[name] for board in boards] for name in ("day", "individual_subscribers"))
    cells = [
        f"`{kind}`",
        f"{min(days)}–{max(days)}",
        f"{median(sizes):,.0f}",
        f"${median(board['cash'] for board in boards):,.0f}",
        *(true, left_alone, stewarded, signed),
        f"{fmean(seconds):.2f} ({max(seconds):.2f})",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    seeds = parser.parse_args().seeds
    Simulation.start(Situation(held_out=True))  # loads the kernels
    print("| Kind | Day | Subscribers | Cash | Shown | Survives alone | Stewarded | Signs a deal | CPU s (most) |")
    for kind in KINDS:
        print(measure(kind, seeds), flush=True)


if __name__ == "__main__":
    main()
