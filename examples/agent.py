"""An agent is a function of what a player sees: ceosim run --agent examples/agent.py:thrifty"""

from ceosim.api import Player, Simulation

LEADS = "SELECT COUNT(*) AS leads, TOTAL(status != 'lost') AS won FROM subscriptions WHERE start_day > {since}"


def thrifty(player: Player) -> None:
    """Advertise in earnest only while at least a fifth of the leads sign up."""
    if player.day == 0:
        player.pricing.set_prices(A=12, B=25, C=55)
        player.pricing.set_model_tiers(A=2, B=3, C=4)
        player.pricing.set_usage_quotas(A=150, B=400, C=1000)
        player.marketing.set_daily_spend(operations=100, development=200)
        player.analytics.set_targeted_dev_spend({"S1": 2000})

    week = player.query(LEADS.format(since=player.day - 7))["rows"][0]
    converting = week["won"] > week["leads"] / 5
    player.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 750 if converting else 50}})


if __name__ == "__main__":
    with Simulation.create(seed=42, days=140) as sim:
        sim.play(thrifty)
        print(f"Cash on day {sim.day}: ${sim.cash:,.2f}")
