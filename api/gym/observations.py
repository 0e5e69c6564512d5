"""The dashboard as arrays, in its own units."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ceosim.domain.command import Data
from ceosim.domain.names import GROUPS, PLANS

Observation = dict[str, NDArray[np.float64]]

_LARGEST = 1e18  # above any cash that the game can hold
_STANDING = ("day", "cash", "mrr", "individual_subscribers", "enterprise_accounts", "enterprise_seats", "open_issues")
_LAST_STEP = (
    "usage_units",
    "individual_leads",
    "enterprise_leads",
    "new_individual_subscribers",
    "new_enterprise_seats",
    "cancellations",
    "upgrades",
    "downgrades",
    "peak_overload",
    "downtime_minutes",
    "peak_p95_ms",
    "peak_error_rate",
)


def observe(board: Data) -> Observation:
    """A dashboard as named arrays of floats."""
    config, quality = board["config"], board["quality"]["by_group"]
    figures: dict[str, Any] = {
        **{name: board[name] for name in _STANDING},
        **{name: board["last_step"][name] if board["last_step"] else 0 for name in _LAST_STEP},
        **{name: list(config[name].values()) for name in ("prices", "model_tiers", "usage_quotas", "daily_spend")},
        "capacity_tier": config["capacity_tier"],
        "days_left": board["days"] - board["day"],
        "threads_awaiting_you": board["inbox"]["threads_awaiting_you"],
        "known_groups": [group in quality for group in GROUPS],
        "quality": [[quality[group][plan] if group in quality else 0 for plan in PLANS] for group in GROUPS],
    }
    return {name: np.array(value, dtype=np.float64, ndmin=1) for name, value in figures.items()}


def space_of(observation: Observation) -> spaces.Space[Any]:
    """The Gymnasium space that holds observations of this shape."""
    least = {"cash": -_LARGEST}
    return spaces.Dict(
        {name: spaces.Box(least.get(name, 0), _LARGEST, array.shape, np.float64) for name, array in observation.items()}
    )
