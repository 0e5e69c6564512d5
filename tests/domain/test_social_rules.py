from collections import Counter

import pytest
from small_games import about_poisson, advertise, events, feed, one_account, still_game

from ceosim.api import Refused
from ceosim.domain.social.ceo_posts import CeoPostJudged

PLAIN, NEWS, REPEAT = 0.3, 0.7, -0.65


def judged(sim, content, reply_to=None):
    sim.marketing.post_social_media(content, reply_to)
    sim.step()
    (judgement,) = events(sim, CeoPostJudged, sim.day)
    return judgement


def scores(sim, content, reply_to=None):
    """Of S1 and S2."""
    by_group = judged(sim, content, reply_to).scores
    return by_group["S1"], by_group["S2"]


@pytest.mark.parametrize(
    ("first", "second", "score"),
    [
        ("one two three four", "ONE, two; three five", REPEAT),  # 3 of 5 words
        ("one two three four", "one two three five six", PLAIN),
        ("one two", "one two a be 123", REPEAT),
        (":)", "ok", REPEAT),
        ("Спасибо всем", "Хорошего дня", PLAIN),
    ],
)
def test_repeats(first, second, score):
    sim = still_game()
    assert scores(sim, first) == (PLAIN, PLAIN)
    assert scores(sim, second) == (score, score)


@pytest.mark.parametrize(("between", "score"), [(7, REPEAT), (8, PLAIN)])
def test_eight_posts_are_remembered(between, score):
    sim = still_game()
    for content in ["again", *(letter * 3 for letter in "abcdefgh"[:between])]:
        judged(sim, content)
    assert scores(sim, "again") == (score, score)


def test_quality_is_news_to_the_groups_that_gained_and_once_in_28_days():
    sim = still_game()
    sim.analytics.set_targeted_dev_spend({"S1": 5000})  # 0.0156 a day
    sim.step(3)
    assert scores(sim, "We shipped it") == (PLAIN, PLAIN)
    assert scores(sim, "A new model, and a cheaper price") == (NEWS, PLAIN)
    sim.step(26)
    assert scores(sim, "Another release") == (PLAIN, PLAIN)
    assert scores(sim, "Improvements abound") == (NEWS, PLAIN)


@pytest.mark.parametrize(
    ("day", "prices", "score"),
    [(28, {"A": 47.5}, NEWS), (27, {"A": 40}, PLAIN), (28, {"A": 48}, PLAIN), (28, {"A": 40, "C": 501}, PLAIN)],
)
def test_a_price_cut_is_news(day, prices, score):
    sim = still_game()
    sim.step(day)
    sim.pricing.set_prices(**prices)
    assert scores(sim, "Cheaper than our last launch") == (score, score)


@pytest.mark.parametrize(("day", "score"), [(29, PLAIN), (30, NEWS)])
def test_reliability_is_news_to_subscribers_after_28_clean_days(day, score):
    sim = still_game({"capacity_tiers.0.units": 1})
    advertise(sim)
    sim.infrastructure.set_capacity_tier(0)
    sim.step()
    sim.infrastructure.set_capacity_tier(2)
    sim.step(day - 2)
    assert scores(sim, "Uptime!") == (score, PLAIN)


@pytest.mark.parametrize(("sentiment", "wait", "score"), [(0, 7, NEWS), (0, 8, PLAIN), (2, 1, PLAIN)])
def test_answering_a_fresh_complaint_is_news_to_its_group(sentiment, wait, score):
    sim = still_game({"customer_posts.sentiment_chances": [[int(n == sentiment) for n in range(3)]] * 5})
    advertise(sim)
    sim.step(6 + wait)
    _, post_id, _ = feed(sim, "customer")[0]
    assert scores(sim, "Sorry, we are on it", post_id) == (score, PLAIN)


@pytest.mark.parametrize(("score", "lift"), [(1, 0.25), (-0.8, -0.125), (0.6, 0)])
def test_a_strong_score_moves_leads_from_the_second_day_and_fades(score, lift):
    sim = still_game({"judge.plain_score": score, "groups.S1.market_size": 1e9, "start.quality": 0}, cash=1e8)
    sim.marketing.post_social_media("Hello")
    for factor in (1, *(1 + lift * 2 ** (-day / 3) for day in range(2, 6))):
        assert about_poisson(len(advertise(sim, dollars=200_000)), 100_000 * factor)


@pytest.mark.parametrize(
    ("score", "reach", "verdict"), [(0.05, 1 + 0.1 / 0.6, "neutral"), (-0.8, 3 * (100 / 3) ** 0.5, "negative")]
)
def test_views_verdict_and_comments(score, reach, verdict):
    sim = still_game({"judge.plain_score": score})
    customers = advertise(sim, dollars=2000)
    judgement = judged(sim, "Hello")
    assert (judgement.views, judgement.verdict) == (int(0.1 * len(customers) * reach) + 5 * int(50 * reach), verdict)
    comments = feed(sim, "comment")
    assert judgement.comment_post_ids == [post_id for _, post_id, _ in comments]
    authors = [(post.author_id in customers, post.sentiment) for _, _, post in comments]
    assert authors == ([(True, "negative"), *[(False, "negative")] * 5] if verdict == "negative" else [])


def test_one_post_a_day():
    sim = still_game()
    assert sim.marketing.post_social_media("é" * 280)["agent_post_id"] == 1
    with pytest.raises(Refused, match="one post a day"):
        sim.marketing.post_social_media("More")
    sim.step()
    assert sim.marketing.post_social_media("More")["agent_post_id"] == 2


def test_five_customers_post_every_seventh_day_about_their_first_trouble():
    sim = still_game()
    advertise(sim)
    sim.pricing.set_usage_quotas(A=90)
    sim.step(14)
    posts = feed(sim, "customer")
    assert Counter((day, post.subject) for day, _, post in posts) == {(7, "quota"): 5, (14, "quota"): 5}
    assert len({(day, post.author_id) for day, _, post in posts}) == 10


def test_an_account_posts_with_the_weight_of_its_seats():
    sim = still_game({"customer_posts.per_week": 1, "customer_posts.extremity": 0, "customer_posts.swing": 0})
    account, individuals = one_account(sim), len(advertise(sim, dollars=200))
    sim.step(490)
    authors = [post.author_id for _, _, post in feed(sim, "customer")]
    assert authors.count(account) / len(authors) == pytest.approx(100 / (100 + individuals), abs=0.2)
