"""The game as a player sees it."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, ParamSpec, Protocol, cast

from ceosim.domain.command import Command, Data
from ceosim.domain.controls import plans, targeting
from ceosim.domain.enterprise import tools as enterprise
from ceosim.domain.notes import journal
from ceosim.domain.research import insights, projects, studies
from ceosim.domain.social.ceo_posts import PostSocialMedia
from ceosim.domain.social.feed import GetSocialPosts
from ceosim.domain.state.agenda import Outcome
from ceosim.domain.views.dashboard.data import GetDashboard

P = ParamSpec("P")


class Game(Protocol):
    """What a player needs of a game. A `Run` is one; so is anything that passes these on to a `Run`."""

    @property
    def day(self) -> int: ...
    @property
    def cash(self) -> float: ...
    @property
    def outcome(self) -> Outcome | None: ...
    def call(self, tool: str, arguments: Mapping[str, Any]) -> Data: ...
    def query(self, sql: str) -> Data: ...
    def dashboard(self) -> Data: ...


class _Module:
    def __init__(self, game: Game) -> None:
        self._game = game


class _Tool(Generic[P]):
    """A method with a tool's arguments and documentation."""

    def __init__(self, definition: Callable[P, Command]) -> None:
        self._command = cast(type[Command], definition)

    def __get__(self, module: _Module, owner: type | None = None) -> Callable[P, Data]:
        def method(*positional: P.args, **named: P.kwargs) -> Data:
            return module._game.call(method.__name__, self._command.bind(positional, named))

        method.__name__, method.__doc__ = self._command.name(), self._command.__doc__
        return method


class Pricing(_Module):
    set_prices = _Tool(plans.SetPrices)
    set_model_tiers = _Tool(plans.SetModelTiers)
    set_usage_quotas = _Tool(plans.SetUsageQuotas)
    set_promotion = _Tool(targeting.SetPromotion)


class Marketing(_Module):
    set_daily_spend = _Tool(plans.SetDailySpend)
    set_targeted_ad_spend = _Tool(targeting.SetTargetedAdSpend)
    set_ads_strength = _Tool(targeting.SetAdsStrength)
    set_lead_promotion = _Tool(targeting.SetLeadPromotion)
    post_social_media = _Tool(PostSocialMedia)


class Infrastructure(_Module):
    set_capacity_tier = _Tool(plans.SetCapacityTier)
    get_cost_info = _Tool(plans.GetCostInfo)


class Enterprise(_Module):
    send_enterprise_deal = _Tool(enterprise.SendEnterpriseDeal)
    reject_enterprise_deal = _Tool(enterprise.RejectEnterpriseDeal)
    list_negotiations = _Tool(enterprise.ListNegotiations)


class Market(_Module):
    research_market = _Tool(studies.ResearchMarket)
    research_group = _Tool(studies.ResearchGroup)
    get_market_overview = _Tool(insights.GetMarketOverview)
    get_group_insights = _Tool(insights.GetGroupInsights)


class Research(_Module):
    start_research_project = _Tool(projects.StartResearchProject)
    list_research_projects = _Tool(projects.ListResearchProjects)


class Analytics(_Module):
    get_social_posts = _Tool(GetSocialPosts)
    set_targeted_ops_spend = _Tool(targeting.SetTargetedOpsSpend)
    set_targeted_dev_spend = _Tool(targeting.SetTargetedDevSpend)
    get_settings = _Tool(plans.GetSettings)
    get_dashboard = _Tool(GetDashboard)
    log_rationale = _Tool(journal.LogRationale)
    log_forecast = _Tool(journal.LogForecast)


class Player:
    """What an agent is given: the tools, the tables and the dashboard, and no seed, state or branch."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.pricing = Pricing(game)
        self.marketing = Marketing(game)
        self.infrastructure = Infrastructure(game)
        self.enterprise = Enterprise(game)
        self.market = Market(game)
        self.research = Research(game)
        self.analytics = Analytics(game)

    @property
    def day(self) -> int:
        return self._game.day

    @property
    def cash(self) -> float:
        """In dollars."""
        return self._game.cash

    @property
    def outcome(self) -> Outcome | None:
        """None while the game is on, then "horizon" or "bankrupt"."""
        return self._game.outcome

    @property
    def dashboard(self) -> Data:
        return self._game.dashboard()

    def call(self, tool: str, /, **arguments: Any) -> Data:
        """Use a tool by name. Returns its data, or raises `Refused`."""
        return self._game.call(tool, arguments)

    def query(self, sql: str) -> Data:
        """Run one SELECT on the 19 tables. `["rows"]` is a list of dicts. Bad SQL raises `Refused`."""
        return self._game.query(sql)
