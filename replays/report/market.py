"""The market that a run was played in, as it was on each day. An experimenter may have changed it in mid-game."""

import numpy as np

from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.names import GROUP_COUNT
from ceosim.replays.reading.figures import logged_figures
from ceosim.replays.reading.series import Column, Series
from ceosim.replays.reading.truth import truth
from ceosim.replays.run.history import History


class Market:
    """The hidden figures that a report draws. Each array has a row for each day."""

    def __init__(self, history: History, series: Series) -> None:
        rows = list(truth(history))[: series.days * GROUP_COUNT]

        def by_group(name: str) -> Column:
            return np.array([row[name] for row in rows], np.float64).reshape(series.days, GROUP_COUNT)

        self.group_names: list[str] = [row["name"] for row in rows[-GROUP_COUNT:]]
        self.sizes = by_group("market_size")
        self.quality_floors, self.quality_ceilings = by_group("quality_floor"), by_group("quality_ceiling")
        self.surge_factors = by_group("surge_factor")[:, 0]
        self.plan_factors = np.empty(series.model_tiers.shape)  # what each plan's model tier multiplies quality by
        # A change of scenario comes after its day has closed.
        changes = [(day + 1, event) for day, event in history.events(frozenset({ScenarioChanged}))]
        for first_day, event in ((0, history.start), *changes):
            factors = np.array([tier.quality_factor for tier in logged_figures(event).model_tiers])
            self.plan_factors[first_day:] = factors[series.model_tiers[first_day:] - 1]
