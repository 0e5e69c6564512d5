"""The part of `novamind-operation` that needs the engine. It is given an action, and its details as JSON."""

import json
import os
import sys
from contextlib import ExitStack, closing, nullcontext
from pathlib import Path

from ceosim.api.client._operation.sessions import Session
from ceosim.api.client._transport import PORT_VARIABLE, NovaMindAPIError
from ceosim.api.server.harness_game import HarnessGame
from ceosim.api.server.listening import catching_signals, listen, wait_for_end
from ceosim.api.server.session import SessionGame, create_session
from ceosim.api.server.takeover import end_earlier_server
from ceosim.engine.errors import Refused
from ceosim.replays.input.data_files import load_scenario

_IDLE_VARIABLE = "NOVAMIND_IDLE_SECONDS"
_IDLE_SECONDS = 900


def create(base: str, days: int, seed: int, cash: float, scenario: str, rules: str) -> None:
    """Start a session, and print its facts."""
    figures = load_scenario(rules.lower(), scenario, days=days, cash=cash)
    print(json.dumps(create_session(Path(base), figures, scenario, seed), indent=2))


def serve(folder: str, on_demand: bool) -> None:
    """Serve a session: for a command that needs a server, until it is idle, or else for a harness, which ends it."""
    session, idle_seconds = Session(Path(folder)), _idle_seconds() if on_demand else None
    with catching_signals() as signals, ExitStack() as until_saved, ExitStack() as serving:
        # A command that starts a server on demand holds the turn for it.
        with nullcontext() if on_demand else session.turn_to_start():
            if not on_demand:
                end_earlier_server(session)
            if running := session.server():
                raise Refused(f"session {session.id} already has a server, process {running['pid']}.")
            game = serving.enter_context(closing(SessionGame(session) if on_demand else HarnessGame(session)))
            serving.enter_context(listen(game, owns_process=True))
            port = int(game.environment[PORT_VARIABLE])
            until_saved.enter_context(session.announcing(port))
        print(json.dumps({"session_id": session.id, "port": port, "pid": os.getpid(), "status": "running"}), flush=True)
        wait_for_end(game, signals, idle_seconds)


def _idle_seconds() -> float:
    try:
        return float(os.environ.get(_IDLE_VARIABLE) or _IDLE_SECONDS)
    except ValueError:
        raise Refused(f"{_IDLE_VARIABLE} must be a number of seconds.") from None


if __name__ == "__main__":
    try:
        (create if sys.argv[1] == "create" else serve)(**json.loads(sys.argv[2]))
    except (Refused, NovaMindAPIError, OSError) as error:
        sys.exit(f"Error: {error}")
