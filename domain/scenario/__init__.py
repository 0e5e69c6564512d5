"""A scenario is every switch and figure of a game: those of a rule set, with whatever the user changed."""

from ceosim.domain.scenario import customers, world
from ceosim.domain.scenario.quantities import Amount, Figures, Period
from ceosim.domain.scenario.switches import Quirks, Switches


class Scenario(Figures, frozen=True):
    """The switches and figures of one game. Groups follow `GROUPS`, and tiers and levels are in rising order."""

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
    switches: Switches = Switches()
    rules: str = ""  # the name of the rule set, or `mixed` if the switches are those of none
