"""The HTTP server that `novamind_api` and `novamind-operation` talk to."""

from typing import TYPE_CHECKING, Any

from ceosim.api.server.game import ServedGame as ServedGame
from ceosim.replays.run.scored import create_scored_run as create_scored_run

if TYPE_CHECKING:
    from ceosim.api.server.listening import serve as serve
else:

    def __getattr__(name: str) -> Any:
        """`serve` is imported on first use, so that a game played through direct tools loads no web server."""
        if name != "serve":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ceosim.api.server.listening import serve

        return serve
