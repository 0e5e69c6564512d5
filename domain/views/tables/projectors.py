"""The projector of every table."""

from ceosim.domain.views.tables import company, customers, ledger, market, negotiations, notifications, social, usage

PROJECTORS = (
    customers.CustomersProjector,
    customers.SubscriptionsProjector,
    usage.DailyUsageProjector,
    ledger.LedgerProjector,
    company.ServiceDayProjector,
    company.ConfigHistoryProjector,
    company.ConfigOverridesProjector,
    market.AdChannelLeadsProjector,
    usage.AdsRevenueProjector,
    negotiations.EnterpriseTurnsProjector,
    customers.IssuesProjector,
    social.SocialMediaPostsProjector,
    social.AgentSocialMediaPostsProjector,
    notifications.NotificationsProjector,
    company.ResearchProjectsProjector,
    market.GroupInfoLevelsProjector,
    market.SegmentDiscoveryProjector,
    market.MacroeconomicConditionsProjector,
    company.PredictionsProjector,
)
