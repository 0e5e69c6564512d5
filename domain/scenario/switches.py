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

    # Customers
    quotas_are_per_seat: bool = False
    leads_see_whole_offer: bool = False
    leads_see_today: bool = False
    renewal_feels_service: bool = False
    price_cuts_can_end: bool = False
    reputation_counts_seats: bool = False
    full_markets_close: bool = False
    satisfaction_keeps_billed_budget: bool = False

    # Enterprises
    signing_is_billed: bool = False
    enterprises_get_no_promotion: bool = False
    offers_are_weighed_in_full: bool = False
    accounts_refuse_worse_deals: bool = False
    counters_are_whole_dollars: bool = False
    enterprise_budgets_follow_economy: bool = False
    failed_talks_keep_accounts: bool = False
    rejections_do_no_harm: bool = False
    plan_requests_wait_for_billing_day: bool = False
    retention_comes_first: bool = False
    suspension_goes_by_billing_time: bool = False
    offers_are_final: bool = False
    batches_are_all_or_nothing: bool = False

    # What the player sees and may send
    project_outcomes_are_hidden: bool = False
    profiles_hide_traits: bool = False
    competitor_posts_hide_size: bool = False
    chatter_follows_readings: bool = False
    post_notices_hide_scores: bool = False
    feed_hides_authors: bool = False
    departures_use_later_names: bool = False
    game_over_is_named: bool = False
    quotas_are_whole: bool = False

    # Repairs of ways to earn without a business
    renewal_remembers: bool = False
    compute_is_bought_ahead: bool = False
    leavers_see_out_the_month: bool = False
    markets_fill_by_size: bool = False
    lost_leads_hold_their_place: bool = False
    threats_stop_ads: bool = False
    bills_stop_at_the_horizon: bool = False
