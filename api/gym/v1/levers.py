"""The levers of an action. Each is a number from -1 to 1, and at 0 it leaves things as they are."""

import math
from typing import Any

import numpy as np

from ceosim.domain.names import CHANNELS, GROUPS
from ceosim.engine.errors import Refused

Positions = dict[str, float]

# The groups that share a lever.
SEGMENT_OF = {group: "enterprises" if "E" in group else "discovered" if "D" in group else group for group in GROUPS}
SEGMENTS = ("S1", "S2", "S3", "discovered", "enterprises")

LEVERS = (
    "price",
    "quota",
    "model_tier",
    "capacity",
    "support",
    "development",
    *(f"development.{segment}" for segment in SEGMENTS),
    *(f"advertising.{segment}" for segment in SEGMENTS),
    *(f"channel.{channel}" for channel in CHANNELS),
    *(f"promotion.{segment}" for segment in SEGMENTS if segment != "enterprises"),
    "research_project",
    "research_market",
    "deals",
    "deal_price",
)

THRESHOLD = 0.5  # a lever that is a switch acts only beyond this


def lever_by_group(purpose: str) -> dict[str, str]:
    """The name of each group's lever for a purpose, for the groups that have one."""
    return {group: name for group, segment in SEGMENT_OF.items() if (name := f"{purpose}.{segment}") in LEVERS}


def positions_of(action: Any) -> Positions:
    """Each lever's position, by its name. A number beyond -1 or 1 counts as that."""
    try:
        vector = np.asarray(action)
    except ValueError:
        vector = np.asarray(None)
    if vector.dtype.kind not in "fiu":
        raise Refused(f"an action is {len(LEVERS)} numbers, not {action!r:.60}.")
    if vector.shape != (len(LEVERS),):
        raise Refused(f"an action has the shape ({len(LEVERS)},), not {vector.shape}.")
    numbers = vector.clip(-1.0, 1.0).tolist()  # NumPy 2.0 refuses a whole -1 for unsigned numbers
    if math.isnan(sum(numbers)):
        raise Refused(f"the action's lever {LEVERS[np.isnan(vector).argmax()]} is NaN.")
    return dict(zip(LEVERS, numbers, strict=True))


def direction(position: float) -> int:
    """Which way a switch is thrown: -1, 0 or 1."""
    return (position > THRESHOLD) - (position < -THRESHOLD)
