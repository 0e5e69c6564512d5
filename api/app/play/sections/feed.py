"""The public feed, and the CEO's own posts."""

from functools import partial
from typing import NamedTuple

from ceosim.api import Simulation
from ceosim.api.app.pieces import box, button, card, chip, text
from ceosim.api.app.play.company import Data, counted, rows_of
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import Section, action_form, controls, move_button, tool_card

_TOOL, _REPLY, _CONTENT = "post_social_media", ("reply_to_post_id",), ("content",)
_POSTS_AT_A_TIME = 20


class _Reading:
    """How far back the feed has been opened, and the post that is being answered."""

    posts = _POSTS_AT_A_TIME
    answered = ""


class _Found(NamedTuple):
    posts: list[Data]
    own: list[Data]


def _read(sim: Simulation, desk: Desk) -> _Found:
    wanted, days = desk.kept(_Reading).posts + 1, 28
    while len(posts := sim.analytics.get_social_posts(days=days, limit=wanted)["posts"]) < wanted and days < sim.day:
        days *= 4
    own = "SELECT *, json_array_length(comment_post_ids) AS comments FROM agent_social_media_posts"
    return _Found(posts, rows_of(sim, f"{own} ORDER BY agent_post_id DESC LIMIT 5"))


def _draw(desk: Desk, found: _Found) -> None:
    reading, draft = desk.kept(_Reading), desk.draft(_TOOL)

    def show_draft() -> None:
        left = draft.fields[_CONTENT]["maxLength"] - len(draft.text(_CONTENT))
        room.set_text(f"{counted(abs(left), 'character')} {'left' if left >= 0 else 'too many'}")
        quoted.set_text(f"Replying to: {reading.answered}")
        replying.set_visibility(bool(draft.text(_REPLY)))
        desk.view.show_state()

    def reply_to(post: Data | None) -> None:
        draft.type(_REPLY, str(post["post_id"]) if post else "")
        reading.answered = post["content"] if post else ""
        show_draft()
        form.focus(_CONTENT)

    async def show_more() -> None:
        reading.posts += _POSTS_AT_A_TIME
        await desk.view.show()

    with tool_card(desk, _TOOL, "Post as the CEO").classes("composer"):
        with box("notice split alert") as replying:
            quoted = text("")
            button("Do not reply", lambda: reply_to(None), "quiet").classes("small")
        form = action_form(desk, _TOOL, "Post", lambda _: "Posted.", without=_REPLY, on_change=show_draft)
        room = text("", "soft composer-room")
    show_draft()
    if found.own:
        with card("Your latest posts"), box("posts"):
            for post in found.own:
                is_judged = post["day"] < desk.company.day
                reach = f"{counted(post['views'], 'view')}, {counted(post['comments'], 'comment')}"
                with box("post", "article"):
                    text(f"Day {post['day']:,} · {reach if is_judged else 'to be seen tomorrow'}", "soft")
                    text(post["content"], "prose")
    with card("The feed", None if found.posts else "Nobody has posted yet."), box("posts"):
        for post in found.posts[: reading.posts]:
            with box("post", "article"):
                with box("cluster"):
                    author = post.get("persona_name") and f"{post['persona_name']} ({post['group_id']})"
                    text(" · ".join(filter(None, (f"Day {post['day']:,}", author))), "soft")
                    if post["reply_to_agent_post_id"]:
                        chip("On your post", "accent")
                text(post["content"], "prose")
                with controls():
                    answer = button("Reply", partial(reply_to, post), "quiet").classes("small")
                    answer.props["aria-label"] = f"Reply to post {post['post_id']}"
        if len(found.posts) > reading.posts:
            move_button("Show older posts", show_more)


SECTION = Section("Feed", _draw, _read, (_TOOL,))
