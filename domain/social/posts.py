"""Posts in the feed, as facts. Their texts are made only when someone reads them."""

from typing import Literal

from msgspec import Struct

from ceosim.domain.names import OBSERVER_ID
from ceosim.domain.play import Event, Play
from ceosim.domain.state.agenda import Complaint
from ceosim.domain.state.world import World
from ceosim.engine.dice import Draws

Sentiment = Literal["negative", "neutral", "positive"]
SENTIMENTS: tuple[Sentiment, ...] = ("negative", "neutral", "positive")


class Post(Struct, frozen=True, omit_defaults=True):
    """A post in the feed, as the facts from which its text is made. `subject` depends on the kind.

    customer: overload, outage, issue, quota, better, worse, general, or left (a leaver's post)
    competitor: minor, moderate, major or transformative; `figure` is the launch's perceived size
    reading, chatter: the economy's trend; `figure` is the index, and a reading has `change`
    comment: none; it answers the CEO's post `reply_to`
    """

    kind: Literal["customer", "competitor", "reading", "chatter", "comment"]
    wording: int  # random bits that choose among sentence patterns
    sentiment: Sentiment = "neutral"
    subject: str = ""
    author_id: int = OBSERVER_ID
    author_origin: int = 0
    group: int = 0
    figure: float = 0.0
    change: float = 0.0
    reply_to: int | None = None


class PostsPublished(Event):
    """Posts appeared in the feed, with ids counting up from `first_id`."""

    first_id: int
    posts: list[Post]

    def apply(self, world: World) -> None:
        agenda = world.agenda
        agenda.last_post_id = self.first_id + len(self.posts) - 1
        # The CEO's reply is judged the day after it is written.
        oldest_day = world.day - world.scenario.judge.reply_within_days - 1
        agenda.complaints = [complaint for complaint in agenda.complaints if complaint.day >= oldest_day] + [
            Complaint(post_id, world.day, post.group)
            for post_id, post in enumerate(self.posts, self.first_id)
            if post.kind == "customer" and post.sentiment == "negative"
        ]


def publish(play: Play, posts: list[Post]) -> list[int]:
    """Put posts in the feed, and return their ids."""
    first_id = play.world.agenda.last_post_id + 1
    if posts:
        play.emit(PostsPublished(first_id, posts))
    return list(range(first_id, first_id + len(posts)))


def draw_wording(draws: Draws) -> int:
    """The random bits that choose a post's sentence patterns."""
    return draws.integer(0, 2**48 - 1)
