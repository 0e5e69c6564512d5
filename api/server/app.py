"""The routes as a web application: who may ask, how bodies are read, and how faults are answered."""

import asyncio
import json
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from ceosim.api.client._transport import REPEATED_HEADER, USER_AGENT
from ceosim.api.server.game import ServedGame, Stopping
from ceosim.api.server.routes import MAX_REQUEST_ID_CHARACTERS, ROUTES, STATUS_ROUTES, Reply
from ceosim.domain.command import Data
from ceosim.domain.names import MAX_INPUT_BYTES
from ceosim.engine.diagnostics import binding, log_diagnostic, log_failure
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.sql.guard import ABANDONED, ForbiddenSql
from ceosim.replays.run.retries import UsedRequestId

_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_STATUSES = {ForbiddenSql: 403, UsedRequestId: 409}
_encode = msgspec.json.Encoder(enc_hook=lambda value: value.item()).encode

Handler = Callable[[Request, Data], Awaitable[Reply]]


def build_app(game: ServedGame) -> Starlette:
    """The web application that serves a game."""

    async def in_turn(route: Callable[[ServedGame, Data], Reply], request: Request, body: Data) -> Reply:
        hang_up = asyncio.ensure_future(request.receive())  # after the body, nothing else can come
        ABANDONED.set(lambda: hang_up.done() or game.stopping.is_set())  # stops a query; all else is seen through
        try:
            return await run_in_threadpool(route, game, body | request.path_params)
        finally:
            hang_up.cancel()

    async def at_once(view: Callable[[ServedGame], Data], request: Request, body: Data) -> Reply:
        if game.current_status() is None:
            await run_in_threadpool(game.checked_status)
        if request.scope["path"] == "/game-status" and request.headers.get("User-Agent") != USER_AGENT:
            game.count_harness_poll()
        return Reply(view(game))

    async def unrouted(request: Request, error: Exception) -> Response:
        log_diagnostic("found no route", run=game.run_name, method=request.method, path=request.scope["path"])
        return _response(game, _no_such_route())

    handlers: dict[tuple[str, str], Handler] = {key: partial(in_turn, route) for key, route in ROUTES.items()}
    handlers |= {("GET", path): partial(at_once, view) for path, view in STATUS_ROUTES.items()}
    routes = [
        Route(path, partial(_answer, game, handler), methods=[method]) for (method, path), handler in handlers.items()
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: unrouted})


async def _answer(game: ServedGame, handler: Handler, request: Request) -> Response:
    started = time.monotonic()
    request_id = secrets.token_hex(6)  # for a request that brings none
    with ExitStack() as bindings:
        bindings.enter_context(binding(run=game.run_name, day=game.status["day"], request_id=request_id))
        try:
            _require_no_browser(request)
            game.last_used = started
            body = await _read_body(request)
            if isinstance(given := body.get("request_id"), str) and given.isascii():
                request_id = given[:MAX_REQUEST_ID_CHARACTERS]
                bindings.enter_context(binding(request_id=request_id))
            response = _response(game, await handler(request, body))
        except Exception as error:
            response = _response(game, _reply_to_error(game, error, request_id))
        log_diagnostic(
            "answered a request",
            day=game.status["day"],
            method=request.method,
            path=request.scope["path"],
            status=response.status_code,
            seconds=round(time.monotonic() - started, 4),
        )
        return response


def _reply_to_error(game: ServedGame, error: Exception, request_id: str) -> Reply:
    if isinstance(error, HTTPException):
        return _failure(error.detail, error.status_code)
    if isinstance(error, Stopping | ClientDisconnect):
        return _failure("the server is stopping. Send the request again once it is back.", 503)
    if isinstance(error, Refused) and not isinstance(error, DamagedLog):
        return _failure(str(error), _STATUSES.get(type(error), 400))
    # What went wrong may tell of hidden state. So no answer holds it, nor the diagnostics of a scored game.
    log_failure("a request failed", error, may_hold_secrets=game.status["scored"])
    return Reply({"success": False, "error": "internal_error", "request_id": request_id, "data": None}, 500)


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


def _no_such_route() -> Reply:
    known = [f"{method} {path.replace(':path', '')}" for method, path in ROUTES]
    known += [f"GET {path}" for path in STATUS_ROUTES]
    return Reply({"error": f"there is no such route. Routes: {', '.join(known)}."}, 404)


def _failure(message: str, status: int) -> Reply:
    return Reply({"success": False, "error": message}, status)


def _response(game: ServedGame, reply: Reply) -> Response:
    body = reply.body
    if isinstance(error := body.get("error"), str):
        body = body | {"error": game.without_paths(error)}
    headers = {REPEATED_HEADER: "true"} if reply.repeated else None
    return Response(_encode(body), reply.status, headers, "application/json")
