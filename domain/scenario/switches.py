"""The switches that tell rule sets apart. Each is read beside the formula that it changes."""

from ceosim.domain.scenario.quantities import Figures


class Quirks(Figures, frozen=True):
    """The ten oddities of the original simulator that move money: on under `original`, and off under `standard`."""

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


class Switches(Figures, frozen=True):
    """What later rule sets do differently. Each is `False` by default, which is how a run without it was played."""
