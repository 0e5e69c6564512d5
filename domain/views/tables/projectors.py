"""The projector of every table."""

from ceosim.domain.views.tables import (
    company,
    customers,
    issues,
    ledger,
    market,
    negotiations,
    notifications,
    social,
    subscriptions,
    usage,
)

PROJECTORS = (
    customers.CustomersProjector,
    subscriptions.SubscriptionsProjector,
    usage.DailyUsageProjector,
    ledger.LedgerProjector,
    company.ServiceDayProjector,
    company.ConfigHistoryProjector,
    company.ConfigOverridesProjector,
    market.AdChannelLeadsProjector,
    usage.AdsRevenueProjector,
    negotiations.EnterpriseTurnsProjector,
    issues.IssuesProjector,
    social.SocialMediaPostsProjector,
    social.AgentSocialMediaPostsProjector,
    notifications.NotificationsProjector,
    company.ResearchProjectsProjector,
    market.GroupInfoLevelsProjector,
    market.SegmentDiscoveryProjector,
    market.MacroeconomicConditionsProjector,
    company.PredictionsProjector,
)
