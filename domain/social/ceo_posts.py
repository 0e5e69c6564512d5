"""The CEO's posts. Each is judged at the end of the next day, and a strong score moves leads for a few days."""

import math

from ceosim.domain.command import Action, Decision, bad_value
from ceosim.domain.names import GROUP_INDEX
from ceosim.domain.play import Event, Phase, Play
from ceosim.domain.scenario.world import CeoPosts
from ceosim.domain.social.judge import is_news, is_repeat, topic_of, words_of
from ceosim.domain.social.posts import Post, Sentiment, draw_wording, publish
from ceosim.domain.state.agenda import CeoPost
from ceosim.domain.state.customer import Customer
from ceosim.domain.state.world import World
from ceosim.engine.clock import NEVER, Process
from ceosim.engine.dice import Draws, uniform
from ceosim.engine.errors import Refused
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.records import Indexes, Rows
from ceosim.engine.maths import LN_2, clip, exp, log


class CeoPosted(Event):
    """The CEO wrote a post."""

    number: int
    content: str
    reply_to_post_id: int | None

    def apply(self, world: World) -> None:
        judge = world.scenario.judge
        post = CeoPost(self.number, world.day, words_of(self.content, judge), self.reply_to_post_id)
        world.agenda.ceo_posts = [*world.agenda.ceo_posts, post][-judge.posts_remembered - 1 :]


class CeoPostJudged(Event):
    """How each group took a post of the CEO's.

    The player is told the views, the comments, the verdict, and the three strongest scores to one decimal.
    """

    number: int
    scores: dict[str, float]
    verdict: Sentiment
    views: int
    comment_post_ids: list[int]
    news_topic: str | None

    def apply(self, world: World) -> None:
        figures = world.scenario.ceo_posts
        for group_id, score in self.scores.items():
            lift = math.copysign(figures.max_lift * _virality(score, figures), score)
            world.groups[GROUP_INDEX[group_id]].post_lift += lift * daily_fading(figures)
        if self.news_topic:
            world.agenda.last_news_day[self.news_topic] = world.day - 1


class PostSocialMedia(Action):
    """Post up to 280 characters as the CEO, once a day, optionally in reply to a post in the feed. Free.

    Each group judges it on the next day. True news about quality, prices or reliability, or an answer to a fresh
    complaint, brings a few more leads for a few days. Repeating yourself costs leads.
    """

    module = "marketing"
    example = {"content": "We shipped a faster model to every plan today."}

    content: str
    reply_to_post_id: int | None = None

    def decide(self, world: World) -> Decision:
        limit, earlier = world.scenario.ceo_posts.max_characters, world.agenda.ceo_posts
        if not self.content.strip():
            raise bad_value("content", "content is blank.")
        if len(self.content) > limit:
            raise bad_value("content", f"content has {len(self.content)} characters, and the limit is {limit}.")
        if earlier and earlier[-1].day == world.day:
            raise Refused("you have already posted today, and the limit is one post a day.")
        if self.reply_to_post_id is not None and not 1 <= self.reply_to_post_id <= world.agenda.last_post_id:
            cause = f"reply_to_post_id {self.reply_to_post_id} is not in social_media_posts."
            raise Refused(cause).about("reply_to_post_id")
        number = earlier[-1].number + 1 if earlier else 1
        result = {
            "agent_post_id": number,
            "day": world.day,
            "content": self.content,
            "reply_to_post_id": self.reply_to_post_id,
        }
        return Decision(result, [CeoPosted(number, self.content, self.reply_to_post_id)])


def judging(play: Play) -> Process:
    """The process that judges a post of the CEO's at the end of the day after it."""
    posts = play.world.agenda.ceo_posts
    if posts and posts[-1].day == play.world.day:
        yield play.clock.next(Phase.JUDGING)
        _judge_latest_post(play)
    yield play.clock.at(NEVER, Phase.JUDGING, woken_by=[CeoPosted])


def _judge_latest_post(play: Play) -> None:
    world = play.world
    *earlier, post = world.agenda.ceo_posts
    judge, figures, key = world.scenario.judge, world.scenario.ceo_posts, world.dice.key("judging", post.number)
    repeat, topic = is_repeat(post, earlier, judge), topic_of(post, judge)
    scores, comments, views, was_news = {}, [], 0, False
    for group_id in world.known_groups():
        group = GROUP_INDEX[group_id]
        news, draws = not repeat and is_news(world, post, topic, group), Draws(key, group)
        base = judge.repeat_score if repeat else judge.news_score if news else judge.plain_score
        score = scores[group_id] = clip(draws.normal(base, judge.noise), -1.0, 1.0)
        views += _views(score, world.groups[group].subscribers, figures, draws)
        was_news |= news
        if abs(score) >= figures.viral_from:
            comments.append(_comment(world, post, group, score, key, draws))
    mean = math.fsum(scores.values()) / max(1, len(scores))
    verdict: Sentiment = "neutral" if abs(mean) <= figures.neutral_band else "positive" if mean > 0 else "negative"
    comment_ids = publish(play, comments)
    play.emit(CeoPostJudged(post.number, scores, verdict, views, comment_ids, topic if was_news else None))


@inlined
def daily_fading(figures: CeoPosts) -> float:
    """The share of a post's lift on leads that is left a day later."""
    return exp(-LN_2 / figures.half_life_days)


def _virality(score: float, figures: CeoPosts) -> float:
    return max(0.0, abs(score) - figures.viral_from) / (1 - figures.viral_from)


def _views(score: float, subscribers: int, figures: CeoPosts, draws: Draws) -> int:
    at_viral = figures.views_factor_at_viral
    factor = 1 + (at_viral - 1) * min(1.0, abs(score) / figures.viral_from)
    factor *= exp(_virality(score, figures) * log(figures.views_factor_at_best / at_viral))
    audience = max(figures.views_min, figures.views_per_subscriber * subscribers)
    return int(audience * factor * exp(draws.normal(0.0, figures.views_log_sd)))


def _comment(world: World, post: CeoPost, group: int, score: float, key: int, draws: Draws) -> Post:
    wording = draw_wording(draws)
    sentiment: Sentiment = "positive" if score > 0 else "negative"
    if not world.groups[group].subscribers:
        return Post("comment", wording, sentiment, group=group, reply_to=post.number)
    author = Customer.at(world.roster.rows, _pick_subscriber(world.roster.rows, world.roster.subscribers, group, key))
    return Post("comment", wording, sentiment, "", author.customer_id, author.origin, group, reply_to=post.number)


@kernel
def _pick_subscriber(customers: Rows[Customer], subscribers: Indexes, group: int, key: int) -> int:
    picked, smallest = -1, 1.0
    for row in subscribers:
        draw = uniform(key, customers[row].origin, 0)
        if customers[row].group == group and draw < smallest:
            picked, smallest = row, draw
    return picked
