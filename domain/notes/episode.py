"""What is noted about a model that plays. None of it is part of the world."""

from typing import Literal

from msgspec import Struct

from ceosim.domain.play import Event

Ending = Literal["horizon", "bankrupt", "incomplete"]

WRITE_MEMORY = "write_memory"  # the harnesses' own tool, whose calls are noted as `MemorySaved`


class Prices(Struct, frozen=True):
    """What a model's tokens cost, in dollars per million."""

    input: float
    output: float
    cached: float


class EpisodeStarted(Event):
    """A model sat down to play, for the first time or after a break."""

    model: str
    harness: str
    scored: bool
    at: float  # seconds since the epoch
    reasoning_effort: str | None = None
    turns_per_week: int | None = None
    token_limit: int | None = None
    prices: Prices | None = None


class TurnTaken(Event, omit_defaults=True):
    """One reply of the model."""

    input_tokens: int  # cached ones included
    output_tokens: int  # reasoning included
    cost_dollars: float | None = None  # None when the model's prices are unknown


class MemorySaved(Event):
    """All that the model carries from one week to the next."""

    text: str


class EpisodeEnded(Event):
    """A model stopped playing."""

    ending: Ending
    at: float
    cause: str | None = None  # why it is incomplete


class GameAbandoned(Event):
    """A model did not end a week within its turns, and so scores nothing unless the game is played on."""


class HandedOver(Event):
    """An environment's player takes over here. What came before was played by another."""

    situation: str | None = None  # as Python would write it
