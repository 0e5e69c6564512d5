"""The games that built-in agents are playing. They belong to the app, and go on when their page is closed."""

from dataclasses import dataclass, field

from nicegui import background_tasks

from ceosim.api import Cancelled, Refused, Simulation
from ceosim.api.app.work import Job, off_loop


@dataclass
class AgentGame:
    """A game under way, or one that has failed."""

    job: Job = field(default_factory=Job)
    failure: str | None = None


games_in_hand: dict[str, AgentGame] = {}


def play_in_background(name: str, sim: Simulation, agent: str) -> None:
    """Let an agent play a new game to its end, and close it. A game that is cancelled is kept as far as it came."""
    game = games_in_hand[name] = AgentGame()

    def play() -> None:
        with sim:
            try:
                sim.play(agent, on_progress=game.job.report)
            except Cancelled:
                sim.resume()

    async def see_through() -> None:
        try:
            await off_loop(play, must_finish=True)
        except (Refused, OSError) as error:
            game.failure = str(error)
        finally:
            if not game.failure:
                games_in_hand.pop(name, None)

    background_tasks.create(see_through(), name=f"play {name}")
