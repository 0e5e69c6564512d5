"""The text environment as an OpenEnv server. Run this module to start one."""

import sys
from functools import partial
from typing import Any

import cyclopts
import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse

from ceosim.api.training.environment import TextEnvironment
from ceosim.domain.command import Data, require_among
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.extras import needs_extra_apart
from ceosim.replays.training.situations import Situation

try:
    from openenv.core import env_server as openenv
except ModuleNotFoundError:
    raise ImportError(needs_extra_apart("the OpenEnv server", "openenv")) from None

__all__ = ["create_app"]

_USUAL_SESSIONS = 256


class TurnAction(openenv.Action):
    """One turn: a list of tool calls in OpenAI's form, one call, or a whole assistant message."""

    tool_calls: Any = None  # unchecked here, because the game answers a malformed call


class TurnObservation(openenv.Observation):
    """The messages to add to the conversation. `tools` comes with a reset, and `restart` when a week has ended."""

    messages: list[Data]
    tools: list[Data] | None = None
    restart: list[Data] | None = None
    ending: str | None = None


class _Seat(openenv.Environment):
    """One client's text environment. A client chooses a seed or a situation, and nothing that could name a file."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, options: Data) -> None:
        super().__init__()
        self._game = TextEnvironment(**options)
        self._state = openenv.State()

    def reset(self, seed: int | None = None, episode_id: str | None = None, **given: Any) -> TurnObservation:
        require_among("argument of reset", given, ["seed", "episode_id", "situation"])
        state = openenv.State(episode_id=episode_id)
        opening = self._game.reset(_situation(given.get("situation"), seed), seed=seed)
        self._state = state
        return TurnObservation(messages=opening.messages, tools=opening.tools)

    def step(self, action: TurnAction, timeout_s: float | None = None, **_: Any) -> TurnObservation:
        step = self._game.step(action.tool_calls)
        self._state.step_count += 1
        return TurnObservation(
            messages=step.messages, restart=step.restart, ending=step.ending, reward=step.reward, done=step.done
        )

    @property
    def state(self) -> Any:
        return self._state

    def get_metadata(self) -> Any:
        return openenv.types.EnvironmentMetadata(
            name="ceosim", description="CEO-Bench: run a startup by calling tools."
        )

    def close(self) -> None:
        self._game.close()


def create_app(*, sessions: int = _USUAL_SESSIONS, **options: Any) -> Starlette:
    """An ASGI app for so many clients at once, each with a `TextEnvironment` of these options."""
    TextEnvironment(**options).reset(seed=0)  # so that the operator hears of a bad option, and not each client
    app: Starlette = openenv.create_fastapi_app(
        partial(_Seat, options), TurnAction, TurnObservation, whole_number("sessions", sessions, 1), env_name="ceosim"
    )
    app.add_exception_handler(Refused, _refusal)
    return app


def _situation(fields: object, seed: int | None) -> Situation | None:
    if fields is None:
        return None
    if not isinstance(fields, dict):
        raise Refused('a situation is an object, such as {"kind": "growth", "seed": 1, "held_out": false}.')
    if seed is not None:
        raise Refused("a situation has a seed of its own. Give the seed inside it.")
    require_among("field of a situation", fields, ["kind", "seed", "held_out"])
    return Situation(**fields)


def _refusal(_: Request, refusal: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(refusal)}, status_code=400)


def _serve(
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    sessions: int = _USUAL_SESSIONS,
    rules: str | None = None,
    scenario: str | None = None,
    days: int | None = None,
    weeks: int | None = None,
    reward: str | None = None,
    harness: str | None = None,
    turns_per_week: int | None = None,
) -> None:
    """Serve ceosim to OpenEnv's clients, who are not asked who they are. The game's options are TextEnvironment's."""
    game = {"rules": rules, "scenario": scenario, "days": days}
    episode = {"weeks": weeks, "reward": reward, "harness": harness, "turns_per_week": turns_per_week}
    options = {name: value for name, value in (game | episode).items() if value is not None}
    try:
        port = whole_number("port", port, 0, 65_535)
        app = create_app(sessions=sessions, **options)
    except Refused as refusal:
        sys.exit(f"Refused: {refusal}")
    uvicorn.run(app, host=host, port=port)


if __name__ == "__main__":
    cyclopts.run(_serve)
