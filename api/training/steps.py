"""What a text environment gives back."""

from dataclasses import dataclass
from typing import Literal

from ceosim.domain.command import Data

Ending = Literal["horizon", "bankrupt", "abandoned", "cut_off"]


@dataclass(frozen=True)
class Opening:
    """How an episode's conversation begins."""

    messages: list[Data]  # the instructions, and the dashboard
    tools: list[Data]


@dataclass(frozen=True)
class Step:
    """What came of one turn. Only `messages` and `restart` are for the model to see."""

    messages: list[Data]  # to add to the conversation, after the model's reply
    reward: float  # in millions of dollars
    ending: Ending | None = None
    restart: list[Data] | None = None  # if a week has ended: what `ceosim episode` would replace the conversation with

    @property
    def done(self) -> bool:
        """Whether the episode is over, in any way."""
        return self.ending is not None

    @property
    def truncated(self) -> bool:
        """Whether it is over only because its weeks are up, while the game could go on."""
        return self.ending == "cut_off"
