"""A post-mortem of a run. Unlike the other readers it folds the log into a world, so it needs the run's own rules."""

from ceosim.replays.reading.why.post_mortem import departures, lost_leads, why
from ceosim.replays.reading.why.result import Loss, Why

__all__ = ["Loss", "Why", "departures", "lost_leads", "why"]
