"""Replay, in a real browser."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from ceosim.api import Simulation, format_money, run
from ceosim.api.app.pieces.console import EXAMPLES
from ceosim.domain.notes.episode import EpisodeStarted, TurnTaken
from ceosim.engine.store.log import Kind

MARKUP = "<img src=x onerror=alert(1)>{{ 6 * 7 }}"


@pytest.fixture(scope="module")
def shop(app):
    """A finished game, in memory. The app has a copy named `looked-at`."""
    sim = Simulation.create(days=16)
    sim.pricing.set_prices(A=12, B=29, C=79)
    sim.pricing.set_model_tiers(A=3, B=4, C=5)
    sim.pricing.set_usage_quotas(A=150, B=500, C=2000)
    sim.marketing.set_targeted_ad_spend({"social_media": {"S1": 600}})
    sim.step(7)
    sim.analytics.log_rationale(MARKUP)
    sim.step(9)
    sim.save(app.folder / "looked-at")
    return sim


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.endswith(("-wal", "-shm"))}


def expect_day(page, sim, day):
    expect(page.locator(".timeline strong")).to_have_text(f"Day {day}")
    expect(page.locator(".tile-value").first).to_have_text(format_money(sim.branch(day).cash))


def test_the_timeline_moves_by_mouse_and_keyboard_and_the_address_keeps_the_day(shop, visit):
    page = visit("/replay?run=looked-at&day=3")
    expect_day(page, shop, 3)
    slider = page.get_by_role("slider", name="Day")
    track = slider.bounding_box()
    page.mouse.move(track["x"] + track["width"] * 3 / 16, middle := track["y"] + track["height"] / 2)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] / 2, middle, steps=3)
    expect_day(page, shop, 8)  # while the button is still down
    page.mouse.up()
    expect(page.get_by_role("heading", name="Decisions of day 7")).to_be_visible()
    expect(page.locator(".journal-note .prose").first).to_have_text(MARKUP)
    page.go_back()
    expect_day(page, shop, 3)
    slider.press("ArrowRight")
    expect_day(page, shop, 4)
    page.reload()
    expect_day(page, shop, 4)
    expect(page.locator(".chart svg")).to_have_count(6)


def test_every_view_shows_its_day_and_looking_changes_no_file(app, shop, visit):
    before = files(app.folder / "looked-at")
    page = visit("/replay?run=looked-at&day=9&view=tables", width=390, dark=True)
    editor = page.get_by_label("SQL")
    editor.fill(f"SELECT MAX(day) AS ':day', '{MARKUP}' AS '<b>' FROM service_day")
    editor.press("Control+Enter")
    expect(page.locator(".q-table td")).to_have_text(["9", MARKUP])
    editor.fill("DELETE FROM ledger")
    page.get_by_role("button", name="Run query").click()
    expect(page.get_by_role("alert")).to_be_visible()
    expect(editor).to_have_value("DELETE FROM ledger")

    page.get_by_role("button", name="Hidden truth").click()
    expect(page.locator(".view-truth tbody tr").first).to_contain_text(f"{shop.truth(9)[0]['market_size']:,}")

    page.get_by_role("button", name="Causes").click()
    expect(page.locator(".view-causes .story")).to_contain_text(shop.why()["turning_points"][0]["text"])
    lost = sum(row["count"] for row in shop.lost_leads() if row["day"] <= 9 and row["cause"] == "price")
    expect(page.locator(".view-causes tr", has_text="Price:").locator("td").last).to_have_text(f"{lost:,}")

    page.get_by_role("button", name="A customer").click()
    page.get_by_role("textbox", name="Customer").fill("5")
    page.get_by_role("textbox", name="Customer").press("Enter")
    expect(page.locator(".view-customer li div")).to_have_text([row["text"] for row in shop.events(customer=5)])
    assert page.url.endswith("day=9&view=customer&customer=5")
    assert files(app.folder / "looked-at") == before


def test_every_example_is_a_query_with_an_answer(shop):
    assert all(shop.query(sql)["row_count"] for sql in EXAMPLES.values())


def test_an_episode_is_watched_as_it_goes_and_its_truth_waits_for_the_end(app, visit):
    Simulation.create_scored(app.folder / "watched", player="Ada", seed=31337, days=4).close()
    page = visit("/replay?run=watched")
    expect(page.get_by_text("Nothing had been decided yet.")).to_be_visible()
    with Simulation.open(app.folder / "watched") as sim:  # which the watcher does not lock out
        sim.step(2)
        sim._run.record(Kind.NOTE, [EpisodeStarted("a-model", "tools", True, 0.0), TurnTaken(1200, 34)])
        sim.pricing.set_prices(A=12)
        expect_day(page, sim, 2)
        expect(page.locator(".journal li")).to_contain_text(["a-model", "Turn 1: 1,200 tokens in", "set_pricesA=12"])
        page.get_by_role("button", name="Hidden truth").click()
        expect(page.get_by_text("This is a scored game")).to_be_visible()
        assert "31337" not in page.content() and "Price-Sensitive" not in page.content()
        sim.step(2)
    expect(page.get_by_text("Every group on day 4")).to_be_visible()
    expect(page.get_by_text("seed 31337")).to_be_visible()


def test_damage_in_the_middle_of_a_log_is_told_and_then_marked(app, visit):
    run("idle", app.folder / "altered", days=6).close()
    with closing(sqlite3.connect(app.folder / "altered" / "log.sqlite")) as log, log:
        log.execute("UPDATE entries SET body = body || x'00' WHERE day = 3")
    page = visit("/replay?run=altered")
    expect(page.get_by_role("alert")).to_contain_text("The log in altered is damaged")
    page.get_by_role("link", name="Runs", exact=True).click()
    expect(page.locator(".family tr", has_text="altered")).to_contain_text("Damaged")
