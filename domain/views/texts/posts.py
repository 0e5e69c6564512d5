"""The text of a post in the feed. No word labels its sentiment or subject: a player has to read it."""

from collections.abc import Sequence

from ceosim.domain.names import IS_ENTERPRISE
from ceosim.domain.social.posts import Post
from ceosim.domain.views.texts import first_edition
from ceosim.domain.views.texts.choosing import pick_and_vary, word_lists
from ceosim.domain.views.texts.context import PostContext

_SINGULAR = {"I": "I", "me": "me", "my": "my", "am": "am", "was": "was"}
_PLURAL = {"I": "we", "me": "us", "my": "our", "am": "are", "was": "were"}
_VERDICTS_AFTER = {"better": "progress", "general": "plain", "left": "parting"}  # any other subject is trouble


def post_text(post: Post, day: int, context: PostContext) -> str:
    """The words of a post that appeared on `day`, which are the same whenever it is read."""
    # The first edition has no words for what the later switches ask of these posts.
    needs_later_words = {"competitor": context.hides_launch_size, "chatter": context.chatter_is_hearsay}.get(post.kind)
    if context.edition == 1 and not needs_later_words:
        return first_edition.post_text(post)
    if post.kind == "comment":
        return _sentence(post, "comment", word_lists("posts_2")["comments"][post.sentiment])
    if post.kind == "customer":
        return _of_customer(post)
    if post.kind == "competitor":
        return _of_launch(post, day, context)
    return _of_economy(post, context)


def _of_customer(post: Post) -> str:
    words, is_company = word_lists("posts_2"), IS_ENTERPRISE[post.group]
    voice = _PLURAL if is_company else _SINGULAR
    task = pick_and_vary(words["enterprise_tasks" if is_company else "individual_tasks"], post.wording, "task")
    verdicts = words["verdicts"][_VERDICTS_AFTER.get(post.subject, "trouble")][post.sentiment]
    subject = _sentence(post, "subject", words["subjects"][post.subject], task=task, **voice)
    return f"{subject} {_sentence(post, 'verdict', verdicts, **voice)}"


def _of_launch(post: Post, day: int, context: PostContext) -> str:
    words, age = word_lists("posts_2"), day - context.launch_day
    launches, rival = words["launches"], words["rivals"][context.launch_day % len(words["rivals"])]
    when = words["days_ago"][min(age, len(words["days_ago"]) - 1)]
    sentences = [
        _sentence(post, "launch", launches["later" if age else "today"], rival=rival, when=when),
        _sentence(post, "view", launches[post.subject]),
    ]
    if not context.hides_launch_size:
        sentences.append(_sentence(post, "size", launches["size"], size=f"{post.figure:.4f}"))
    return " ".join(sentences)


def _of_economy(post: Post, context: PostContext) -> str:
    economy, index = word_lists("posts_2")["economy"], f"{post.figure:.1f}"
    if post.kind == "reading":
        reading = _sentence(post, "reading", economy["reading"], index=index, change=f"{post.change:+.1f}")
        return f"{reading} {_sentence(post, 'level', economy['levels'][post.subject])}"
    mood = _sentence(post, "mood", economy["moods"][post.subject])
    quoted = _sentence(post, "estimate", economy["hearsay" if context.chatter_is_hearsay else "estimate"], index=index)
    return _sentence(post, "quoting", [mood, mood, f"{mood} {quoted}"])


def _sentence(post: Post, purpose: str, patterns: Sequence[str], **blanks: str) -> str:
    text = pick_and_vary(patterns, post.wording, purpose).format(**blanks)
    return text[0].upper() + text[1:]
