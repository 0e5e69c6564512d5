"""What stands in front of every request, for pages, files and the websocket alike."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

_NO_TOKEN = "This needs the app's token. Open the address that `ceosim app` printed."


class Guard:
    """Lets through only this machine's own name for the app, its own pages, and a browser that has shown the token.

    The token comes once in the address, and after that in a cookie that scripts cannot read.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}
        self._cookie = f"ceosim-{port}"  # a browser keeps one jar for all ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        if refusal := self._refusal(request):
            answer = WebSocketClose() if scope["type"] == "websocket" else PlainTextResponse(refusal, 403)
            return await answer(scope, receive, send)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._add_headers(request, MutableHeaders(scope=message))
            await send(message)

        return await self._app(scope, receive, send_with_policy)

    def _refusal(self, request: HTTPConnection) -> str | None:
        host = request.headers.get("host", "")
        if host not in self._hosts:
            return "The app answers only as 127.0.0.1 or localhost."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "The app does not answer other sites."
        if self._is_token(request.query_params.get("token")):
            return None
        # A page on another port counts as the same site, so its links and images would carry the cookie.
        if request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return _NO_TOKEN
        return None if self._is_token(request.cookies.get(self._cookie)) else _NO_TOKEN

    def _is_token(self, given: str | None) -> bool:
        return given is not None and secrets.compare_digest(given.encode(errors="replace"), self._token.encode())

    def _add_headers(self, request: HTTPConnection, headers: MutableHeaders) -> None:
        # Vue compiles templates in the page, and so needs inline and evaluated script. Nothing may come from elsewhere.
        headers["Content-Security-Policy"] = (
            "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval'; "
            f"style-src 'self' 'unsafe-inline'; connect-src 'self' ws://{request.headers['host']}; "
            "frame-ancestors 'none'; form-action 'self'; base-uri 'none'"
        )
        headers["Referrer-Policy"] = "same-origin"
        headers["X-Content-Type-Options"] = "nosniff"
        if "token" in request.query_params and self._is_token(request.query_params["token"]):
            headers.append("Set-Cookie", f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict")
