"""Ending the server that a session already has, so that a harness which was killed can be resumed."""

import json
from contextlib import suppress
from pathlib import Path

import psutil

from ceosim.api.client._operation.sessions import Session
from ceosim.api.client._transport import NovaMindAPIError

_SECONDS_TO_SAVE = 10  # a harness waits 30 s for its new server


def end_earlier_server(session: Session) -> None:
    """Ask it to end, and kill it if it does not. Every call that it answered is on disk already."""
    if not (server := session.server()):
        return
    with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
        process = psutil.Process(server["pid"])
        if not _serves(process, session):  # the pid comes from a file that the player can write
            return
        process.terminate()
        try:
            session.await_end_of(server, _SECONDS_TO_SAVE)
        except NovaMindAPIError:
            process.kill()
            session.await_end_of(server, _SECONDS_TO_SAVE)


def _serves(process: psutil.Process, session: Session) -> bool:
    match process.cmdline():
        case [*_, "ceosim.api.server", "serve", details]:
            with suppress(OSError):
                return Path(json.loads(details)["folder"]).samefile(session.folder)
    return False
