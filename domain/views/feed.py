"""Reading the feed."""

from typing import Annotated

from msgspec import Meta

from ceosim.domain.command import Data, Past, Reader
from ceosim.domain.names import GROUPS, IS_ENTERPRISE, OBSERVER_ID
from ceosim.domain.social.ceo_posts import CeoPosted
from ceosim.domain.social.posts import Post, PostsPublished
from ceosim.domain.state.world import World
from ceosim.domain.views.texts.context import PostContext, post_contexts
from ceosim.domain.views.texts.personas import full_name
from ceosim.domain.views.texts.posts import post_text


class GetSocialPosts(Reader):
    """Read up to `limit` posts of the last `days` days from the public feed, newest first. Free.

    Returns `posts` and their number, `total`. A post has `post_id`, `day`, `content`, and its author's `group_id`,
    `customer_type` and `persona_name`. Posts about competitors and the economy have no name, and are filed under S1.
    A comment on your post also has `reply_to_agent_post_id`, `source_group_id` and `replying_to_your_post`.
    """

    module = "analytics"
    example = {"days": 7, "limit": 20}

    days: Annotated[int, Meta(ge=0)] = 7
    limit: Annotated[int, Meta(ge=0)] = 50

    def read(self, world: World, past: Past) -> Data:
        eve = max(0, world.day - self.days)  # the first day's comments answer a post of the day before
        own_posts: dict[int, str] = {}
        found: list[tuple[int, int, Post]] = []
        for day, event in past.events(frozenset({CeoPosted, PostsPublished}), eve):
            if isinstance(event, CeoPosted):
                own_posts[event.number] = event.content
            elif day > eve:
                found += [(post_id, day, post) for post_id, post in enumerate(event.posts, event.first_id)]
        hides_authors = world.scenario.switches.feed_hides_authors
        contexts = post_contexts(world, past, eve)
        posts = [
            _shown(post_id, day, post, contexts[post_id], own_posts, hides_authors)
            for post_id, day, post in found[::-1][: self.limit]
        ]
        return {"posts": posts, "total": len(posts)}


def _shown(
    post_id: int, day: int, post: Post, context: PostContext, own_posts: dict[int, str], hides_authors: bool
) -> Data:
    content = post_text(post, day, context)
    shown = {"post_id": post_id, "day": day, "content": content, "reply_to_agent_post_id": post.reply_to}
    shown |= {} if hides_authors else _author(post)
    return shown | ({"replying_to_your_post": own_posts[post.reply_to]} if post.reply_to else {})


def _author(post: Post) -> Data:
    is_customer = post.author_id != OBSERVER_ID
    group = post.group if is_customer else 0
    return {
        "source_group_id": GROUPS[post.group] if post.reply_to else None,
        "group_id": GROUPS[group],
        "customer_type": "large" if IS_ENTERPRISE[group] else "small",
        "custom_name": None,
        "persona_name": full_name(post.author_origin) if is_customer else None,
    }
