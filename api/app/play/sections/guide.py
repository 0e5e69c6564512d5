"""What the game is, from the briefing for its own rules."""

from ceosim.api import format_money
from ceosim.api.app.forms.wording import for_people
from ceosim.api.app.pieces import box, card, text
from ceosim.api.app.play.company import Company
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import Section

_WORDS = {
    "Lead": "Someone who considers subscribing. An individual decides at once, and an enterprise waits for an offer.",
    "Channel": "A way to advertise. Spending shows what a lead has cost you in each one that you have tried.",
    "Unit": "The measure of how much a customer uses the product. Quotas, compute and capacity all count units.",
    "Quality": "A number that each customer compares with what they require. They require more at a higher price.",
    "Seat": "One user at an enterprise, which pays for each.",
    "Monthly revenue": "What today's subscribers pay in a month, if they all stay.",
}


def the_goal(company: Company) -> str:
    """The game in three sentences."""
    return (
        "You are the CEO of NovaMind, which sells an AI product by monthly subscription. Your score is your cash when "
        f"the game ends, on day {company.info['days']:,}. It ends sooner, in bankruptcy, if a day closes with cash "
        f"below {format_money(0)}."
    )


def _draw(desk: Desk, briefing: str) -> None:
    with card("How to play"):
        text(the_goal(desk.company), "prose", "p")
        text(
            "Change what you like, and then play a day or a week. Settings stay until you change them, and first count "
            "on the next day. Every move is kept as you make it, so you can leave and come back.",
            "prose",
            "p",
        )
    rows = [line.strip("| ").split(" | ") for line in briefing.splitlines() if line.startswith("| ")]
    with card("What there is to decide", f"Under {desk.company.info['rules']} rules. A model is told the same."):
        _terms({area: for_people(words) for area, words in rows[1:]})
        text(briefing.rpartition("\n\n")[2], "prose", "p")
    with card("Words"):
        _terms(_WORDS)


def _terms(meanings: dict[str, str]) -> None:
    with box("terms", "dl"):
        for term, meaning in meanings.items():
            text(term, tag="dt")
            text(meaning, tag="dd")


SECTION = Section("Guide", _draw, lambda sim, desk: sim.briefing)
