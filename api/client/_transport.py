"""JSON over HTTP, to a loopback port or a Unix socket."""

import http.client
import json
import os
import socket
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

Data = dict[str, Any]

PORT_VARIABLE = "NOVAMIND_API_PORT"
SOCKET_VARIABLE = "NOVAMIND_API_SOCKET"
REPEATED_HEADER = "Idempotent-Replayed"
USER_AGENT = "novamind_api"  # by which a server tells the player from the harness

_RULE_SETS_WITH_FIRST_WORDING = ("standard", "original", "mixed")


# ceosim loads these files as `ceosim.api.client`, because `novamind_api` may be an older or partial copy from a kit.
# A program catches the error of whichever `novamind_api` it imports, so that is the only class of this name.
if not TYPE_CHECKING and __package__ == "ceosim.api.client":
    from novamind_api import NovaMindAPIError
else:

    class NovaMindAPIError(Exception):
        """A request that did not succeed.

        `outcome` is "rejected" for a bad request, "failed" for a refusal, and "unknown" if it may have taken effect.
        In that last case, sending the request again under the same `request_id` is safe.
        """

        def __init__(self, message: str, request_id: str | None = None, outcome: str = "unknown") -> None:
            super().__init__(message)
            self.request_id = request_id
            self.outcome = outcome


class Reply(NamedTuple):
    """What the server answered."""

    status: int
    body: Data
    repeated: bool  # a saved answer to a request that was carried out earlier


def server_is_named() -> bool:
    """Whether the environment says which server to use."""
    return bool(os.environ.get(SOCKET_VARIABLE) or os.environ.get(PORT_VARIABLE))


def has_unix_sockets() -> bool:
    """Whether this Python can use a Unix socket, which it cannot on Windows."""
    return hasattr(socket, "AF_UNIX")


def has_later_wording(rules: str) -> bool:
    """Whether a game under this rule set answers in the words of the original's later releases."""
    return rules not in _RULE_SETS_WITH_FIRST_WORDING


def exchange(method: str, path: str, body: Data | None = None) -> Reply:
    """Send a request, and return the reply. Raises only if no answer came."""
    request_id = body.get("request_id") if isinstance(body, dict) else None
    content = None if body is None else json.dumps(_plain(body)).encode()
    connection = http.client.HTTPConnection("localhost")
    try:
        connection.sock = _connect(request_id)
        connection.request(method, path, content, {"Content-Type": "application/json", "User-Agent": USER_AGENT})
        response = connection.getresponse()
        return Reply(response.status, json.loads(response.read()), bool(response.getheader(REPEATED_HEADER)))
    except (OSError, ValueError, http.client.HTTPException) as error:
        advice = f" To try again safely, use the request id {request_id}." if request_id else ""
        raise NovaMindAPIError(f"the game server did not answer: {error}.{advice}", request_id) from None
    finally:
        connection.close()


def require_success(reply: Reply, request_id: str | None = None) -> Data:
    """The body of a reply that tells of success. Any other reply is raised."""
    if reply.status == 200 and reply.body.get("success", True):
        return reply.body
    outcome = "failed" if reply.status == 200 else "rejected" if reply.status < 500 else "unknown"
    error = str(reply.body.get("error"))
    message = reply.body.get("message") or error
    raise NovaMindAPIError(message if message.startswith(error) else f"{error}: {message}", request_id, outcome)


def _connect(request_id: str | None) -> socket.socket:
    path, port = os.environ.get(SOCKET_VARIABLE), os.environ.get(PORT_VARIABLE, "")
    if not path and not (port.strip().isdecimal() and 0 < int(port) < 2**16):
        cause = f"is {port!r}, which is no port" if port else "is not set"
        raise NovaMindAPIError(f"{PORT_VARIABLE} {cause}. Run your code with `novamind-operation python`.", request_id)
    if path and not has_unix_sockets():
        raise NovaMindAPIError(f"{SOCKET_VARIABLE} needs Linux or macOS. Set {PORT_VARIABLE} instead.", request_id)
    connected = socket.socket(socket.AF_UNIX if path else socket.AF_INET)
    try:
        connected.connect(path or ("127.0.0.1", int(port)))
    except OSError:
        connected.close()
        raise
    return connected


def _plain(value: Any) -> Any:
    """NumPy's and pandas' numbers and arrays become Python's, as keys too."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping) or hasattr(value, "to_dict"):
        return {str(_plain(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset | range):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if hasattr(value, "__float__"):
        return float(value)
    raise NovaMindAPIError(f"expected numbers, text, lists or dicts, got a {type(value).__name__}.", outcome="rejected")
