"""How the economy reaches a group."""

from ceosim.domain.names import IS_ENTERPRISE
from ceosim.domain.scenario import Scenario
from ceosim.domain.state.business import Business
from ceosim.engine.kernels.compiled import inlined


@inlined
def economy_multiplier(business: Business, sensitivity: float, scenario: Scenario) -> float:
    """The economy's factor on something of this sensitivity. It follows the true index, not the published one."""
    economy = scenario.economy
    return max(economy.multiplier_min, 1 + sensitivity * (business.economy_index - economy.neutral) / economy.neutral)


@inlined
def budget_multiplier(group: int, business: Business, scenario: Scenario) -> float:
    """The economy's factor on a group's budgets."""
    if IS_ENTERPRISE[group] and not scenario.switches.enterprise_budgets_follow_economy:
        return 1.0
    return economy_multiplier(business, scenario.groups[group].budget_sensitivity, scenario)
