"""Enterprise deals. Every lead that pays more than it costs is signed.

A lead that is turned down uses up none of its market, so a player could wait to fill every place with the largest
accounts. That is a flaw of the rules, and is left unused.
"""

import json
from collections import Counter
from dataclasses import dataclass

from ceosim.domain.command import Data
from ceosim.replays.agents.strong.groups import Group
from ceosim.replays.agents.strong.product import ENTERPRISE_PLAN
from ceosim.replays.agents.strong.view import View

_OPENING_ASK = 3  # in the group's mean budgets: too much for anyone, so that the counter-offer shows what they can pay
_FIRST_BILL_DAYS = 30
_BLANK_CHEQUES_BELIEVED = 3


@dataclass
class _Deal:
    group: Group
    price: float = 0.0  # our latest offer, or the price agreed
    counter: float | None = None
    rounds: int = 0
    is_open: bool = True
    is_opening_ask: bool = False


class Deals:
    """The part of `strong` that negotiates with enterprises."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._deals: dict[int, _Deal] = {}  # accounts, and leads that have had an offer
        self._last_message = 0
        self._blank_cheques = 0  # opening asks that were accepted, though the group's budget is well known
        self._places_taken: Counter[str] = Counter()
        self._with_ads: list[str] = []

    def negotiate(self) -> None:
        enterprise = self._view.player.enterprise
        threads = {thread["customer_id"]: thread for thread in enterprise.list_negotiations()["negotiations"]}
        if not threads and not self._deals:
            return
        self._read_replies(threads)
        self._places_taken = Counter(deal.group.name for deal in self._deals.values())

        offers, rejections = self._withdraw_opening_asks(), []
        for customer_id, thread in threads.items():
            if thread["turn"] == "agent" and customer_id not in offers:
                if price := self._answer(thread):
                    offers[customer_id] = price
                else:
                    rejections.append(customer_id)
        for customer_id, price in offers.items():
            deal = self._deals[customer_id]
            deal.price, deal.counter, deal.is_open = max(0.01, round(price, 2)), None, True
        if offers:
            enterprise.send_enterprise_deal([[key, [[ENTERPRISE_PLAN, self._deals[key].price]]] for key in offers])
        if rejections:
            enterprise.reject_enterprise_deal(rejections)

    def show_ads(self) -> None:
        """In-app ads pay by the seat, and cost less quality than a well-served group has to spare."""
        view = self._view
        content = [
            group.name
            for group in view.groups.values()
            if group.is_enterprise and group.margin(view.multiplier()) >= view.parameters.headroom
        ]
        if content != self._with_ads:
            self._with_ads = content
            view.player.marketing.set_ads_strength(by_group=dict.fromkeys(content, 1.0))

    def _read_replies(self, threads: dict[int, Data]) -> None:
        columns, replies = "customer_id, offer_json, close_reason", "sender = 'customer' AND offer_json != '{}'"
        for row in self._view.rows_after("enterprise_turns", "message_id", self._last_message, columns, replies):
            self._last_message = row["message_id"]
            if not (deal := self._deals.get(row["customer_id"])):
                continue
            if row["close_reason"] == "accepted":
                deal.is_open, deal.rounds = False, 0
                self._blank_cheques += deal.is_opening_ask and deal.group.level > 1
            else:
                deal.counter, deal.is_opening_ask = json.loads(row["offer_json"])["price"], False
                deal.rounds += 1
        self._deals = {key: deal for key, deal in self._deals.items() if not deal.is_open or key in threads}

    @property
    def _budgets_bind(self) -> bool:
        return self._view.later_rules or self._blank_cheques < _BLANK_CHEQUES_BELIEVED

    def _withdraw_opening_asks(self) -> dict[int, float]:
        """Under `original` rules a content enterprise signs at any price. That is a flaw, and is left unused."""
        if self._budgets_bind:
            return {}
        asked = {key: deal for key, deal in self._deals.items() if deal.is_opening_ask}
        for deal in asked.values():
            deal.is_opening_ask = False
        return {key: min(deal.price, deal.group.budget) for key, deal in asked.items()}

    def _answer(self, thread: Data) -> float | None:
        """The price to offer, or None to say no."""
        deal, rules = self._deals.get(thread["customer_id"]), self._view.parameters
        if thread["thread_type"] == "plan_change":
            return None  # the account stays as it is
        if deal is None:
            return self._answer_newcomer(thread)
        if deal.counter is None:
            return deal.price * (1 - rules.retention_cut)
        if thread["thread_type"] != "new_lead":
            return deal.counter
        price = deal.counter * (1 + rules.haggle / deal.rounds**2)
        return price if price > self._view.monthly_compute(deal.group) else None

    def _seems_full(self, group: Group) -> bool:
        """Under the later rules, a full market closes by itself."""
        places = group.size * (1 + group.noise + 0.15 * self._view.progress)
        return not self._view.later_rules and self._places_taken[group.name] >= places

    def _answer_newcomer(self, thread: Data) -> float | None:
        view, rules = self._view, self._view.parameters
        group = view.groups[thread["group_id"]]
        if thread["thread_type"] == "new_lead" and (
            view.days_left < _FIRST_BILL_DAYS
            or group.margin(view.multiplier()) < rules.deal_headroom
            or self._seems_full(group)
        ):
            return None
        self._places_taken[group.name] += 1
        asks_high = self._budgets_bind and thread["thread_type"] == "new_lead"
        self._deals[thread["customer_id"]] = _Deal(group, is_opening_ask=asks_high)
        return group.budget * (_OPENING_ASK / (1 - group.noise) if asks_high else 1)
