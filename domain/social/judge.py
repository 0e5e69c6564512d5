"""The judge of the CEO's posts. It rewards true news, once, and punishes repeating oneself."""

import re

from ceosim.domain.scenario.world import Judge
from ceosim.domain.state.agenda import CeoPost
from ceosim.domain.state.business import HISTORY_DAYS
from ceosim.domain.state.world import World


def words_of(content: str, judge: Judge) -> list[str]:
    """Each word once, in order of first use."""
    return list(dict.fromkeys(re.findall(rf"[^\W\d_]{{{judge.word_min_letters},}}", content.lower())))


def is_repeat(post: CeoPost, earlier: list[CeoPost], judge: Judge) -> bool:
    """Whether a post shares too many of its words with an earlier one."""
    words = set(post.words)
    return any(
        not (either := words.union(other.words))
        or len(words.intersection(other.words)) / len(either) >= judge.repeat_similarity
        for other in earlier
    )


def topic_of(post: CeoPost, judge: Judge) -> str | None:
    """The topic of a post: care if it is a reply, and otherwise that of its first telling word."""
    if post.reply_to_post_id is not None:
        return "care"
    stems = {"quality": judge.quality_stems, "price": judge.price_stems, "reliability": judge.reliability_stems}
    return next((topic for word in post.words for topic in stems if word.startswith(stems[topic])), None)


def is_news(world: World, post: CeoPost, topic: str | None, group: int) -> bool:
    """Whether a post's topic is true for a group, and has not been told lately."""
    judge, history = world.scenario.judge, world.business.history
    window_start = post.day - judge.window_days
    if topic is None or world.agenda.last_news_day.get(topic, window_start) > window_start:
        return False
    now, then = history[post.day % HISTORY_DAYS], history[max(0, window_start) % HISTORY_DAYS]
    if topic == "quality":
        return now.quality[group] >= then.quality[group] + judge.quality_gain_min
    if topic == "care":
        return any(
            (complaint.post_id, complaint.group) == (post.reply_to_post_id, group)
            and post.day - complaint.day <= judge.reply_within_days
            for complaint in world.agenda.complaints
        )
    if window_start < 0:
        return False
    if topic == "price":
        prices = list(zip(now.prices, then.prices, strict=True))
        # Rounded, so that a cut of exactly the minimum counts.
        cut = any(old > 0 and round(1 - new / old, 9) >= judge.price_cut_min for new, old in prices)
        return cut and all(new <= old for new, old in prices)
    troubled = any(history[day % HISTORY_DAYS].troubled for day in range(window_start + 1, post.day + 1))
    return not troubled and world.groups[group].morning_subscribers > 0
