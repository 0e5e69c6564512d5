"""The routes as a web application: who may ask, how bodies are read, and how faults are answered."""

import asyncio
import json
import logging
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import partial

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ceosim.api.server.game import ServedGame, Stopping
from ceosim.api.server.routes import ROUTES, STATUS_ROUTES, Reply
from ceosim.domain.command import Data
from ceosim.domain.names import MAX_INPUT_BYTES
from ceosim.engine.diagnostics import LOGGER_NAME
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.sql.guard import ABANDONED, ForbiddenSql
from ceosim.replays.run.retries import UsedRequestId

_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_STATUSES = {ForbiddenSql: 403, UsedRequestId: 409}
_encode = msgspec.json.Encoder(enc_hook=lambda value: value.item()).encode

Handler = Callable[[Request, Data], Awaitable[Reply]]


def build_app(game: ServedGame) -> Starlette:
    async def waiting(route: Callable[[ServedGame, Data], Reply], request: Request, body: Data) -> Reply:
        hang_up = asyncio.ensure_future(request.receive())  # after the body, nothing else can come
        ABANDONED.set(lambda: hang_up.done() or game.stopping.is_set())  # stops a query; all else is seen through
        try:
            return await run_in_threadpool(route, game, body | request.path_params)
        finally:
            hang_up.cancel()

    async def at_once(view: Callable[[Data], Data], request: Request, body: Data) -> Reply:
        return Reply(view(game.current_status() or await run_in_threadpool(game.checked_status)))

    handlers: dict[tuple[str, str], Handler] = {key: partial(waiting, route) for key, route in ROUTES.items()}
    handlers |= {("GET", path): partial(at_once, view) for path, view in STATUS_ROUTES.items()}
    routes = [
        Route(path, partial(_answer, game, handler), methods=[method]) for (method, path), handler in handlers.items()
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: _no_such_route})


async def _answer(game: ServedGame, handler: Handler, request: Request) -> Response:
    body: Data = {}
    try:
        _require_no_browser(request)
        game.last_used = time.monotonic()
        body = await _read_body(request)
        reply = await handler(request, body)
        if isinstance(error := reply.body.get("error"), str):
            reply.body["error"] = game.without_paths(error)
        return _response(reply)
    except HTTPException as error:
        return _failure(error.detail, error.status_code)
    except (Stopping, ClientDisconnect):
        return _failure("the server is stopping. Send the request again once it is back.", 503)
    except Exception as error:
        if isinstance(error, Refused) and not isinstance(error, DamagedLog):
            return _failure(game.without_paths(str(error)), _STATUSES.get(type(error), 400))
        # What went wrong may tell of hidden state, so it goes to the server's own log only.
        request_id = (
            given if isinstance(given := body.get("request_id"), str) and given.isascii() else secrets.token_hex(6)
        )
        logging.getLogger(LOGGER_NAME).exception("request %r failed", request_id)
        return _response(
            Reply({"success": False, "error": "internal_error", "request_id": request_id, "data": None}, 500)
        )


def _require_no_browser(request: Request) -> None:
    """Browsers add these headers to what a page sends, and a page on a rebound DNS name shows itself in Host."""
    headers = request.headers
    from_page = "origin" in headers or headers.get("sec-fetch-site", "none") != "none"
    if from_page or not _LOOPBACK_HOST.fullmatch(headers.get("host", "localhost")):
        raise HTTPException(403, "this server answers programs that ask for 127.0.0.1 or localhost, and no web page.")


async def _read_body(request: Request) -> Data:
    content = bytearray()
    async for chunk in request.stream():
        content += chunk
        if len(content) > MAX_INPUT_BYTES:
            raise HTTPException(413, f"the request is past the limit of {MAX_INPUT_BYTES >> 20} MiB.")
    try:
        body = json.loads(content or b"{}")  # unlike msgspec it reads NaN, which is then refused by name
    except (ValueError, RecursionError) as error:
        raise Refused(f"the request is not valid JSON: {error}.") from None
    if not isinstance(body, dict):
        raise Refused("the request must be a JSON object.")
    return body


async def _no_such_route(request: Request, error: Exception) -> Response:
    known = [f"{method} {path.replace(':path', '')}" for method, path in ROUTES] + [
        f"GET {path}" for path in STATUS_ROUTES
    ]
    return _response(Reply({"error": f"there is no such route. Routes: {', '.join(known)}."}, 404))


def _failure(message: str, status: int) -> Response:
    return _response(Reply({"success": False, "error": message}, status))


def _response(reply: Reply) -> Response:
    headers = {"Idempotent-Replayed": "true"} if reply.repeated else None
    return Response(_encode(reply.body), reply.status, headers, "application/json")
