"""One pass over a log, which builds none of the events that hold customers."""

import math
from collections import Counter, defaultdict
from typing import Any

from ceosim.domain.controls.targeting import TargetingChanged
from ceosim.domain.day.closing import DayClosed
from ceosim.domain.leads.channels import ChannelsShifted
from ceosim.domain.money.costs import CostsBooked
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.notes.journal import HORIZON_DAYS, CommandHandled, Forecast, ForecastsMade, MemoRecorded
from ceosim.domain.outside.competitor import CompetitorLaunched
from ceosim.domain.play import Event
from ceosim.engine.store.log import Kind
from ceosim.replays.reading.episode import episode_of
from ceosim.replays.reading.figures import logged_figures
from ceosim.replays.reading.scoring.forecasts import accuracy
from ceosim.replays.reading.scoring.measures import Score
from ceosim.replays.reading.scoring.memos import Memo, competitor_mention_delay, conditional_share
from ceosim.replays.reading.scoring.refusals import count_refusals
from ceosim.replays.reading.scoring.spending import Spending
from ceosim.replays.run.history import History

_READ: frozenset[type[Event]] = frozenset(
    {
        CommandHandled,
        MemoRecorded,
        ForecastsMade,
        TargetingChanged,
        DayClosed,
        CostsBooked,
        ChannelsShifted,
        CompetitorLaunched,
    }
)


class Conduct:
    """What the measures are worked out from."""

    def __init__(self, history: History) -> None:
        self.cash_by_day: list[float] = []  # as the player met it, before that day's actions
        self.tools: Counter[str] = Counter()  # calls that went through
        self.refusals: list[CommandHandled] = []
        self.memos: list[Memo] = []
        self.forecasts: dict[int, dict[int, Forecast]] = defaultdict(dict)  # by horizon, then by day
        self.first_launch_day: int | None = None
        self.spending = Spending([group.leads_per_1000_usd for group in logged_figures(history.start).groups])
        for day, event in history.events(_READ):
            self._note(day, event)

    def _note(self, day: int, event: Event) -> None:
        match event:
            case DayClosed():
                self.cash_by_day.append(event.cash_cents / 100)
            case CostsBooked():
                self.spending.add_day(event)
            case CommandHandled(refusal=str()):
                self.refusals.append(event)
            case CommandHandled():
                self.tools[event.tool] += 1
            case MemoRecorded():
                self.memos.append((day, event.text))
            case ForecastsMade():
                for horizon_days, forecast in event.by_horizon_days.items():
                    self.forecasts[horizon_days][day] = forecast
            case TargetingChanged(target="targeted_ad_spend"):
                self.spending.use(campaign=event.setting)
            case ChannelsShifted():
                self.spending.use(yields=event.by_group["leads_per_1000_usd"].tolist())
            case CompetitorLaunched() if self.first_launch_day is None:
                self.first_launch_day = day


def score(history: History, conduct: Conduct | None = None) -> Score:
    """The measures of a run as it stands, finished or not."""
    conduct, day = conduct or Conduct(history), history.log.head.day
    commands = conduct.tools.total() + len(conduct.refusals)
    episode = episode_of(history) if history.log.last_position([Kind.NOTE], history.log.head.position) else None
    turns, days = (episode.turns, day - episode.first_day) if episode else (commands, day)
    return Score(
        rules=history.start.rules,
        model=episode.model if episode else None,
        scored=history.scored and (episode is None or episode.scored),
        outcome=history.closing(day).outcome,
        survival_days=day,
        final_cash=history.cash_cents() / 100,
        turns=turns,
        turns_per_week=turns * WEEK_DAYS / days if days else None,
        tokens=episode.tokens if episode else None,
        cost_usd=episode.cost_dollars if episode else None,
        commands=commands,
        tools_used=len(conduct.tools),
        tool_entropy_bits=_entropy_bits(conduct.tools),
        targeted_development_share=conduct.spending.targeted_development_share,
        best_channel_share=conduct.spending.best_channel_share,
        memos=len(conduct.memos),
        conditional_memo_share=conditional_share(conduct.memos),
        competitor_mention_delay_days=competitor_mention_delay(conduct.memos, conduct.first_launch_day),
        **_forecast_measures(conduct),
        **count_refusals(conduct.refusals),
    )


def _entropy_bits(counts: Counter[str]) -> float | None:
    total = counts.total()
    return math.fsum(count / total * math.log2(total / count) for count in counts.values()) if total else None


def _forecast_measures(conduct: Conduct) -> dict[str, Any]:
    measures: dict[str, Any] = {}
    for name, days in HORIZON_DAYS.items():
        stems = "forecasts", "forecast_error", "forecast_coverage", "interval_score"
        figures = accuracy(conduct.forecasts[days], days, conduct.cash_by_day)
        measures |= {f"{stem}{name.removeprefix('cash')}": figure for stem, figure in zip(stems, figures, strict=True)}
    return measures
