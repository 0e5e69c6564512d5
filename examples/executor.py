"""An entry for a contest's execution track. It carries out plan.json, trying until each request is answered."""

import json
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import novamind_api as nm
from novamind_api import _client


def answered(request: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Empty if the game itself refuses."""
    while True:
        try:
            return request()
        except nm.NovaMindAPIError as error:
            if error.outcome != "unknown":
                return {}


def call(tool: str, **arguments: Any) -> dict[str, Any]:
    # Under one request id, a call that timed out after taking effect is not carried out twice.
    return answered(partial(_client.call, tool, arguments, request_id=uuid.uuid4().hex))


def keep_weekly_rules(weekly: dict[str, Any]) -> None:
    if rule := weekly["capacity"]:
        sql = "SELECT total_usage_units AS units FROM service_day ORDER BY day DESC LIMIT 1"
        needed = answered(partial(nm.query, sql))["rows"][0]["units"] / rule["target_utilisation"]
        tiers = call("get_cost_info")["capacity_tiers"]
        call(
            "set_capacity_tier",
            tier=min([int(tier) for tier in tiers if tiers[tier]["capacity_units"] >= needed] + [7]),
        )
    if offer := weekly["answer_enterprise"]:
        waiting = [thread for thread in call("list_negotiations")["negotiations"] if thread["turn"] == "agent"]
        offerings = [[offer["plan"], offer["price_per_seat"]]]
        call("send_enterprise_deal", deals=[[thread["customer_id"], offerings] for thread in waiting])


plan = json.loads(Path("plan.json").read_text())
while not call("get_dashboard")["outcome"]:
    day = nm.vars.current_day
    for action in plan["actions"]:
        if action["day"] == day:
            call(action["tool"], **action["args"])
    if day and day % 7 == 0:
        keep_weekly_rules(plan["weekly"])
    wait = min([7 - day % 7] + [action["day"] - day for action in plan["actions"] if action["day"] > day])
    answered(partial(_client.next_day, days=wait, request_id=uuid.uuid4().hex))
