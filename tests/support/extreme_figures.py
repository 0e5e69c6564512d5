"""The lowest and highest value of every scenario figure, and a short game that uses every mechanic."""

import contextlib
import json
import math

import msgspec
import numpy as np

from ceosim.api import Refused, Simulation
from ceosim.domain.names import GROUPS
from ceosim.domain.scenario import Scenario
from ceosim.domain.scenario.building import build_scenario, dotted_figures
from ceosim.domain.state.business import Business

BUSY = {"start.quality": 0.8, "groups.E1.leads_per_1000_usd.linkedin": 20, "competitor.first_day": 1}
BUSY |= {"competitor.quiet_final_days": 0, "drift.grace_days": 0, "surges.daily_chance": 0.1}


def extremes():
    """For each key, its value at the low end and at the high end. Two groups stand for all."""
    figures = dotted_figures(build_scenario())
    ends, whole = {}, msgspec.inspect.type_info(Scenario)
    for key, value in figures.items():
        parts = key.split(".")
        if parts[0] in ("days", "quirks", "switches") or (parts[0] == "groups" and parts[1] not in ("S1", "E1")):
            continue
        if isinstance(value[0] if isinstance(value, list) else value, str | bool):
            continue
        kind = whole
        for part in parts:
            named = {field.name: field.type for field in getattr(kind, "fields", ())}
            kind = named[part] if named else kind.item_type
        if "chances" not in key and not (parts[0] == "research" and parts[2:3] not in ([], ["1"])):
            ends[key] = [_end(kind, value, high) for high in (False, True)]
    return ends


def _end(kind, value, high):
    if isinstance(value, list):
        kinds = [field.type for field in getattr(kind, "fields", ())] or getattr(kind, "item_types", None)
        return [_end(kinds[index] if kinds else kind.item_type, item, high) for index, item in enumerate(value)]
    if high:
        return kind.le if kind.lt is None else math.nextafter(kind.lt, 0)
    return kind.ge if kind.gt is None else math.nextafter(kind.gt, 1)


def play_busily(changes, rules, days):
    """Fails on any crash, and on any number in the world or in a reader's answer that is not finite."""
    sim = Simulation.create(days=days, rules=rules, changes=BUSY | changes)
    sim.pricing.set_prices(A=12, B=25, C=55)
    sim.pricing.set_model_tiers(A=3, B=4, C=5)
    sim.pricing.set_usage_quotas(A=100, B=1e6, C=1e15)
    sim.marketing.set_daily_spend(operations=20, development=100)
    sim.marketing.set_targeted_ad_spend({"linkedin": {"S1": 100, "E1": 100}})
    sim.marketing.set_ads_strength(0.1)
    sim.analytics.set_targeted_dev_spend({"S1": 100})
    sim.analytics.set_targeted_ops_spend(by_plan={"C": 10})
    for tool, arguments in [("start_research_project", {"tier": 1}), ("research_group", {"group_id": "E1"})]:
        with contextlib.suppress(Refused):
            sim.call(tool, **arguments)
    while not sim.outcome:
        with contextlib.suppress(Refused):
            sim.marketing.post_social_media("Better quality")
        threads = [thread for thread in sim.enterprise.list_negotiations()["negotiations"] if thread["turn"] == "agent"]
        if threads := threads[:20]:
            sim.enterprise.send_enterprise_deal([[thread["customer_id"], [["C", 40]]] for thread in threads])
        sim.step(max(6, days // 20))
    answers = [sim.dashboard, sim.market.get_market_overview(), sim.research.list_research_projects()]
    json.dumps([*answers, *map(sim.market.get_group_insights, GROUPS[:4])], allow_nan=False)
    world = sim._run.world
    for rows in (Business.join([bytes(world.business)]), world.roster.rows, world.accounts):
        _require_finite(rows)
    assert sim.dashboard["last_step"]["usage_units"] >= 0
    return sim


def _require_finite(rows, name=""):
    for field in rows.dtype.names or ():
        _require_finite(rows[field], f"{name}.{field}")
    assert rows.dtype.names or np.isfinite(rows).all(), f"{name} is not finite"
