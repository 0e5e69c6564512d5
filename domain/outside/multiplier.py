"""How the economy reaches a group."""

from ceosim.domain.scenario import Scenario
from ceosim.domain.state.market import Market
from ceosim.engine.compiled import rule


@rule
def economy_multiplier(market: Market, sensitivity: float, rules: Scenario) -> float:
    """It follows the true daily index, not the published one."""
    economy = rules.economy
    return max(economy.multiplier_min, 1 + sensitivity * (market.economy_index - economy.neutral) / economy.neutral)
