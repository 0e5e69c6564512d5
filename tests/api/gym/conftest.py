import gymnasium
import numpy as np
import pytest

from ceosim.api import Simulation


@pytest.fixture(scope="session")
def make():
    return lambda **options: gymnasium.make("ceosim.api.gym:CeoBench-v1", **options).unwrapped


@pytest.fixture(scope="session")
def pull():
    """Takes a step with some levers moved. A double underscore stands for the dot in a name."""

    def step(env, **positions):
        action = np.zeros(len(env.levers))
        for name, position in positions.items():
            action[env.levers.index(name.replace("__", "."))] = position
        return env.step(action)

    return step


@pytest.fixture(scope="session")
def busy_company():
    """Day 14 of a small company with subscribers, an account, counter-offers, a project and a rival's launch."""
    changes = {"start.quality": 1.2, "competitor.enabled": False, "research.tiers.4.days": [60, 1]}
    sim = Simulation.create(seed=5, days=70, cash=3e6, rules="hardened", changes=changes)
    sim.pricing.set_prices(A=30, B=60, C=90)
    sim.pricing.set_model_tiers(A=2, B=3, C=4)
    sim.pricing.set_usage_quotas(A=200, B=400, C=800)
    sim.infrastructure.set_capacity_tier(2)
    sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 150, "E1": 20_000}, "linkedin": {"S2": 100}})
    sim.research.start_research_project(4)
    sim.step(4)
    sim = sim.branch(shocks={12: 0.06})
    leads = [thread["customer_id"] for thread in sim.enterprise.list_negotiations()["negotiations"]]
    sim.enterprise.send_enterprise_deal([[lead, [["C", 900 if lead != leads[0] else 10]]] for lead in leads])
    sim.step(3)
    sim.step(7)
    return sim
