"""The feed, and the CEO's own posts."""

import json

from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.day.opening import RunStarted
from ceosim.domain.names import GROUPS
from ceosim.domain.outside.competitor import CompetitorLaunched
from ceosim.domain.social.ceo_posts import CeoPosted, CeoPostJudged
from ceosim.domain.social.posts import PostsPublished
from ceosim.domain.views.tables.shapes import SHAPES
from ceosim.domain.views.texts.context import PostContext
from ceosim.domain.views.texts.posts import post_text
from ceosim.engine.sql.projection import Projector, on


class SocialMediaPostsProjector(Projector):
    """Keeps `social_media_posts`."""

    shape = SHAPES["social_media_posts"]
    private_schema = f"CREATE TABLE $post_context ({', '.join(PostContext._fields)});"

    @on(RunStarted, ScenarioChanged, CompetitorLaunched)
    def note_context(self, event: RunStarted | ScenarioChanged | CompetitorLaunched) -> None:
        context = self._context().after(event, self.day)
        self.execute("DELETE FROM $post_context")
        self.execute(f"INSERT INTO $post_context VALUES ({', '.join('?' * len(context))})", *context)

    def _context(self) -> PostContext:
        rows = list(self.execute("SELECT * FROM $post_context"))
        return PostContext(*rows[0]) if rows else PostContext()

    @on(PostsPublished)
    def publish(self, event: PostsPublished) -> None:
        context = self._context()
        for post_id, post in enumerate(event.posts, event.first_id):
            self.add(
                post_id=post_id,
                day=self.day,
                content=post_text(post, self.day, context),
                reply_to_agent_post_id=post.reply_to,
                source_group_id=GROUPS[post.group] if post.reply_to else None,
            )


class AgentSocialMediaPostsProjector(Projector):
    """Keeps `agent_social_media_posts`."""

    shape = SHAPES["agent_social_media_posts"]

    @on(CeoPosted)
    def post(self, event: CeoPosted) -> None:
        self.add(
            agent_post_id=event.number,
            day=self.day,
            content=event.content,
            reply_to_post_id=event.reply_to_post_id,
            effect_by_group="{}",
            views=0,
            views_by_group="{}",
            comment_post_ids="[]",
            reasoning_by_group="{}",
        )

    @on(CeoPostJudged)
    def judge(self, event: CeoPostJudged) -> None:
        sql = "UPDATE agent_social_media_posts SET views = ?, comment_post_ids = ? WHERE agent_post_id = ?"
        self.execute(sql, event.views, json.dumps(event.comment_post_ids), event.number)
