"""What each group and plan brought in, and what it cost."""

import numpy as np

from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.money.ads import AdsShown
from ceosim.domain.money.billing import BillsPaid
from ceosim.domain.money.costs import CostsBooked
from ceosim.domain.names import GROUP_COUNT, GROUP_INDEX, GROUPS, PLAN_COUNT, PLANS
from ceosim.domain.play import Event
from ceosim.domain.service.usage import ServiceRan
from ceosim.domain.state.world import World
from ceosim.replays.reading.why.result import GroupMargin, PlanMargin


class Margins:
    """Adds up a game's money by group and plan, as its events are applied to `world`."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._revenue, self._compute = np.zeros((2, GROUP_COUNT, PLAN_COUNT))
        self._group_compute = np.zeros(GROUP_COUNT)  # with any that was bought and not used, which is of no plan
        self._ad_income, self._acquisition, self._development = np.zeros((3, GROUP_COUNT))

    def note(self, event: Event) -> None:
        """Take in an event that has just been applied."""
        match event:
            case BillsPaid(bills=bills):
                cents = np.bincount(
                    bills["group"] * PLAN_COUNT + bills["plan"], bills["amount_cents"], self._revenue.size
                )
                self._revenue += cents.reshape(self._revenue.shape) / 100
            case ServiceRan(usage=usage):
                unit_costs = [plan.unit_cost for plan in self._world.settings_record.plans]
                self._compute[usage["group"]] += usage["units"] * unit_costs
                self._group_compute[usage["group"]] += usage["compute_cost"]
            case AdsShown():
                self._ad_income += event.income_by_group
            case LeadsArrived(batches=batches):
                costs = batches["spend"] + batches["count"] * event.cost_per_lead_cents / 100
                self._acquisition += np.bincount(batches["group"], costs, GROUP_COUNT)
            case CostsBooked():
                for group, spend in self._world.settings["targeted_dev_spend"].by_group.items():
                    self._development[GROUP_INDEX[group]] += spend

    def best_selling_plans(self) -> list[int]:
        """For each group, the plan that brought in most."""
        return [int(plan) for plan in self._revenue.argmax(axis=1)]

    def by_plan(self) -> list[PlanMargin]:
        """A row for each group and plan that was billed or used."""
        return [
            PlanMargin(group=group, plan=plan, revenue=revenue, compute=compute, margin=round(revenue - compute, 2))
            for group, revenues, computes in zip(GROUPS, self._revenue.round(2), self._compute.round(2), strict=True)
            for plan, revenue, compute in zip(PLANS, revenues.tolist(), computes.tolist(), strict=True)
            if revenue or compute
        ]

    def by_group(self) -> list[GroupMargin]:
        """A row for each group on which any money was earned or spent."""
        columns = self._revenue.sum(1), self._ad_income, self._group_compute, self._acquisition, self._development
        return [
            GroupMargin(
                group=group,
                revenue=revenue,
                ad_income=ad_income,
                compute=compute,
                acquisition=acquisition,
                development=development,
                margin=round(revenue + ad_income - compute - acquisition - development, 2),
            )
            for group, (revenue, ad_income, compute, acquisition, development) in zip(
                GROUPS, np.transpose(columns).round(2).tolist(), strict=True
            )
            if revenue or ad_income or compute or acquisition or development
        ]
