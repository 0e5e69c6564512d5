"""How a run went and how its player behaved, in one flat record."""

from ceosim.replays.scoring.measures import Score
from ceosim.replays.scoring.scorer import score

__all__ = ["Score", "score"]
