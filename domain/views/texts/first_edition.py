"""The posts of runs that were begun with the first edition of the texts. They keep these words, faults and all."""

from collections.abc import Sequence

from ceosim.domain.names import IS_ENTERPRISE
from ceosim.domain.social.posts import Post
from ceosim.domain.views.texts.choosing import pick, word_lists


def post_text(post: Post) -> str:
    """The words of a post in the feed, which are the same whenever it is read."""
    words = word_lists("posts")

    def one(purpose: str, choices: Sequence[str]) -> str:
        return pick(choices, post.wording, purpose)

    if post.kind == "comment":
        return one("comment", words["comments"][post.sentiment])
    if post.kind == "customer":
        task = one("task", words["enterprise_tasks" if IS_ENTERPRISE[post.group] else "individual_tasks"])
        subject = one("subject", words["subjects"][post.subject]).format(task=task)
        return f"{subject} {one('sentiment', words['sentiments'][post.sentiment])}"
    if post.kind == "competitor":
        pattern = f"{one('launch', words['launches'][post.subject])} {one('size', words['launches']['size'])}"
        return pattern.format(rival=one("rival", words["rivals"]), size=f"{post.figure:.4f}")
    economy = words["economy"]
    mood = one("mood", economy[post.subject])
    if post.kind == "reading":
        pattern = f"{one('reading', economy['reading'])} {mood}"
    else:
        pattern = one("quoting", [mood, mood, f"{mood} {one('estimate', economy['estimate'])}"])
    return pattern.format(index=f"{post.figure:.1f}", change=f"{post.change:+.1f}")
