"""A scenario is every figure of the game."""

from ceosim.domain.scenario import customers, world
from ceosim.domain.scenario.quantities import Amount, Figures, Period


class Quirks(Figures, frozen=True):
    """The switches between the rule sets: all on under `original`, all off under `standard`."""

    shifts_count_twice: bool
    renewal_weighs_list_price: bool
    enterprises_ignore_budget: bool
    markets_overshoot: bool
    leads_ignore_quota: bool
    rejected_accounts_stay: bool
    dead_threads_keep_harming: bool
    surges_start_early: bool
    ruined_relationships_heal: bool
    personal_ads_go_unnoticed: bool


class Scenario(Figures, frozen=True):
    """Tuples of groups follow `GROUPS`. Tiers and levels are in rising order."""

    days: Period
    cash: Amount
    quirks: Quirks
    start: customers.Start
    calendar: customers.Calendar
    model_tiers: tuple[customers.ModelTier, ...]
    capacity_tiers: tuple[customers.CapacityTier, ...]
    traits: customers.TraitFigures
    bands: customers.Bands
    drift: customers.Drift
    leads: customers.Leads
    reputation: customers.Reputation
    perception: customers.Perception
    service: customers.Service
    issues: customers.Issues
    enterprise: customers.Enterprise
    development: world.Development
    research: world.Research
    discovery: world.Discovery
    economy: world.Economy
    competitor: world.Competitor
    surges: world.Surges
    customer_posts: world.CustomerPosts
    ceo_posts: world.CeoPosts
    judge: world.Judge
    groups: tuple[customers.GroupFigures, ...]

    @property
    def rules(self) -> str:
        """`standard`, `original`, or `mixed` if only some quirks are on."""
        switches = [getattr(self.quirks, name) for name in Quirks.__struct_fields__]
        return "original" if all(switches) else "mixed" if any(switches) else "standard"
