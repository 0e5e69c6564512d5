import json
import re
from itertools import product

import pytest
import xxhash

from ceosim.domain.enterprise.threads import Move
from ceosim.domain.names import GROUPS
from ceosim.domain.outside.competitor import SEVERITIES
from ceosim.domain.outside.economy import TRENDS
from ceosim.domain.social.posts import SENTIMENTS, Post
from ceosim.domain.state.customer import ThreadType, origin_of
from ceosim.domain.views.texts.choosing import word_lists
from ceosim.domain.views.texts.context import PostContext
from ceosim.domain.views.texts.messages import opening
from ceosim.domain.views.texts.personas import description, email, persona
from ceosim.domain.views.texts.posts import post_text

INDIVIDUAL, ENTERPRISE = origin_of(3, 0, 1, 4), origin_of(9, 4, 2, 0)
SECOND = PostContext(edition=2, launch_day=70)
SUBJECTS = ["overload", "outage", "issue", "quota", "better", "worse", "general", "left"]


def first_edition(post):
    return post_text(post, 70, PostContext(edition=1))


def test_the_texts_of_stored_runs_never_change():
    """If this fails, undo the change: `ceosim.domain.views.texts` says how to add patterns."""
    assert (
        description(INDIVIDUAL, 1, 0, 2, 1)
        == "Junior shop owner in crafts. Heavy use, on a modest budget. Puts up with rough results."
    )
    assert description(ENTERPRISE, 250, 3, 0, 0) == (
        "Audit organisation, regional and informal, with 250 seats. Accepts only the best quality. Decisions are "
        "made by committee, and the main concern is reliability."
    )
    assert email(ENTERPRISE) == "yuki.pereira@northstone.example"
    assert (
        first_edition(Post("customer", 7, "negative", "outage")) == "NovaMind went dark today. I wouldn't recommend it."
    )
    assert (
        first_edition(Post("competitor", 7, subject="major", figure=0.12))
        == "Rivals should be worried by what Quillomar released. Early benchmarks say quality is up by 0.1200."
    )
    assert (
        first_edition(Post("reading", 7, subject="expansion", figure=53.0, change=1.2))
        == "PMI published at 53.0 (+1.2 on the reading before). Hiring is ticking upward."
    )
    assert (
        opening(Move(origin=ENTERPRISE, thread_type=ThreadType.PLAN_CHANGE, plan=2, seats=250), 40)
        == "Plan C looks like a better fit for us. What would it cost per seat?"
    )
    released = json.dumps([word_lists("personas"), word_lists("posts")])
    assert xxhash.xxh3_64_hexdigest(released.encode()) == "5c6be328a982d595"


def test_a_description_tells_every_band_apart():
    bands = list(product(range(4), range(4), range(3)))
    assert len({description(INDIVIDUAL, 1, *band) for band in bands}) == len(bands)
    assert len({description(ENTERPRISE, 50, floor, 0, 0) for floor in range(4)}) == 4


def test_only_enterprises_have_company_fields():
    for index, group in enumerate(GROUPS):
        assert sum(map(bool, persona(origin_of(3650, index, 5, 10**7)))) == (9 if "E" in group else 5)


@pytest.mark.parametrize("subject", SUBJECTS)
def test_customers_posts_vary_and_tell_their_sentiment(subject):
    texts = [{first_edition(Post("customer", bits, mood, subject)) for bits in range(200)} for mood in SENTIMENTS]
    assert min(map(len, texts)) > 40
    assert len(set().union(*texts)) == sum(map(len, texts))


@pytest.mark.parametrize("severity", SEVERITIES)
def test_a_competitors_post_quotes_the_size_and_names_a_rival(severity):
    texts = [first_edition(Post("competitor", bits, subject=severity, figure=0.05)) for bits in range(100)]
    rival = re.compile("|".join(word_lists("posts")["rivals"]))
    assert all("0.0500" in text for text in texts)
    assert len({rival.search(text)[0] for text in texts}) == 5


@pytest.mark.parametrize("trend", TRENDS)
def test_readings_always_quote_the_index_and_chatter_sometimes(trend):
    def quoting(kind):
        return {"47.3" in first_edition(Post(kind, bits, subject=trend, figure=47.3)) for bits in range(50)}

    assert (quoting("reading"), quoting("chatter")) == ({True}, {True, False})


def second_edition(subject, sentiment, group=0):
    return {post_text(Post("customer", bits, sentiment, subject, group=group), 70, SECOND) for bits in range(300)}


@pytest.mark.parametrize("subject", SUBJECTS)
def test_later_posts_are_whole_sentences_that_vary_and_tell_their_sentiment(subject):
    texts = [second_edition(subject, mood) for mood in (["negative"] if subject == "left" else SENTIMENTS)]
    assert min(map(len, texts)) > 180
    assert len(set().union(*texts)) == sum(map(len, texts))
    assert all(re.fullmatch(r"[A-Z][^<>{}|]+\. [A-Z][^<>{}|]+\.", text) for text in set().union(*texts))


@pytest.mark.parametrize("subject", ["overload", "outage", "issue", "quota", "worse"])
def test_praise_after_a_complaint_owns_the_complaint(subject):
    turn = re.compile(r"\. (Even so|In fairness|That aside|Still|I can (forgive|live with|overlook) that),")
    assert all(map(turn.search, second_edition(subject, "positive")))


def test_blame_after_good_news_owns_the_good_news():
    assert all(re.search(r"\. (Even so|Sadly|But)|, though\.", text) for text in second_edition("better", "negative"))


def test_an_enterprise_says_we_and_an_individual_does_not():
    for subject in SUBJECTS:
        by_company, by_person = (" ".join(second_edition(subject, "negative", group)) for group in (3, 0))
        assert not re.search(r"\b(i|me|my|am|we was)\b", by_company, re.IGNORECASE)
        assert not re.search(r"\b(we|us|our)\b", by_person, re.IGNORECASE)


def test_a_bare_description_tells_standards_and_nothing_else():
    for origin in (INDIVIDUAL, ENTERPRISE):
        traits = list(product((1, 250), range(4), range(4), range(3)))
        assert len({description(origin, *each, bare=True) for each in traits}) == 4
        assert len({description(origin, *each, bare=True) for each in traits if each[1] == 2}) == 1


def test_the_second_edition_never_changes():
    assert xxhash.xxh3_64_hexdigest(json.dumps(word_lists("posts_2")).encode()) == "169ca49c3729848c"
