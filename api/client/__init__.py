"""The player's library, usually imported as `nm`. It needs only Python's standard library.

It finds the game through NOVAMIND_API_PORT or NOVAMIND_API_SOCKET, which `novamind-operation python` sets.
"""

from . import _client, _names, analytics, enterprise, infrastructure, market, marketing, pricing, research, scripts
from ._client import query, vars
from ._transport import NovaMindAPIError

__all__ = [
    "NovaMindAPIError",
    "analytics",
    "enterprise",
    "infrastructure",
    "market",
    "marketing",
    "pricing",
    "query",
    "research",
    "scripts",
    "vars",
]

_names.suggest_for_wrong_names(
    __name__, [analytics, enterprise, infrastructure, market, marketing, pricing, research, scripts]
)
_client.print_refusals_without_traceback()
