"""Choose each month's advertising by playing branches to the end: python examples/look_ahead.py

Branches see the hidden state, so this is for unscored play. New luck at least keeps them from seeing the future.
"""

from statistics import mean

from ceosim.api import Simulation

DAYS, BUDGETS, FUTURES = 150, (0, 250, 1000), (1, 2)


def advertise(game: Simulation, budget: int) -> None:
    game.marketing.set_targeted_ad_spend({"content_marketing": {"S1": budget}})


def final_cash(game: Simulation, budget: int, luck: int) -> float:
    with game.branch(luck=luck) as future:
        advertise(future, budget)
        return future.step(DAYS)["cash"]


with Simulation.create(seed=42, days=DAYS) as sim:
    sim.pricing.set_prices(A=12, B=25, C=55)
    sim.pricing.set_model_tiers(A=2, B=3, C=4)
    sim.pricing.set_usage_quotas(A=150, B=400, C=1000)
    sim.analytics.set_targeted_dev_spend({"S1": 2000})
    while not sim.outcome:
        best = max(BUDGETS, key=lambda budget: mean(final_cash(sim, budget, luck) for luck in FUTURES))
        print(f"Day {sim.day}: ${best} a day")
        advertise(sim, best)
        sim.step(30)
    print(f"Cash on day {sim.day}: ${sim.cash:,.2f}")
