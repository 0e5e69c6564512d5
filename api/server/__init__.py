"""The HTTP server that `novamind_api` and `novamind-operation` talk to."""

from ceosim.api.server.game import ServedGame as ServedGame
from ceosim.api.server.listening import serve as serve
from ceosim.replays.run.scored import create_scored_run as create_scored_run
