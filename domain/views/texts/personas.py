"""Who a customer seems to be. It follows from the origin, so a customer is the same person in every branch."""

from functools import lru_cache
from typing import NamedTuple

from ceosim.domain.names import GROUPS
from ceosim.domain.views.texts.choosing import pick, word_lists


class Persona(NamedTuple):
    """A customer's outward traits, which say nothing beyond the group. The fields are columns of `customers`."""

    persona_industry: str
    persona_role: str
    persona_experience: str
    persona_work_style: str
    persona_tech_savvy: str
    company_size_descriptor: str | None = None
    company_culture: str | None = None
    company_decision_style: str | None = None
    company_primary_concern: str | None = None


def _group_of(origin: int) -> str:
    return GROUPS[(origin >> 35) % 32]


@lru_cache(maxsize=16)  # a query asks for a row's columns one after another
def persona(origin: int) -> Persona:
    """The traits of the customer with this origin."""
    words, group = word_lists("personas"), _group_of(origin)
    lists = words["enterprise" if "E" in group else "individual"] | words["groups"][group]
    industry, role, skill = (pick(lists[name], origin, name) for name in ("industry", "role", "skill"))
    if "E" not in group:
        experience, style = (pick(lists[name], origin, name) for name in ("experience", "style"))
        return Persona(industry, role, experience, style, skill)
    size, culture, decisions, concern = (
        pick(lists[name], origin, name) for name in ("size", "culture", "decisions", "concern")
    )
    return Persona(industry, role, "senior", culture, skill, size, culture, decisions, concern)


def description(
    origin: int, seats: int, floor_band: int, usage_band: int, budget_band: int, *, bare: bool = False
) -> str:
    """A sketch of a customer. A `bare` one tells its standards, and nothing of its seats, usage or budget.

    The bands are a real signal: each has a phrase of its own, which never varies.
    """
    who, words = persona(origin), word_lists("personas")
    if who.company_culture:
        size = "" if bare else f", with {seats} seats"
        return (
            f"{who.persona_industry.capitalize()} organisation, {who.company_size_descriptor} and "
            f"{who.company_culture}{size}. {words['enterprise']['floor_bands'][floor_band]}. "
            f"Decisions are {who.company_decision_style}, and the main concern is {who.company_primary_concern}."
        )
    bands = words["individual"]
    habits = "" if bare else f"{bands['usage_bands'][usage_band]}, {bands['budget_bands'][budget_band]}. "
    return (
        f"{who.persona_experience.capitalize()} {who.persona_role} in {who.persona_industry}. "
        f"{habits}{bands['floor_bands'][floor_band]}."
    )


def full_name(origin: int) -> str:
    """The given and family name of the customer with this origin."""
    names = word_lists("personas")["names"]
    return f"{pick(names['given'], origin, 'given')} {pick(names['family'], origin, 'family')}"


def email(origin: int) -> str:
    """An enterprise contact's address, under a top-level domain that is reserved for examples."""
    names = word_lists("personas")["names"]
    company = pick(names["company_start"], origin, "company") + pick(names["company_end"], origin, "company's end")
    return f"{full_name(origin).lower().replace(' ', '.')}@{company}.example"
