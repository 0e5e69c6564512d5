"""The enterprises that can be written to, as the inbox lists, filters and answers them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ceosim.api import Simulation, format_money
from ceosim.api.app.play.company import Data, rows_of

TRAYS = {"yours": "Your turn", "theirs": "Awaiting a reply", "accounts": "Your accounts"}
COUNTER = "Counter-offer"

_KINDS = {
    "new_lead": "New lead",
    "churn_prevention": "Threatens to leave",
    "plan_change": "Wants another plan",
    "renegotiation": "Renegotiation",
}
_TERMS = re.compile(r"Plan (\w+),? (?:at )?\$([\d.]+)/seat")


class Thread(NamedTuple):
    """One enterprise: its live negotiation, or the subscription of one that has none."""

    customer_id: int
    group: str
    seats: int
    kind: str
    words: str
    last_message: int = 0
    deadline_day: int | None = None
    counter: tuple[str, float] | None = None  # the plan and price that it asks for


ORDERS: dict[str, Callable[[Thread], tuple[float, ...]]] = {
    "Most urgent first": lambda thread: (thread.deadline_day or 0, -thread.seats),
    "Most seats first": lambda thread: (-thread.seats,),
    "Highest counter first": lambda thread: (-thread.counter[1] if thread.counter else 0, -thread.seats),
}


@dataclass
class Sorting:
    """How one tab has arranged the inbox, and the offer that it has typed."""

    tray: str = "yours"
    group: str = ""
    kind: str = ""
    order: str = next(iter(ORDERS))
    page: int = 0
    selected: set[int] = field(default_factory=set)
    prices: dict[str, str] = field(default_factory=dict)

    def matching(self, threads: list[Thread]) -> list[Thread]:
        """The threads that pass the filters, in order. Only these stay selected, so no unseen one is answered."""
        passed = [
            thread
            for thread in threads
            if self.group in ("", thread.group) and self.kind in ("", thread.kind, thread.counter and COUNTER)
        ]
        self.selected &= {thread.customer_id for thread in passed}
        return sorted(passed, key=ORDERS[self.order])


def read_trays(sim: Simulation, *, with_accounts: bool) -> dict[str, list[Thread]]:
    """The live threads by whose turn it is, and if they are wanted the accounts that have none."""
    live = sim.enterprise.list_negotiations()["negotiations"]
    latest = (
        "SELECT thread_id, customer_id, MAX(message_id) AS id, sender, message_text, offer_json FROM enterprise_turns"
    )
    messages = {row["thread_id"]: row for row in rows_of(sim, f"{latest} WHERE NOT closed GROUP BY thread_id")}
    deals = {row["customer_id"]: row for row in rows_of(sim, f"{latest} WHERE close_reason = 'accepted' GROUP BY 2")}
    trays: dict[str, list[Thread]] = {tray: [] for tray in TRAYS}
    for thread in live:
        message = messages[thread["thread_id"]]
        terms = _TERMS.search(message["message_text"])
        deal = _TERMS.search(deals.get(thread["customer_id"], {}).get("message_text", ""))
        trays["yours" if thread["turn"] == "agent" else "theirs"].append(
            Thread(
                thread["customer_id"],
                thread["group_id"],
                thread["seats"],
                _KINDS.get(thread["thread_type"], thread["thread_type"]),
                message_words(message) + (f" (Its last deal was plan {deal[1]} at ${deal[2]}.)" if deal else ""),
                message["id"],
                thread["deadline_day"],
                (terms[1], json.loads(message["offer_json"])["price"]) if terms else None,
            )
        )
    if with_accounts:
        negotiating = {thread["customer_id"] for thread in live}
        trays["accounts"] = [account for account in _accounts(sim) if account.customer_id not in negotiating]
    return trays


def message_words(message: Data) -> str:
    """A row of `enterprise_turns` in words. The table has none for an offer or an opening."""
    if message["sender"] != "agent":
        return message["message_text"] or "Waits for an offer."
    options = json.loads(message["offer_json"])
    offered = [f"{option['plan']} at {format_money(option['price_per_seat'], 'cents')}" for option in options]
    return f"You offered {' or '.join(offered)} a seat." if offered else "You closed the thread."


def read_story(sim: Simulation, customer_id: int) -> tuple[Data, list[Data]]:
    """Who an enterprise is, and every message to or from it."""
    [profile] = rows_of(sim, f"SELECT * FROM customers WHERE customer_id = {customer_id:d}")
    return profile, rows_of(
        sim, f"SELECT * FROM enterprise_turns WHERE customer_id = {customer_id:d} ORDER BY message_id"
    )


def _accounts(sim: Simulation) -> list[Thread]:
    rows = rows_of(
        sim,
        """SELECT customer_id, group_id, seat_count, plan, effective_price, last_message
           FROM (SELECT customer_id, MAX(message_id) AS last_message FROM enterprise_turns GROUP BY customer_id)
           CROSS JOIN subscriptions USING (customer_id) CROSS JOIN customers USING (customer_id)
           WHERE status = 'subscribed' AND end_day IS NULL""",
    )
    return [
        Thread(
            row["customer_id"],
            row["group_id"],
            row["seat_count"],
            f"Plan {row['plan']}",
            f"Pays {format_money(row['effective_price'], 'cents')} a seat.",
            row["last_message"],
        )
        for row in rows
    ]
