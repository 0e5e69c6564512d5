"""The game as a player sees it."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Any, Concatenate, ParamSpec, Protocol, cast, get_type_hints

from msgspec import NODEFAULT
from msgspec.structs import fields

from ceosim.domain.command import Command, Data
from ceosim.domain.controls import plans, targeting
from ceosim.domain.enterprise import tools as enterprise
from ceosim.domain.notes import journal
from ceosim.domain.research import insights, projects, studies
from ceosim.domain.social.ceo_posts import PostSocialMedia
from ceosim.domain.state.agenda import Outcome
from ceosim.domain.views.dashboard.data import GetDashboard
from ceosim.domain.views.feed import GetSocialPosts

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


def _tool(definition: Callable[P, Command]) -> Callable[Concatenate[_Module, P], Data]:
    """The method that calls a tool. It shows the tool's arguments and manual, and leaves all checking to the tool."""
    command = cast(type[Command], definition)
    name = command.name()

    def method(module: _Module, /, *positional: P.args, **named: P.kwargs) -> Data:
        return module._game.call(name, command.bind(positional, named))

    method.__name__ = method.__qualname__ = name
    method.__doc__ = command.__doc__
    vars(method)["__signature__"] = _signature(command)
    return method


def _signature(command: type[Command]) -> Signature:
    types = get_type_hints(command)  # without the bounds, which the manual states in words
    parameters = [Parameter("self", Parameter.POSITIONAL_ONLY)]
    for field in fields(command):
        default = field.default if field.default_factory is NODEFAULT else field.default_factory()
        parameters.append(
            Parameter(
                field.encode_name,
                Parameter.POSITIONAL_OR_KEYWORD,
                default=Parameter.empty if field.required else default,
                annotation=types[field.name],
            )
        )
    return Signature(parameters, return_annotation=Data)


class Pricing(_Module):
    """The tools for prices, models, quotas and promotions."""

    set_prices = _tool(plans.SetPrices)
    set_model_tiers = _tool(plans.SetModelTiers)
    set_usage_quotas = _tool(plans.SetUsageQuotas)
    set_promotion = _tool(targeting.SetPromotion)


class Marketing(_Module):
    """The tools for spending, advertising and posts."""

    set_daily_spend = _tool(plans.SetDailySpend)
    set_targeted_ad_spend = _tool(targeting.SetTargetedAdSpend)
    set_ads_strength = _tool(targeting.SetAdsStrength)
    set_lead_promotion = _tool(targeting.SetLeadPromotion)
    post_social_media = _tool(PostSocialMedia)


class Infrastructure(_Module):
    """The tools for capacity and its costs."""

    set_capacity_tier = _tool(plans.SetCapacityTier)
    get_cost_info = _tool(plans.GetCostInfo)


class Enterprise(_Module):
    """The tools for negotiating with enterprises."""

    send_enterprise_deal = _tool(enterprise.SendEnterpriseDeal)
    reject_enterprise_deal = _tool(enterprise.RejectEnterpriseDeal)
    list_negotiations = _tool(enterprise.ListNegotiations)


class Market(_Module):
    """The tools for finding and studying customer groups."""

    research_market = _tool(studies.ResearchMarket)
    research_group = _tool(studies.ResearchGroup)
    get_market_overview = _tool(insights.GetMarketOverview)
    get_group_insights = _tool(insights.GetGroupInsights)


class Research(_Module):
    """The tools for R&D projects."""

    start_research_project = _tool(projects.StartResearchProject)
    list_research_projects = _tool(projects.ListResearchProjects)


class Analytics(_Module):
    """The tools for watching the company, targeted spending and the journal."""

    get_social_posts = _tool(GetSocialPosts)
    set_targeted_ops_spend = _tool(targeting.SetTargetedOpsSpend)
    set_targeted_dev_spend = _tool(targeting.SetTargetedDevSpend)
    get_settings = _tool(plans.GetSettings)
    get_dashboard = _tool(GetDashboard)
    log_rationale = _tool(journal.LogRationale)
    log_forecast = _tool(journal.LogForecast)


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
        """The number of days played."""
        return self._game.day

    @property
    def cash(self) -> float:
        """The company's cash, in dollars."""
        return self._game.cash

    @property
    def outcome(self) -> Outcome | None:
        """None while the game is on, then "horizon" or "bankrupt"."""
        return self._game.outcome

    @property
    def dashboard(self) -> Data:
        """The company at a glance, as the latest step left it."""
        return self._game.dashboard()

    def call(self, tool: str, /, **arguments: Any) -> Data:
        """Use a tool by name. Returns its data, or raises `Refused`."""
        return self._game.call(tool, arguments)

    def query(self, sql: str) -> Data:
        """Run one SELECT on the 19 tables. `["rows"]` is a list of dicts. Bad SQL raises `Refused`."""
        return self._game.query(sql)
