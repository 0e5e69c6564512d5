"""What is being asked, and its place in the address. It holds what was typed, and so may not be fit to ask yet."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from ceosim.api import built_in_agents
from ceosim.api.app.forms.draft import Place
from ceosim.api.app.frame import Visit, address
from ceosim.api.results import RunInfo

FUTURES = {0: "This run's own luck", 10: "10 futures", 20: "20 futures", 50: "50 futures", 200: "200 futures"}
DAYS_AHEAD = {7: "1 week", 28: "4 weeks", 91: "13 weeks", 182: "26 weeks", 0: "To the end"}

_FIRST_LOOK_DAY = 56  # by then a company has customers, and is still small enough to be played quickly


@dataclass
class Question:
    """Changes on a day, and how to play on from them. With no `agent` the recorded actions follow."""

    day: int
    typed: dict[str, dict[Place, str]] = field(default_factory=dict)  # by tool
    drops: list[str] = field(default_factory=list)
    shocks: dict[int, float] = field(default_factory=dict)
    agent: str = ""
    futures: int = 20
    days_ahead: int = 91

    @classmethod
    def in_address(cls, visit: Visit, info: RunInfo) -> Self:
        """The question that an address holds. Whatever the page would not offer is left out."""
        day, last_day = visit.number("day"), last_day_to_ask(info)
        if day is None or day > last_day:
            day = min(_FIRST_LOOK_DAY, last_day // 2) if info["outcome"] else last_day
        question = cls(day, drops=list(dict.fromkeys(visit.query.getlist("drop"))))
        for setting in visit.query.getlist("set"):
            key, _, text = setting.partition(":")
            tool, *place = key.split(".")
            question.typed.setdefault(tool, {})[tuple(place)] = text
        for shock in visit.query.getlist("shock"):
            its_day, _, size = shock.partition(":")
            with suppress(ValueError):
                question.shocks[int(its_day)] = float(size)
        if (agent := visit.query.get("agent", "")) in built_in_agents():  # and so never a file
            question.agent = agent
        if (futures := visit.number("futures")) in FUTURES:
            question.futures = futures
        if (days_ahead := visit.number("ahead")) in DAYS_AHEAD:
            question.days_ahead = days_ahead
        return question

    def address(self, run: str) -> str:
        """The address that leads back to this question."""
        usual = Question(self.day)
        return address(
            "/whatif",
            run=run,
            day=self.day,
            set=[f"{'.'.join((tool, *at))}:{text}" for tool, typed in self.typed.items() for at, text in typed.items()],
            drop=self.drops,
            shock=[f"{day}:{size}" for day, size in self.shocks.items()],
            agent=self.agent or None,
            futures=None if self.futures == usual.futures else self.futures,
            ahead=None if self.days_ahead == usual.days_ahead else self.days_ahead,
        )

    def until(self, info: RunInfo) -> int:
        """The day on which cash is compared."""
        return min(info["days"], self.day + (self.days_ahead or info["days"]))


@dataclass(frozen=True)
class Asked:
    """A question as it was put to the game. All of its decisions have been made or left out by `settled_day`."""

    day: int
    until: int
    settled_day: int
    do: list[str]
    drop: list[str]
    shocks: dict[int, float]
    agent: str | None
    futures: int
    words: list[str]


def last_day_to_ask(info: RunInfo) -> int:
    """Nothing can be done on the day that a game ended."""
    return info["day"] - bool(info["outcome"])
