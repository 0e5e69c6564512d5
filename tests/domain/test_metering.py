import numpy as np
from small_games import events, still_game

from ceosim.domain.service.usage import ServiceRan

WEEKDAY_FACTORS = [1, 1.1, 1.15, 1.1, 1, 0.6, 0.6]


def test_usage_of_large_cohorts_follows_weekdays_quotas_bills_and_leavers():
    changes = {"calendar.weekday_factor": WEEKDAY_FACTORS, "traits.monthly_usage_spread": 0.3}
    sim = still_game(changes | {"groups.S1.attrition": [0.1, 0]})
    sim.marketing.set_targeted_ad_spend({"linkedin": {"S1": 400}})
    for day in range(1, 76):
        quota = 10_000 if day < 20 else 110 if day < 50 else 130
        sim.pricing.set_usage_quotas(A=quota)
        roster = sim._run.world.roster
        rates = roster.rows["usage_rate"][roster.subscribers].astype(float)
        sim.step()
        (service,) = events(sim, ServiceRan, day)
        assert service.total_units == np.floor(np.minimum(rates * WEEKDAY_FACTORS[day % 7], quota) + 0.5).sum()
    assert len(roster.cohort(1)) > 200
