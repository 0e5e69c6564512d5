"""Full games that meet every mechanic, and their digests. Run as a script, it prints them with facts about the machine.

These digests never change. If an edit moves one, saved runs no longer replay: put the edit behind a new switch.
"""

import json
import sys

from ceosim.api import Simulation
from ceosim.replays.agents.loading import load_agent

PINNED = {
    "2026-11": "a7515cd955209ca752eebbc062fc48db",
    "hardened": "2ab8b3373587a18afc09d0a776d029dd",
    "standard": "2c8e26757d2ff1697583a87b44fc33de",
    "original": "cb20604c4fff7ef7020b653271db50f4",
}
FIGURES = {"start.quality": 0.7, "groups.E1.leads_per_1000_usd.linkedin": 1, "surges.daily_chance": 0.01}


def play(rules):
    sim, erratic = Simulation.create(seed=2**100 + 7, rules=rules, cash=1e8, changes=FIGURES), load_agent("random", 1)

    def agent(player):
        erratic(player)
        player.pricing.set_usage_quotas(C=40_000)
        player.marketing.set_targeted_ad_spend({"linkedin": {"S1": 20, "S2": 10, "E1": 500}})
        player.analytics.set_targeted_dev_spend({"S1": 4000, "E1": 4000})

    sim.play(agent)
    return sim


def machine():
    from numba.core.registry import cpu_target
    from numpy._core._multiarray_umath import __cpu_dispatch__, __cpu_features__

    return {
        "python": list(sys.version_info[:2]),
        "string_hash": hash("ceosim"),
        "numba_cpu": cpu_target.target_context.codegen().magic_tuple()[1:],
        "numpy_features": [name for name in __cpu_dispatch__ if __cpu_features__[name]],
    }


if __name__ == "__main__":
    print(json.dumps({"digests": {rules: play(rules).digest for rules in PINNED}, **machine()}))
