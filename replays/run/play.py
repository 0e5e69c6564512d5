"""Playing a run under an agent."""

from collections.abc import Callable

from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.validation import whole_number
from ceosim.replays.run.player import Player
from ceosim.replays.run.run import OnDay, Run

# Called on each decision day. It may return the number of days until it wants to be called next.
Agent = Callable[[Player], object]


def play(
    run: Run, agent: Agent, *, every: int = WEEK_DAYS, until: int | None = None, on_day: OnDay | None = None
) -> None:
    """Call the agent today, and then on the days that `every` divides, until a day or the game's end."""
    every = whole_number("every", every, 1)
    last_day = run.world.scenario.days if until is None else whole_number("until", until, 0)
    player = Player(run)
    while run.day < last_day and not run.outcome:
        day, wish = run.day, agent(player)
        if run.day == day:  # unless the agent stepped by itself, with `next_week`
            days = wish if type(wish) is int else every - day % every
            run.step(min(whole_number("the days that an agent returns", days, 1), last_day - day), on_day=on_day)
