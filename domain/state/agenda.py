"""What is pending or remembered. Processes are started from this."""

from typing import Literal

from msgspec import Struct

Outcome = Literal["horizon", "bankrupt"]


class Project(Struct, frozen=True):
    """An R&D project. Its day and gain are drawn when it starts."""

    project_id: str
    tier: int
    due_day: int
    gain: float


class Study(Struct, frozen=True):
    """A study of a group that is under way."""

    group: int
    level: int
    due_day: int


class Surge(Struct, frozen=True):
    """A spell of days with more leads for every group."""

    last_day: int
    lead_factor: float


class Reading(Struct, frozen=True):
    """The mean of the economy's index over one period, and its change on the period before."""

    day: int
    value: float
    change: float


class Launch(Struct, frozen=True):
    """A competitor's launch. Its size is what it adds to the quality that everyone requires."""

    day: int
    size: float


class Complaint(Struct, frozen=True):
    """A customer's negative post, remembered while the CEO may still answer it."""

    post_id: int
    day: int
    group: int


class CeoPost(Struct, frozen=True):
    """A post of the CEO's, as the judge remembers it."""

    number: int
    day: int
    words: list[str]
    reply_to_post_id: int | None


class Agenda(Struct):
    """The part of the state that varies in length: what is pending, and what is remembered."""

    outcome: Outcome | None = None

    projects: list[Project] = []
    finished_projects: list[Project] = []
    studies: list[Study] = []
    discovery_attempts: int = 0

    index_sum: float = 0.0  # of the economy's index, since the last reading
    index_days: int = 0
    last_reading: Reading | None = None
    unpublished: list[Reading] = []
    published: Reading | None = None
    chatter_day: int = 0

    last_launch: Launch | None = None
    last_drawn_launch_day: int = -1
    shocks: list[Launch] = []  # launches that an experimenter has scheduled
    surges: list[Surge] = []

    last_post_id: int = 0
    complaints: list[Complaint] = []
    ceo_posts: list[CeoPost] = []  # the latest few
    last_news_day: dict[str, int] = {}  # by topic
