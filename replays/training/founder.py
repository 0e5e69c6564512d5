"""The player who runs a company until its situation has come about. There is one for each kind."""

from contextlib import suppress

from ceosim.domain.command import Data
from ceosim.domain.names import PLANS, WEEK_DAYS
from ceosim.domain.state.world import World
from ceosim.engine.dice import Draws
from ceosim.engine.errors import Refused
from ceosim.replays.agents.plan import capacities, smallest_tier
from ceosim.replays.run.player import Player

# The groups that a founder sells to, with the range of plan A's price and the least quota that suits them.
_MARKETS: tuple[tuple[tuple[str, ...], tuple[int, int], int], ...] = (
    (("S1",), (14, 28), 120),
    (("S2",), (40, 80), 250),
    (("S3",), (55, 100), 600),
    (("S1", "S2"), (20, 36), 250),
    (("S2", "S3"), (50, 90), 600),
)
_CHANNELS = ("social_media", "search_ads", "content_marketing", "referral_program")
_BUILDING_DAYS = 21  # of heavy development, with advertising from the second week
_SAFE_WEEKS = 12  # of cash


class Founder:
    """A plain, imperfect player, whose market, prices and spending are drawn. It plays by the tools alone."""

    first_days = (35, 84)  # the range of the first day on which the situation may begin

    def __init__(self, draws: Draws, last_day: int) -> None:
        self._draws = draws
        earliest, latest = (min(day, last_day) // WEEK_DAYS for day in self.first_days)
        self.first_day = WEEK_DAYS * draws.integer(earliest, latest)
        self._groups, self._prices, self._quota = _MARKETS[draws.integer(0, len(_MARKETS) - 1)]
        self._channel = _CHANNELS[draws.integer(0, len(_CHANNELS) - 1)]
        self._advertising = self._dollars(80, 400) / len(self._groups)
        self._upkeep = self._dollars(100, 600)
        self._development = dict.fromkeys(self._groups, self._upkeep)
        self._shared_development = self._dollars(0, 600)
        self._utilisation = draws.uniform(0.45, 0.7)
        self._support = draws.uniform(0.2, 0.35)  # dollars a day for each subscriber
        self._capacities: list[int] = []
        self._weeks: list[Data] = []  # the dashboard that each week began with

    def look(self, player: Player) -> None:
        """Read the dashboard, as each week begins."""
        self._weeks.append(player.dashboard)

    def has_arrived(self, player: Player, world: World) -> bool:
        """Whether the company now stands in this kind of situation. Only this test may know what is hidden."""
        raise NotImplementedError

    def take_turn(self, player: Player) -> None:
        """Make the week's decisions."""
        if player.day == 0:
            self._open(player)
        elif player.day == WEEK_DAYS:
            self._advertise(player)
        elif player.day == _BUILDING_DAYS:
            player.analytics.set_targeted_dev_spend(self._development)
        if step := self._board["last_step"]:
            self._serve(player, step["usage_units"] / step["days"])

    @property
    def _board(self) -> Data:
        return self._weeks[-1]

    @property
    def _subscribers(self) -> int:
        return int(self._board["individual_subscribers"])

    @property
    def _overload(self) -> float:
        return float(self._board["last_step"]["peak_overload"])

    @property
    def _weeks_of_cash(self) -> float:
        """How long the cash would last at last week's loss."""
        loss = self._weeks[-2]["cash"] - self._board["cash"]
        return float(self._board["cash"] / loss) if loss > 0 else float("inf")

    @property
    def _is_sound(self) -> bool:
        """Whether the company has no trouble with cash or capacity, so that the kinds stay apart."""
        return self._weeks_of_cash > _SAFE_WEEKS and not self._overload

    def _open(self, player: Player) -> None:
        draws = self._draws
        price, quota, tier = draws.uniform(*self._prices), self._quota * draws.uniform(1, 1.5), draws.integer(1, 2)
        factors = dict(zip(PLANS, (1, draws.uniform(1.4, 1.9), draws.uniform(2.3, 3.2)), strict=True))
        player.pricing.set_prices(**{plan: round(price * factor) for plan, factor in factors.items()})
        player.pricing.set_model_tiers(A=tier, B=tier + 1, C=tier + 2)
        player.pricing.set_usage_quotas(**{plan: int(round(quota * factor, -1)) for plan, factor in factors.items()})
        player.marketing.set_daily_spend(operations=self._dollars(100, 300), development=self._shared_development)
        player.analytics.set_targeted_dev_spend({group: self._dollars(5_000, 10_000) for group in self._groups})

    def _advertise(self, player: Player) -> None:
        player.marketing.set_targeted_ad_spend({self._channel: dict.fromkeys(self._groups, self._advertising)})

    def _serve(self, player: Player, daily_usage: float) -> None:
        config = self._board["config"]
        self._capacities = self._capacities or capacities(player)
        if (tier := smallest_tier(self._capacities, daily_usage, self._utilisation)) != config["capacity_tier"]:
            player.infrastructure.set_capacity_tier(tier)
        if (operations := round(self._support * self._subscribers, -1)) > config["daily_spend"]["operations"]:
            player.marketing.set_daily_spend(operations=operations)

    def _dollars(self, least: float, most: float) -> float:
        return round(self._draws.uniform(least, most), -1)


class Grower(Founder):
    """Has found a market, and has yet to make the most of it."""

    def has_arrived(self, player: Player, world: World) -> bool:
        month_ago, week = self._weeks[-5]["individual_subscribers"], self._board["last_step"]
        joined = week["new_individual_subscribers"]
        is_wanted = joined > max(0.2 * week["individual_leads"], 2 * week["cancellations"])
        return self._is_sound and is_wanted and self._subscribers >= 1.2 * month_ago


class Leader(Founder):
    """Spends on the quality that all groups share, which a competitor then copies."""

    first_days = (63, 63)  # the first launches copy the most

    def __init__(self, draws: Draws, last_day: int) -> None:
        super().__init__(draws, last_day)
        self._shared_development = self._dollars(2_500, 4_500)

    def has_arrived(self, player: Player, world: World) -> bool:
        launch, moderate = world.agenda.last_launch, world.scenario.competitor.severity_from[0]
        return self._is_sound and launch is not None and launch.day > world.day - WEEK_DAYS and launch.size >= moderate


class Miser(Founder):
    """Stops buying capacity, and advertises more."""

    def take_turn(self, player: Player) -> None:
        if player.day == max(2 * WEEK_DAYS, self.first_day - 3 * WEEK_DAYS):
            self._utilisation = self._draws.uniform(2, 3)
            self._advertising = round(self._advertising * self._draws.uniform(2, 3), -1)
            self._advertise(player)
        super().take_turn(player)

    def has_arrived(self, player: Player, world: World) -> bool:
        return self._weeks_of_cash > _SAFE_WEEKS and self._overload >= 0.25


class Spender(Founder):
    """Puts nearly all the cash into R&D and development."""

    first_days = (49, 84)

    def take_turn(self, player: Player) -> None:
        super().take_turn(player)
        if player.day == self.first_day - 3 * WEEK_DAYS:
            reserve = self._dollars(90_000, 160_000)
            tiers = player.research.list_research_projects()["tiers"]
            if affordable := [tier["tier"] for tier in tiers if tier["cost"] <= player.cash - reserve]:
                player.research.start_research_project(affordable[-1])
            income = self._board["mrr"] / 30
            player.marketing.set_daily_spend(development=round(income + player.cash / self._draws.uniform(40, 60), -1))

    def has_arrived(self, player: Player, world: World) -> bool:
        return 2 <= self._weeks_of_cash <= 5 and not self._overload


class Dealer(Founder):
    """Builds for enterprises too, and asks the first of them for too much."""

    first_days = (56, 84)

    def take_turn(self, player: Player) -> None:
        super().take_turn(player)
        weeks_left = (self.first_day - player.day) // WEEK_DAYS
        if weeks_left == 5:
            player.analytics.set_targeted_dev_spend(self._development | {"E1": self._dollars(6_000, 9_000)})
        elif weeks_left == 2:
            consumers = {self._channel: dict.fromkeys(self._groups, self._advertising)}
            player.marketing.set_targeted_ad_spend(consumers | {"linkedin": {"E1": self._dollars(2_000, 3_000)}})
        elif weeks_left == 1:
            player.analytics.set_targeted_dev_spend(self._development | {"E1": self._upkeep})
        if waiting := _awaiting_answer(player):
            with suppress(Refused):
                player.enterprise.send_enterprise_deal([[each, [["C", self._dollars(70, 110)]]] for each in waiting])

    def has_arrived(self, player: Player, world: World) -> bool:
        inbox = self._board["inbox"]
        return self._is_sound and inbox["threads_awaiting_you"] >= 3 and inbox["enterprise_replies"] > 0


def _awaiting_answer(player: Player) -> list[int]:
    return [
        each["customer_id"] for each in player.enterprise.list_negotiations()["negotiations"] if each["turn"] == "agent"
    ]


FOUNDERS: dict[str, type[Founder]] = {
    "growth": Grower,
    "rival_launch": Leader,
    "overload": Miser,
    "cash_crunch": Spender,
    "open_deals": Dealer,
}
