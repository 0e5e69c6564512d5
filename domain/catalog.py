"""Every process, event and tool of the game, in one place."""

from functools import partial

from ceosim.domain.command import Action, Reader
from ceosim.domain.controls import plans, targeting
from ceosim.domain.customers import drift, renewal, reputation, satisfaction
from ceosim.domain.day import closing, interventions, morning, opening
from ceosim.domain.enterprise import negotiation, tools
from ceosim.domain.leads import arrivals, channels, surges
from ceosim.domain.money import ads, billing, costs
from ceosim.domain.notes import episode, journal, queries, scripts
from ceosim.domain.outside import competitor, economy
from ceosim.domain.play import Event, Phase, Play, Routine
from ceosim.domain.research import development, insights, projects, studies
from ceosim.domain.service import issues, usage
from ceosim.domain.social import ceo_posts, customer_posts, posts
from ceosim.domain.state.world import World
from ceosim.domain.views import feed
from ceosim.domain.views.dashboard import data as dashboard
from ceosim.domain.views.manuals.table_manual import DescribeTables, ListAllTables
from ceosim.domain.views.manuals.tool_manual import GetToolDocumentation
from ceosim.engine.store.codec import EventReader

ROUTINE: Routine = {
    Phase.MORNING: (morning.start_day, usage.run_service),
    Phase.ECONOMY: (economy.move_index,),
    Phase.PRODUCT: (development.develop, satisfaction.experience_product),
    Phase.SUPPORT: (issues.work_on_issues, renewal.renew),
    Phase.LEADS: (reputation.spread_word, arrivals.meet_leads),
    Phase.NIGHT: (costs.book_costs, closing.end_day),
}

PROCESSES = (
    surges.demand_surges,
    projects.research_projects,
    studies.group_studies,
    drift.preference_drift,
    channels.channel_noise,
    economy.macro_cycle,
    competitor.competitor,
    negotiation.negotiations,
    customer_posts.customer_posts,
    economy.economic_chatter,
    billing.billing_cycle,
    ceo_posts.judging,
)

# Whatever a process has worked out ahead rests on the luck and the scenario.
HEARD_BY_ALL = (interventions.LuckChanged, interventions.ScenarioChanged)

EVENTS: tuple[type[Event], ...] = (
    opening.RunStarted,
    interventions.Branched,
    interventions.LuckChanged,
    interventions.ScenarioChanged,
    competitor.ShockScheduled,
    journal.CommandHandled,
    journal.StepRequested,
    journal.MemoRecorded,
    journal.ForecastsMade,
    journal.AnswerSaved,
    queries.QueryAsked,
    scripts.CodeKept,
    episode.EpisodeStarted,
    episode.TurnTaken,
    episode.MemorySaved,
    episode.EpisodeEnded,
    episode.HandedOver,
    episode.GameAbandoned,
    plans.ConfigChanged,
    targeting.TargetingChanged,
    morning.DayStarted,
    closing.GameEnded,
    closing.DayClosed,
    usage.ServiceRan,
    issues.SupportWorked,
    satisfaction.ProductExperienced,
    renewal.SubscribersReconsidered,
    reputation.WordSpread,
    drift.PreferencesDrifted,
    arrivals.LeadsArrived,
    channels.ChannelsShifted,
    surges.SurgeBegan,
    billing.BillsPaid,
    costs.CostsBooked,
    ads.AdsShown,
    tools.OffersSent,
    tools.ThreadsRejected,
    negotiation.EnterprisesMoved,
    negotiation.ThreadsLapsed,
    negotiation.DeadThreadsEchoed,
    development.ProductDeveloped,
    projects.ProjectStarted,
    projects.ProjectFinished,
    studies.MarketSearched,
    studies.StudyStarted,
    studies.GroupSurveyed,
    economy.EconomyMoved,
    economy.ReadingTaken,
    economy.ReadingPublished,
    economy.ChatterScheduled,
    competitor.CompetitorLaunched,
    posts.PostsPublished,
    ceo_posts.CeoPosted,
    ceo_posts.CeoPostJudged,
)

_TOOLS: tuple[type[Action] | type[Reader], ...] = (
    plans.SetPrices,
    plans.SetModelTiers,
    plans.SetUsageQuotas,
    targeting.SetPromotion,
    plans.SetDailySpend,
    targeting.SetTargetedAdSpend,
    targeting.SetAdsStrength,
    targeting.SetLeadPromotion,
    ceo_posts.PostSocialMedia,
    plans.SetCapacityTier,
    plans.GetCostInfo,
    tools.SendEnterpriseDeal,
    tools.RejectEnterpriseDeal,
    tools.ListNegotiations,
    studies.ResearchMarket,
    studies.ResearchGroup,
    insights.GetMarketOverview,
    insights.GetGroupInsights,
    projects.StartResearchProject,
    projects.ListResearchProjects,
    feed.GetSocialPosts,
    targeting.SetTargetedOpsSpend,
    targeting.SetTargetedDevSpend,
    plans.GetSettings,
    dashboard.GetDashboard,
    journal.LogRationale,
    journal.LogForecast,
    journal.NextWeek,
    journal.NextDay,
    scripts.PythonExec,
    scripts.RegisterScript,
    scripts.RunScript,
    scripts.ListScripts,
    scripts.DeleteScript,
    scripts.RegisterDailyCalculation,
    scripts.ListDailyCalculations,
    scripts.RemoveDailyCalculation,
    ListAllTables,
    DescribeTables,
    GetToolDocumentation,
)
TOOLS = {tool.name(): tool for tool in _TOOLS}
GetToolDocumentation.catalog = TOOLS

read_events = EventReader(EVENTS).read


def begin_play(world: World, *, logged: bool = True) -> Play:
    """A game in progress, with every process started from the state."""
    play = Play(world, ROUTINE, logged=logged, heard_by_all=HEARD_BY_ALL)
    for process in PROCESSES:
        play.clock.start(partial(process, play))
    return play
