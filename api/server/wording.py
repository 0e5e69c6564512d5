"""The words that differ between the first release of the original and its later ones. The rule set decides."""

from ceosim.api.client._transport import has_later_wording
from ceosim.domain.command import Data
from ceosim.domain.state.agenda import Outcome

_LATER_REQUEST_STATUSES = {"done": "completed", "running": "pending", "interrupted": "pending"}


def request_status_word(rules: str, status: str) -> str:
    """What a request's status is called under these rules."""
    return _LATER_REQUEST_STATUSES.get(status, status) if has_later_wording(rules) else status


def step_ending(rules: str, outcome: Outcome | None) -> Data:
    """What a step's answer says of the game's end."""
    return {"game_over": outcome} if outcome or has_later_wording(rules) else {}


def refusal_after_ending(rules: str, outcome: Outcome, message: str) -> Data:
    """What the refusal to play a finished game says."""
    error = f"game_over_{outcome}" if has_later_wording(rules) else message
    return {"error": error, "message": message, "game_over": outcome}
