"""What is kept with a game but is no part of its world: commands, steps, memos and forecasts."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ceosim.domain.command import Action, Data, Decision, bad_value, require_among
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.play import Event
from ceosim.domain.state.world import World
from ceosim.domain.validation import reworded
from ceosim.engine.errors import RefusalKind, Refused

HORIZON_DAYS = {"cash_1wk": 7, "cash_4wk": 28, "cash_12wk": 84, "cash_26wk": 182}

Cash = Annotated[float, Meta(ge=-1e18, le=1e18)]


class CommandHandled(Event, omit_defaults=True):
    """The record of a tool call, which opens its entry in the log. A reader's result is not kept."""

    tool: str
    arguments: Data
    at: float  # seconds since the epoch
    cash_cents: int = 0  # afterwards
    result: Data | None = None
    refusal: str | None = None
    request_id: str | None = None
    refusal_kind: RefusalKind | None = None  # logs of release 0.1.0 have none


class StepRequested(Event, omit_defaults=True):
    """A request to play up to a day. It is logged first, so that a step that is cut short can be finished."""

    target_day: int
    request_id: str | None = None


class AnswerSaved(Event):
    """The answer to a reader or a step, kept for a repeat of the request since `CommandHandled` does not hold it."""

    request_id: str
    tool: str
    request_digest: str
    answer: Data


class MemoRecorded(Event):
    """The player's reasons, in its own words."""

    text: str
    context: Any = None


class Forecast(Struct, frozen=True):
    """A forecast of cash in dollars, with its 95% interval."""

    point: Cash
    lower: Cash
    upper: Cash


class ForecastsMade(Event):
    """The player's forecasts of cash. A later forecast on the same day replaces an earlier one."""

    by_horizon_days: dict[int, Forecast]


class LogRationale(Action):
    """Record a memo on why you are doing what you do, with any `context`. Free, and it changes nothing in the game."""

    module = "analytics"
    example = {"rationale": "Cutting prices, because most leads are lost."}

    rationale: str
    context: Any = None

    def decide(self, world: World) -> Decision:
        return Decision({"logged": True}, [_memo(self.rationale, self.context)])


class LogForecast(Action):
    """Record forecasts of cash, each as `{"point": ..., "lower": ..., "upper": ...}` for a 95% interval.

    `predictions` may have cash_1wk, cash_4wk, cash_12wk and cash_26wk. Free, and it changes nothing in the game.
    """

    module = "analytics"
    example = {"predictions": {"cash_1wk": {"point": 990_000, "lower": 980_000, "upper": 1_000_000}}}

    predictions: Data

    def decide(self, world: World) -> Decision:
        if not self.predictions:
            raise Refused(f"predictions needs at least one of: {', '.join(HORIZON_DAYS)}.").of_kind("bad_value")
        return Decision({"logged": True}, [_forecasts(self.predictions)])


class NextWeek(Action):
    """Record a rationale and four forecasts of cash, play seven days, and return the dashboard.

    `predictions` has cash_1wk, cash_4wk, cash_12wk and cash_26wk, each as `{"point": ..., "lower": ..., "upper": ...}`
    for a 95% interval. The step ends early at the horizon or on bankruptcy.
    """

    module = ""
    example = {
        "rationale": "Hold course.",
        "predictions": {name: {"point": 900_000, "lower": 700_000, "upper": 1_100_000} for name in HORIZON_DAYS},
    }

    rationale: str
    predictions: Data

    def decide(self, world: World) -> Decision:
        notes = [_memo(self.rationale), _forecasts(self.predictions)]
        if missing := [name for name in HORIZON_DAYS if name not in self.predictions]:
            raise bad_value("predictions", f"predictions lacks {', '.join(missing)}.")
        return Decision({}, [*notes, StepRequested(min(world.day + WEEK_DAYS, world.scenario.days))])


class NextDay(Action):
    """Play one day, or some other number of `days`, and return the dashboard.

    A `rationale` and `predictions`, as for `next_week`, are recorded if they are given.
    """

    module = ""
    example = {"days": 1}

    days: Annotated[int, Meta(ge=1)] = 1
    rationale: str | None = None
    predictions: Data | None = None

    def decide(self, world: World) -> Decision:
        notes: list[Event] = [] if self.rationale is None else [_memo(self.rationale)]
        notes += [_forecasts(self.predictions)] if self.predictions else []
        return Decision({}, [*notes, StepRequested(min(world.day + self.days, world.scenario.days))])


def _memo(rationale: str, context: Any = None) -> MemoRecorded:
    if not rationale.strip():
        raise bad_value("rationale", "rationale is blank.")
    return MemoRecorded(rationale, context)


def _forecasts(predictions: Data) -> ForecastsMade:
    require_among("horizon", predictions, list(HORIZON_DAYS), "predictions")
    forecasts = {}
    for name, given in predictions.items():
        try:
            forecast = msgspec.convert(given, Forecast, strict=False)  # numeric strings pass
        except msgspec.ValidationError as error:
            raise bad_value("predictions", f"predictions: {name}: {reworded(str(error).replace('$.', ''))}.") from None
        if not forecast.lower <= forecast.point <= forecast.upper:
            raise bad_value("predictions", f"predictions: {name} must have lower <= point <= upper.")
        forecasts[HORIZON_DAYS[name]] = forecast
    return ForecastsMade(forecasts)
