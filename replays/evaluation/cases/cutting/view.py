"""The facts of a case. They are read through a `Player`, so nothing hidden can get into a text."""

from msgspec import Struct

from ceosim.domain.command import Data
from ceosim.replays.run.player import Player

RECENT_DAYS = 28
_MOST_GROUPS = 3


class Group(Struct, frozen=True):
    """A customer group, as the player can know it."""

    id: str
    name: str
    subscribers: int
    estimates: Data
    noise: str

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


class View(Struct, frozen=True):
    """What the player can know on the day of a case."""

    board: Data
    settings: Data
    costs: Data
    project: Data  # the cheapest tier of R&D
    booked: dict[str, float]  # dollars by the ledger's category, in the recent days
    subscribers_by_plan: dict[str, int]
    leads: int  # this and the next two in the recent days
    sign_ups: int
    cancellations: int
    daily_units: float  # in the last week
    groups: list[Group]  # of individuals, the largest first
    news: str | None

    @property
    def advertising(self) -> dict[str, dict[str, float]]:
        """Dollars a day, by channel and group."""
        spend = self.settings["targeted_ad_spend"]["targeted_spend"]
        return {channel: dict(groups) for channel, groups in spend.items() if any(groups.values())}

    @property
    def ad_budget(self) -> float:
        return sum(sum(groups.values()) for groups in self.advertising.values())

    @property
    def aimed_development(self) -> dict[str, float]:
        return dict(self.settings["targeted_dev_spend"]["targeted_spend"])

    @property
    def prices(self) -> dict[str, float]:
        """Of the plans that have one."""
        return {plan: price for plan, price in self.settings["prices"].items() if price}


def look(player: Player) -> View:
    """Read the facts of a case from a game."""

    def pairs(sql: str) -> Data:
        return {row["name"]: row["figure"] for row in player.query(sql)["rows"]}

    def figure(sql: str) -> int:
        return int(player.query(sql)["rows"][0]["figure"] or 0)

    since, count = player.day - RECENT_DAYS, "COUNT(*) AS figure FROM subscriptions"
    live = "WHERE status = 'subscribed' GROUP BY 1"
    joined = f"{count} JOIN customers USING (customer_id)"
    by_group = pairs(f"SELECT group_id AS name, {joined} {live}")
    newcomers = pairs(f"SELECT status AS name, {joined} WHERE created_day > {since} GROUP BY 1")
    posts = player.analytics.get_social_posts(days=RECENT_DAYS, limit=200)["posts"]
    return View(
        board=player.dashboard,
        settings=player.analytics.get_settings(),
        costs=player.infrastructure.get_cost_info(),
        project=min(player.research.list_research_projects()["tiers"], key=lambda tier: tier["cost"]),
        booked=pairs(f"SELECT category AS name, SUM(amount) AS figure FROM ledger WHERE day > {since} GROUP BY 1"),
        subscribers_by_plan=pairs(f"SELECT plan AS name, {count} {live}"),
        leads=sum(newcomers.values()),
        sign_ups=newcomers.get("subscribed", 0) + newcomers.get("cancelled", 0),
        cancellations=figure(f"SELECT {count} WHERE end_day > {since} AND status = 'cancelled'"),
        daily_units=figure(f"SELECT AVG(total_usage_units) AS figure FROM service_day WHERE day > {player.day - 7}"),
        groups=_groups(player, by_group),
        news=next((post["content"] for post in posts if not post["persona_name"]), None),
    )


def _groups(player: Player, subscribers: dict[str, int]) -> list[Group]:
    known = player.market.get_market_overview()["known_groups"]
    ids = [group["group_id"] for group in known if group["segment"] == "Individual"]
    ids.sort(key=lambda group: (-subscribers.get(group, 0), len(group)))
    insights = {group: player.market.get_group_insights(group) for group in ids[:_MOST_GROUPS]}
    return [
        Group(group, told["group_name"], subscribers.get(group, 0), told["estimates"], told["noise"])
        for group, told in insights.items()
    ]
