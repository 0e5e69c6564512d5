import re

import pytest
from busy_game import rows
from release.pinned import unpack

from ceosim.domain.day.interventions import ScenarioChanged
from ceosim.domain.outside.competitor import CompetitorLaunched, ShockScheduled
from ceosim.domain.scenario.building import build_scenario, change_scenario
from ceosim.domain.state.agenda import Launch
from ceosim.domain.views.texts.choosing import word_lists
from ceosim.engine.store.log import Kind
from ceosim.replays.run.run import Run

RIVAL = re.compile("|".join(word_lists("posts_2")["rivals"]))
BOAST = "We are very proud of all our people, and of every one of the customers who have joined us so far this year."


def played(rules):
    run = Run.create(build_scenario(rules, {"competitor": {"first_day": 2, "mean_gap_days": 4}}), 3)
    run.call("set_prices", {"A": 5})
    run.call("set_usage_quotas", {"A": 100})
    run.call("set_targeted_ad_spend", {"content_marketing": {"S1": 20}, "linkedin": {"E1": 2000}})
    run.call("post_social_media", {"content": BOAST})
    run.step(60)
    return run


@pytest.fixture(scope="module")
def games():
    with played("standard") as standard, played("2026-11") as november:
        yield standard, november


def posts(run):
    return rows(run, "SELECT day, content FROM social_media_posts ORDER BY post_id")


def test_one_launch_has_one_rival_and_later_posts_say_how_old_it_is(games):
    launches = [day for day, _ in games[0].history.events(frozenset({CompetitorLaunched}))]
    rivals = {day: set() for day in launches}
    for day, text in posts(games[0]):
        if named := RIVAL.findall(text):
            launch = max(each for each in launches if each <= day)
            rivals[launch] |= set(named)
            age = re.search("yesterday|two days ago|three days ago|$", text)[0]
            assert age == ["", "yesterday", "two days ago", "three days ago"][day - launch]
    assert [len(named) for named in rivals.values()] == [1] * len(launches)
    assert len(set().union(*rivals.values())) > 3


def test_any_window_of_the_feed_has_the_tables_words(games):
    for run in games:
        for days in range(1, 12):
            feed = run.call("get_social_posts", {"days": days, "limit": 999})["posts"]
            assert [post["content"] for post in feed[::-1]] == [text for day, text in posts(run) if day > 60 - days]


def test_only_the_november_rules_keep_figures_out_of_posts_on_competitors(games):
    quoting = [{bool(re.search(r"\d", text)) for _, text in posts(run) if RIVAL.search(text)} for run in games]
    assert quoting == [{True}, {False}]


def test_under_the_november_rules_chatter_does_not_pass_off_the_published_index_as_todays(games):
    text = " ".join(text for _, text in posts(games[1]))
    assert re.search("last PMI that I saw|going around|keep quoting", text)
    assert not re.search("My guess|own tracker|Feels like", text)


def test_only_the_november_rules_keep_traits_out_of_profiles(games):
    sql = "SELECT persona_description FROM customers WHERE customer_id > 1"
    standard, november = (" ".join(text for (text,) in rows(run, sql)) for run in games)
    assert set(re.findall("seats|budget| use,", standard)) == {"seats", "budget", " use,"}
    assert not re.search("seats|budget| use,", november)
    assert "organisation" in november
    assert "results." in november


def test_under_the_november_rules_the_notice_of_a_post_gives_its_views_and_its_start(games):
    standard, november = (rows(run, "SELECT message FROM notifications WHERE type = 'social_media'") for run in games)
    [(views,)] = rows(games[1], "SELECT views FROM agent_social_media_posts")
    assert november == [(f'Your post #1 had {views:,} views: "{BOAST[:80]}"',)]
    assert "Strongest reactions" in standard[0][0]


def test_a_released_run_keeps_its_edition_in_a_branch_and_a_switch_there_leaves_earlier_posts_alone(tmp_path):
    sql = "SELECT day, content FROM social_media_posts ORDER BY post_id"
    with Run.open(unpack("standard", tmp_path), writable=False) as run, run.branch(30) as branch:
        before = branch.query(sql)["rows"]
        branch.record(Kind.CHANGE, [ShockScheduled(Launch(31, 0.05))])
        branch.step()
        hiding = change_scenario(branch.world.scenario, {"switches": {"competitor_posts_hide_size": True}})
        branch.record(Kind.CHANGE, [ScenarioChanged.to(hiding)])
        branch.step()
        table, feed = branch.query(sql)["rows"], branch.call("get_social_posts", {"days": 3, "limit": 999})["posts"]
    assert table[: len(before)] == before
    assert [post["content"] for post in feed[::-1]] == [post["content"] for post in table if post["day"] > 29]
    on_launch = [post for post in table if post["day"] > 30 and RIVAL.search(post["content"])]
    assert [bool(re.search(r"\d", post["content"])) for post in on_launch] == [True, True, False, False]
    openings = [
        pattern.format(rival="")
        for kind in word_lists("posts")["launches"].values()
        for pattern in kind
        if "rival" in pattern
    ]
    assert RIVAL.sub("", on_launch[0]["content"]).startswith(tuple(openings))
