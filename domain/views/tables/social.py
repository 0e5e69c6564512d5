"""The feed, and the CEO's own posts."""

import json

from ceosim.domain.names import GROUPS
from ceosim.domain.social.ceo_posts import CeoPosted, CeoPostJudged
from ceosim.domain.social.posts import PostsPublished
from ceosim.domain.views.texts.posts import post_text
from ceosim.engine.sql.projection import Projector, on


class SocialMediaPosts(Projector):
    table = "social_media_posts"
    schema = """
        CREATE TABLE social_media_posts (
            post_id INTEGER PRIMARY KEY, day INTEGER, content TEXT, reply_to_agent_post_id INTEGER,
            source_group_id TEXT);
    """
    choices = {"source_group_id": GROUPS}

    @on(PostsPublished)
    def publish(self, event: PostsPublished) -> None:
        for post_id, post in enumerate(event.posts, event.first_id):
            self.add(post_id, self.day, post_text(post), post.reply_to, GROUPS[post.group] if post.reply_to else None)


class AgentSocialMediaPosts(Projector):
    table = "agent_social_media_posts"
    schema = """
        CREATE TABLE agent_social_media_posts (
            agent_post_id INTEGER PRIMARY KEY, day INTEGER, content TEXT, reply_to_post_id INTEGER,
            effect_by_group TEXT, views INTEGER, views_by_group TEXT, comment_post_ids TEXT, reasoning_by_group TEXT);
    """

    @on(CeoPosted)
    def post(self, event: CeoPosted) -> None:
        self.add(event.number, self.day, event.content, event.reply_to_post_id, "{}", 0, "{}", "[]", "{}")

    @on(CeoPostJudged)
    def judge(self, event: CeoPostJudged) -> None:
        sql = "UPDATE agent_social_media_posts SET views = ?, comment_post_ids = ? WHERE agent_post_id = ?"
        self.execute(sql, event.views, json.dumps(event.comment_post_ids), event.number)
