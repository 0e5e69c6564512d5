"""Play four weeks by hand: python examples/script.py"""

from ceosim.api import Simulation

with Simulation.create(seed=42) as sim:
    sim.pricing.set_prices(A=12, B=25, C=55)
    sim.pricing.set_model_tiers(A=2, B=3, C=4)
    sim.pricing.set_usage_quotas(A=150, B=400, C=1000)
    sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 500}})
    sim.step(28)

    for row in sim.query("SELECT category, SUM(amount) AS total FROM ledger GROUP BY 1 ORDER BY 2")["rows"]:
        print(f"{row['category']:<24}{row['total']:>14,.2f}")
    print(f"Cash on day {sim.day}: ${sim.cash:,.2f}")
