"""The rule-based baseline of the CEO-Bench paper: low prices, one group, one channel."""

from ceosim.replays.agents.plan import capacities, smallest_tier
from ceosim.replays.run.player import Player

CASH_RESERVE = 100_000
FIRST_ADVERTISING_DAY = 20


def baseline(player: Player) -> None:
    """Take one turn of the paper's rule-based baseline."""
    board = player.dashboard
    if not board["config"]["prices"]["A"]:
        player.pricing.set_prices(A=12, B=25, C=55)
        player.pricing.set_model_tiers(A=1, B=2, C=4)
        player.pricing.set_usage_quotas(A=60_000, B=250_000, C=1_200_000)

    investing = player.cash > CASH_RESERVE
    advertising = investing and player.day >= FIRST_ADVERTISING_DAY
    subscribers = board["individual_subscribers"] + board["enterprise_accounts"]
    player.marketing.set_daily_spend(operations=max(100, 0.05 * subscribers), development=200 if investing else 0)
    player.analytics.set_targeted_dev_spend({"S1": 6000} if investing else {})
    player.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 750}} if advertising else {})

    if step := board["last_step"]:
        tier = board["config"]["capacity_tier"]
        wanted = smallest_tier(capacities(player), step["usage_units"] / step["days"], utilisation=0.8)
        if wanted != tier:
            player.infrastructure.set_capacity_tier(tier + 1 if wanted > tier else tier - 1)
