"""How a run went and how its player behaved, in one flat record."""

from ceosim.replays.reading.scoring.measures import Score
from ceosim.replays.reading.scoring.scorer import score

__all__ = ["Score", "score"]
