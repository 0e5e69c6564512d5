"""Starting the app."""

import webbrowser
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.engine.errors import Refused
from ceosim.engine.extras import needs_extra

USUAL_PORT = 8642  # so that bookmarks outlast a restart


def app(
    folder: Annotated[Path, Parameter(help="The folder of runs. It is made with the first game.")] = Path("runs"),
    /,
    *,
    port: Annotated[int | None, Parameter(help=f"On 127.0.0.1; by default {USUAL_PORT}, or else a free one.")] = None,
    open: Annotated[bool, Parameter(help="Open the address in your browser.")] = False,
) -> None:
    """Prints the address, with its token, and serves until Ctrl-C."""
    if not find_spec("nicegui"):
        raise Refused(needs_extra("ceosim app", "app"))
    from ceosim.api.app.folder import Folder
    from ceosim.api.app.server import serve_app
    from ceosim.api.server.listening import listening_socket

    def announce(address: str) -> None:
        print(f"The runs in {folder} are at {address}\nCtrl-C stops the app.", flush=True)
        if open:
            webbrowser.open(address)

    runs = Folder(folder)
    with ExitStack() as opened:
        try:
            listener = opened.enter_context(listening_socket(None, USUAL_PORT if port is None else port))
        except Refused as refusal:
            if port is not None:
                raise Refused(f"{refusal} Choose another --port, or leave it out.") from None
            listener = opened.enter_context(listening_socket(None, 0))
        serve_app(runs, listener, announce)
