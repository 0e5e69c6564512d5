"""Serving a game from a background thread."""

import logging
import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NoReturn

import uvicorn

from ceosim.api.client._transport import PORT_VARIABLE, SOCKET_VARIABLE, has_unix_sockets
from ceosim.api.server.app import build_app
from ceosim.api.server.game import ServedGame
from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import Refused
from ceosim.replays.run.run import Run

_GRACE_SECONDS = 3
_POLL_SECONDS = 0.05


def serve(run: Run, *, socket_path: Path | str | None = None, port: int = 0) -> AbstractContextManager[ServedGame]:
    """Serve an open run on a Unix socket, or else on a loopback port, by default a free one. The run is left open."""
    return listen(ServedGame(run), socket_path, port)


@contextmanager
def listen(
    game: ServedGame, socket_path: Path | str | None = None, port: int = 0, *, owns_process: bool = False
) -> Iterator[ServedGame]:
    """Serve a game until the block ends.

    A thread cannot be killed. So if a query will not stop then, a server that owns its process ends the process.
    """
    config = uvicorn.Config(
        build_app(game),
        loop="asyncio",
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    with listening_socket(socket_path, port) as listener:
        address = listener.getsockname()
        game.environment = {SOCKET_VARIABLE: address} if socket_path else {PORT_VARIABLE: str(address[1])}
        thread = threading.Thread(target=server.run, args=([listener],), name="ceosim-server", daemon=True)
        thread.start()
        try:
            yield game
        finally:
            server.should_exit = True
            if owns_process and not game.stop_unless_stuck():
                _exit_now(game, socket_path)
            game.stop()
            thread.join()


def _exit_now(game: ServedGame, socket_path: Path | str | None) -> NoReturn:
    """Nothing is lost: every call is on disk before it is answered, and a query changes nothing."""
    exit_code = 1
    try:
        log_diagnostic("A query would not stop, so the server ends without answering it.", logging.WARNING)
        if socket_path:
            Path(socket_path).unlink(missing_ok=True)
        game.save_for_exit()
        exit_code = 0
    finally:
        os._exit(exit_code)


@contextmanager
def catching_signals() -> Iterator[list[int]]:
    """A list to which SIGTERM and SIGINT are added while the block lasts. They do nothing else."""
    caught: list[int] = []
    usual = {
        number: signal.signal(number, lambda got, _: caught.append(got)) for number in (signal.SIGTERM, signal.SIGINT)
    }
    try:
        yield caught
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def wait_for_end(game: ServedGame, signals: list[int], idle_seconds: float | None = None) -> None:
    """Wait until a signal is caught, or the game has been idle for so long."""
    while not signals and (idle_seconds is None or game.idle_seconds() < idle_seconds):
        time.sleep(_POLL_SECONDS)


@contextmanager
def listening_socket(socket_path: Path | str | None, port: int) -> Iterator[socket.socket]:
    """A socket that listens at a path, or else on a loopback port."""
    path = Path(socket_path).absolute() if socket_path else None
    if path and not has_unix_sockets():
        raise Refused("a Unix socket needs Linux or macOS. Listen on a port instead.")
    # asyncio turns off Nagle's delay only for sockets that name their protocol.
    with socket.socket(socket.AF_UNIX) if path else socket.socket(proto=socket.IPPROTO_TCP) as listener:
        if os.name == "posix":  # on Windows this would let a second server take a port that is in use
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind(str(path) if path else ("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            raise Refused(f"cannot listen on {path or f'port {port}'}: {error}.") from None
        try:
            listener.listen()
            yield listener
        finally:
            if path:
                path.unlink(missing_ok=True)
