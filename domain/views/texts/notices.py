"""The messages of notifications."""

from ceosim.domain.enterprise.threads import Move, MoveKind
from ceosim.domain.names import GROUPS, PLANS
from ceosim.domain.outside.economy import ReadingPublished
from ceosim.domain.research.projects import ProjectFinished
from ceosim.domain.research.studies import GroupSurveyed
from ceosim.domain.social.ceo_posts import CeoPostJudged
from ceosim.domain.state.customer import ThreadType

_VERDICTS = {"positive": "positive", "neutral": "mixed", "negative": "negative"}
_QUOTED_CHARACTERS = 80


def new_lead(customer_id: int, seats: int) -> str:
    """The notice of a new enterprise lead."""
    return f"New enterprise lead: customer {customer_id}, with {seats} seats, is waiting for an offer."


def of_move(move: Move) -> tuple[str, str]:
    """The notice's type and message."""
    who, terms = f"Customer {move.customer_id}", f"Plan {PLANS[move.plan]} at ${move.price:.2f}/seat/month"
    if move.kind == MoveKind.ACCEPTED:
        return "deal_won", f"{who} signed for {move.seats} seats on {terms}."
    if move.kind == MoveKind.COUNTERED:
        return "large_customer_message", f"{who} countered with {terms}."
    if move.kind == MoveKind.OPENED:
        changing = move.thread_type == ThreadType.PLAN_CHANGE
        wish = f"asks to move to Plan {PLANS[move.plan]}" if changing else "is threatening to cancel"
        return "large_customer_message", f"{who} {wish}."
    cause = "timed out waiting for your answer" if move.kind == MoveKind.TIMED_OUT else "walked away"
    if move.thread_type == ThreadType.NEW_LEAD:
        return "lead_lost", f"{who} {cause}, and the lead is lost."
    return "customer_churned", f"{who} {cause}, and cancelled {move.seats} seats."


def discovery(event: GroupSurveyed) -> str:
    """The notice of a group that market research found."""
    return f"Market research found a new group: {event.name} ({GROUPS[event.group]})."


def study(event: GroupSurveyed) -> str:
    """The notice of a finished study."""
    return f"The study of {event.name} ({GROUPS[event.group]}) is done. Its insights are now at level {event.level}."


def project(event: ProjectFinished) -> str:
    """The notice of a finished R&D project."""
    return f"R&D project {event.project.project_id} ({event.name}) is done. Quality rose by {event.project.gain:.4f}."


def reading(event: ReadingPublished) -> str:
    """The notice of newly published economic figures."""
    return f"Figures for day {event.reading.day} are out. {event.shown()['description']}"


def reception(event: CeoPostJudged) -> str:
    """The notice of how the CEO's post was received."""
    strongest = sorted(event.scores.items(), key=lambda item: -abs(item[1]))[:3]
    scores = ", ".join(f"{group_id} {score:+.1f}" for group_id, score in strongest)
    return (
        f"Your post #{event.number} had {event.views:,} views and a {_VERDICTS[event.verdict]} reception. "
        f"Strongest reactions: {scores}."
    )


def views_alone(event: CeoPostJudged, content: str) -> str:
    """The notice of the CEO's post under rules that hide how it was received."""
    return f'Your post #{event.number} had {event.views:,} views: "{content[:_QUOTED_CHARACTERS]}"'
