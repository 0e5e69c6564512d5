"""What is said in a negotiation. Players parse counters and acceptances, so their form is fixed."""

from ceosim.domain.enterprise.threads import Move
from ceosim.domain.names import PLANS
from ceosim.domain.state.customer import ThreadType
from ceosim.domain.views.texts.choosing import pick

_THREATS = (
    "We no longer get enough for what we pay. Unless the terms improve, we will cancel.",
    "Our review found that the service is not worth its price to us. What can you offer?",
    "We are preparing to move our {seats} seats elsewhere. This is your chance to change our minds.",
    "I cannot defend this contract internally as it stands. We need a better deal to stay.",
)
_REQUESTS = (
    "Plan {plan} looks like a better fit for us. What would it cost per seat?",
    "We would like to move our {seats} seats to Plan {plan}. Please send terms.",
    "Our needs have changed, and we are interested in Plan {plan}. Can you make an offer?",
    "Could you quote us for Plan {plan}?",
)


def opening(move: Move, day: int) -> str:
    """The message with which an enterprise asks for another plan, or threatens to leave."""
    patterns = _REQUESTS if move.thread_type == ThreadType.PLAN_CHANGE else _THREATS
    return pick(patterns, move.origin, f"opening on day {day}").format(plan=PLANS[move.plan], seats=move.seats)


def counter(move: Move) -> str:
    """The message of an enterprise's counter-offer."""
    return f"Counter-offer: Plan {PLANS[move.plan]}, ${move.price:.2f}/seat/month, 1-month contract."


def acceptance(move: Move) -> str:
    """The message with which an enterprise accepts an offer."""
    return f"Accepted: Plan {PLANS[move.plan]} at ${move.price:.2f}/seat/month, 1-month contract."


def closing_record(move: Move) -> str:
    """The system's record of a closed deal."""
    return f"[DEAL CLOSED] {move.seats} seats on Plan {PLANS[move.plan]} at ${move.price:.2f}/seat/month."
