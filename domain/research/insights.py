"""What the player is told about the market."""

from collections.abc import Callable

from ceosim.domain.command import Data, Past, Reader, require_known_groups
from ceosim.domain.names import GROUP_INDEX, IS_ENTERPRISE
from ceosim.domain.outside.economy import publication
from ceosim.domain.scenario.customers import GroupFigures
from ceosim.domain.state.world import World
from ceosim.engine.dice import Draws

Blur = Callable[[float, int], float]  # a true value and its number among the figures, to an estimate


class GetMarketOverview(Reader):
    """List the known groups with how well each is known, the number still hidden, and the latest economic reading.

    Free. `macroeconomic` is null until the first reading is published on day 31; readings are 30 days old.
    """

    module = "market"

    def read(self, world: World, past: Past) -> Data:
        known, reading = sorted(world.known_groups()), world.agenda.published
        return {
            "known_groups": [_heading(world, group_id) for group_id in known],
            "undiscovered_count": len(GROUP_INDEX) - len(known),
            "macroeconomic": publication(reading, world.scenario.economy).shown() if reading else None,
        }


class GetGroupInsights(Reader):
    """Estimate a known group's budget, usage, required quality, size and influence on other groups. Free.

    Each figure may be off by up to the stated `noise`. They stand as of the group's discovery or its latest study, so
    asking again gives the same answer.
    """

    module = "market"
    example = {"group_id": "S1"}

    group_id: str

    def read(self, world: World, past: Past) -> Data:
        require_known_groups(world, [self.group_id])
        index, discovery = GROUP_INDEX[self.group_id], world.scenario.discovery
        survey = world.groups[index].survey
        noise = discovery.levels[survey.level - 1].noise

        def blur(value: float, figure: int) -> float:
            return value * (1 + Draws(survey.noise_key, figure).uniform(-noise, noise))

        return _heading(world, self.group_id) | {
            "estimates": _estimates(world, index, blur),
            "network_influence": _influence(world, index, "referrals", discovery.referrals_shown_above, blur, 100),
            "reputation_influence": _influence(
                world, index, "reputation_spread", discovery.reputation_shown_above, blur, 200
            ),
        }


def _heading(world: World, group_id: str) -> Data:
    index = GROUP_INDEX[group_id]
    level = world.groups[index].survey.level
    return {
        "group_id": group_id,
        "group_name": world.scenario.groups[index].name,
        "segment": "Enterprise" if IS_ENTERPRISE[index] else "Individual",
        "info_level": level,
        "noise": f"±{world.scenario.discovery.levels[level - 1].noise:.0%}",
    }


def _estimates(world: World, index: int, blur: Blur) -> Data:
    survey, figures = world.groups[index].survey, world.scenario.groups[index]
    estimates: Data = {
        "willingness_to_pay": round(blur(survey.budget, 1), 2),
        "usage_volume": round(blur(figures.usage.mean, 2), 1),
        "quality_floor_q_min": round(blur(survey.quality_floor, 3), 3),
        "contract_lockin_aversion": round(blur(figures.lock_in, 6), 5),
        "market_cap": max(1, int(blur(survey.market_size, 4))),
        "annual_market_cap_growth_rate": round(blur(figures.market_growth, 5), 4),
    }
    if IS_ENTERPRISE[index]:
        fewest_seats = max(1, int(blur(figures.seats.low, 7)))
        estimates["seat_range"] = [fewest_seats, max(fewest_seats, int(blur(figures.seats.high, 8)))]
        estimates["decision_rounds"] = max(1, int(blur(figures.turn_limit.mean, 9)))
        estimates["avg_response_days"] = max(1.0, round(blur(figures.reply_delay.mean, 10), 1))
    return estimates


def _influence(world: World, index: int, matrix: str, shown_above: float, blur: Blur, first_figure: int) -> Data:
    groups: tuple[GroupFigures, ...] = world.scenario.groups
    others = {name: GROUP_INDEX[name] for name in world.known_groups() if GROUP_INDEX[name] != index}

    def listed(weight_of: Callable[[int], float], first: int) -> dict[str, float]:
        shown = {name: other for name, other in others.items() if weight_of(other) > shown_above}
        weights = {name: round(blur(weight_of(other), first + other), 4) for name, other in shown.items()}
        return dict(sorted(weights.items(), key=lambda item: -item[1]))

    return {
        "outgoing": listed(lambda other: getattr(groups[index], matrix)[other], first_figure),
        "incoming": listed(lambda other: getattr(groups[other], matrix)[index], first_figure + len(groups)),
    }
