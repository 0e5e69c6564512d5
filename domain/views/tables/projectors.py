"""The projector of every table."""

from ceosim.domain.views.tables import company, customers, ledger, market, negotiations, notifications, social, usage

PROJECTORS = (
    *(customers.Customers, customers.Subscriptions, usage.DailyUsage, ledger.Ledger, company.ServiceDays),
    *(company.ConfigHistory, company.ConfigOverrides, market.AdChannelLeads, usage.AdsRevenue),
    *(negotiations.EnterpriseTurns, customers.Issues, social.SocialMediaPosts, social.AgentSocialMediaPosts),
    *(notifications.Notifications, company.ResearchProjects, market.GroupInfoLevels, market.SegmentDiscovery),
    *(market.MacroeconomicConditions, company.Predictions),
)
