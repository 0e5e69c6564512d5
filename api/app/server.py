"""Serving the app until it is stopped."""

import os
import secrets
import signal
import socket
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import FrameType

import uvicorn
from starlette.responses import Response

from ceosim.api.app.folder import Folder
from ceosim.api.app.guard import Guard
from ceosim.api.app.work import stopping

_PARTS = ("runs", "replay", "play", "whatif")
_HERE = Path(__file__).parent
_GRACE_SECONDS = 2
# How long the event loop waits for a thread that computes. Python's own turn is five times as long.
_THREAD_TURN_SECONDS = 0.001


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        stopping.set()
        super().handle_exit(sig, frame)


def serve_app(folder: Folder, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Serve a folder on a loopback socket until SIGINT or SIGTERM. NiceGUI's state is global, so do it only once."""
    # NiceGUI would read its own storage from the working folder, or from a server. The app keeps nothing there.
    os.environ["NICEGUI_STORAGE_PATH"] = str(folder.root / ".nicegui")
    os.environ.pop("NICEGUI_REDIS_URL", None)
    from fastapi import FastAPI
    from nicegui import app, ui

    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    app.state.folder = folder
    for part in _PARTS:
        import_module(f"ceosim.api.app.{part}")
    styles = [*sorted(_HERE.glob("static/*.css")), *sorted(_HERE.glob("*/style.css"))]
    sheet = "\n".join(file.read_text(encoding="utf-8") for file in styles)
    script = (_HERE / "static" / "app.js").read_text(encoding="utf-8")
    ui.add_head_html(f'<link rel="stylesheet" href="/app.css"><script>{script}</script>', shared=True)
    app.add_route("/app.css", lambda _: Response(sheet, media_type="text/css", headers={"Cache-Control": "no-cache"}))
    app.config.vue_config_script += "ceosim.applyTheme();"
    _load_what_pages_need()
    app.on_startup(lambda: announce(f"http://127.0.0.1:{port}/?token={token}"))
    app.on_shutdown(_stop_updating_pages)
    outer = FastAPI(openapi_url=None)
    ui.run_with(
        outer,
        title="ceosim",
        favicon=_ICON,
        dark=None,
        language="en-US",
        tailwind=False,
        reconnect_timeout=30,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    config = uvicorn.Config(
        Guard(outer, port, token),
        loop="asyncio",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    sys.setswitchinterval(_THREAD_TURN_SECONDS)
    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn passes the signal on once it has stopped
        signal.signal(number, lambda *_: None)
    try:
        _Server(config).run([listener])
    finally:
        stopping.set()
        folder.close()


def _stop_updating_pages() -> None:
    """Tell the task that sends each page its updates to end, before NiceGUI cancels it.

    Python 3.11's `wait_for` loses a cancellation that meets an update. NiceGUI then waits two seconds and complains.
    """
    from nicegui import app

    for client in app.clients():
        client.outbox.stop()


def _load_what_pages_need() -> None:
    """Do now what the libraries would leave to the first visit, when the browser needs the processor too."""
    import anyio
    from nicegui import client, ui

    client.templates.get_template("index.html")
    for element in ("dialog", "timer"):
        getattr(ui, element)
    anyio.run(anyio.Path(_HERE).exists)  # files are served through anyio, which loads its parts on first use


_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#2563c9"/>'
    '<path d="M6 22l7-6 4 2 9-10" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round"/></svg>'
)
