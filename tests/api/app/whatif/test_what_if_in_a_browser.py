import re
import time

import psutil
import pytest
from joblib import cpu_count
from playwright.sync_api import expect
from small_games import still_game

from ceosim.api import Simulation, format_money, verify
from ceosim.api.app.whatif import wording

MARKUP = "<img src=x onerror=alert(1)>"

# The app's messages wait in `held` until `release()` is called.
HOLD_MESSAGES = """() => {
  window.held = [];
  socket.onevent = message => held.push(message);
  window.release = () => {
    delete socket.onevent;
    held.forEach(message => socket.onevent(message));
  };
}"""


@pytest.fixture(scope="module")
def shop(app):
    """A finished game of two weeks, with a decision on day 0 and another on day 7."""
    sim = still_game(days=14)
    sim.marketing.set_targeted_ad_spend({"linkedin": {"S1": 20}})
    sim.step(7)
    sim.pricing.set_prices(A=60)
    sim.step(7)
    sim.save(app.folder / "asked")
    return sim


def choose(tab, label, option):
    tab.get_by_label(label, exact=True).click()
    tab.get_by_role("option", name=option).click()


def files_of(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if not file.name.endswith(("-shm", "-wal"))}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_three_changes_are_played_kept_once_and_compared(app, visit, shop):
    before = files_of(app.folder / "asked")
    tab = visit("/whatif?run=asked&day=7&futures=10&ahead=7")
    price = tab.get_by_label("Prices: Plan A", exact=True)
    expect(price).to_have_value("60")
    for _ in range(4):
        tab.get_by_label("Timeline").press("ArrowLeft")
    expect(price).to_have_value("50")
    tab.wait_for_url("**day=3*")
    expect(tab.get_by_label("Day", exact=True)).to_have_value("3")
    price.fill("cheap")
    price.press("Enter")
    expect(tab.locator(".q-field--error")).to_contain_text("Type a number")
    expect(price).to_have_value("cheap")
    price.fill("40")
    tab.get_by_role("button", name="Decision", exact=True).click()
    choose(tab, "Decision to leave out", "Day 7 · Prices: A 50 → 60")
    tab.get_by_role("button", name="Shock", exact=True).click()
    size = tab.get_by_label("Size of the shock")
    expect(size).to_be_visible()  # unlike a click, a key does not wait for its field
    size.press("Enter")
    changes = ["Prices: Plan A $50 → $40", "Without day 7's Prices", "A rival's launch of 0.05 on day 4"]
    expect(tab.locator(".changes li")).to_contain_text(changes)
    tab.wait_for_url("**shock=4*")
    tab.reload()
    tab.wait_for_function("window.did_handshake")
    expect(tab.locator(".changes li")).to_contain_text(changes)

    asked = {"do": "set_prices(A=40)", "drop": "set_prices@7", "shocks": {4: 0.05}}
    expected = shop.what_if(3, **asked, futures=10, until=10)
    with Simulation.open(app.folder / "asked"):  # the app does not need the writer's lock
        tab.get_by_role("button", name="Play the futures").dblclick()
        expect(tab.locator(".effect")).to_have_text(wording.effect(expected))
    expect(tab.locator(".certainty")).to_have_text(wording.certainty(expected))
    expect(tab.locator(".answer .tiles")).to_contain_text(format_money(expected["changed"]["final_cash"]))
    expect(tab.locator(".gains-dot")).to_have_count(10)

    name = tab.get_by_label("Name of the branch")
    name.fill("../outside")
    name.press("Enter")
    expect(tab.locator(".keep-fields .q-field--error")).to_contain_text("no slash")
    name.fill("kept")
    tab.get_by_role("button", name="Keep").dblclick()
    expect(tab.get_by_text("Kept as kept. Day 8 of 14.")).to_be_visible()
    expect(tab.locator(".keep-fields .q-field--error")).to_have_count(0)
    expect(tab.get_by_role("link", name="Play on")).to_have_attribute("href", "/play?run=kept")
    assert verify(app.folder / "kept")["digest"] == shop.what_if_branch(3, **asked, until=8).digest
    assert not (app.folder.parent / "outside").exists()

    tab.set_viewport_size({"width": 390, "height": 800})
    tab.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
    tab.get_by_role("link", name="Compare the two").click()
    gap = shop.diff(app.folder / "kept")["cash"]["gap"]
    expect(tab.locator(".effect")).to_contain_text(f"On day 8, kept has {wording.short(abs(gap))}")
    expect(tab.locator(".parting")).to_contain_text("day 3")
    expect(tab.locator(".deeds").last).to_contain_text("set_prices(A=40)")
    expect(tab.locator(".gaps").first).to_contain_text("Subscriptions")
    assert files_of(app.folder / "asked") == before


def test_another_days_values_arrive_without_taking_the_cursor_or_what_was_typed(visit, shop):
    tab = visit("/whatif?run=asked&day=3")
    first, second = (tab.get_by_label(f"Prices: Plan {plan}", exact=True) for plan in "AB")
    tab.get_by_label("Day", exact=True).fill("7")
    second.fill("9")
    expect(first).to_have_value("60")
    tab.keyboard.insert_text("5")
    expect(second).to_have_value("95")
    expect(tab.locator(".changes li")).to_contain_text(["Prices: Plan B $500 → $95"])

    second.fill("cheap")
    tab.get_by_role("button", name="Play the futures").click()
    expect(tab.locator(".q-field--error")).to_have_count(1)
    expect(second).to_be_focused()  # the cursor comes a moment after the fault, and would take the next key with it
    tab.get_by_label("Timeline").press("ArrowLeft")
    expect(first).to_have_value("50")
    expect(tab.locator(".q-field--error")).to_have_count(0)
    expect(second).to_have_value("cheap")


@pytest.mark.parametrize("last", ["9", "50"], ids=["a new text", "the old text again"])
def test_what_is_typed_while_another_days_value_is_on_its_way_stays_in_its_field(visit, shop, last):
    tab = visit("/whatif?run=asked&day=3")
    price, day = tab.get_by_label("Prices: Plan A", exact=True), tab.get_by_label("Day", exact=True)
    expect(price).to_have_value("50")
    tab.evaluate(HOLD_MESSAGES)
    day.fill("7")
    price.focus()
    tab.wait_for_function("""() => JSON.stringify(held).includes('"value":"60"')""")
    price.fill("501")
    price.fill(last)
    tab.evaluate("release()")
    expect(tab.locator(".changes li")).to_have_text([re.compile(rf"Prices: Plan A \$60\s→\s\${last}×")])
    expect(price).to_have_value(last)

    price.fill("60")  # typing that the app has heard does not stand in the way of a later value
    expect(tab.locator(".changes li")).to_have_count(0)
    for number, value in (("3", "50"), ("7", "60")):
        day.fill(number)
        day.press("Enter")
        expect(price).to_have_value(value)
    expect(tab.locator(".changes li")).to_have_count(0)


def test_a_fold_opens_when_another_day_has_something_in_it(app, visit):
    sim = still_game(days=14)
    sim.step(7)
    sim.pricing.set_promotion(by_group={"S1": 5})
    sim.step(7)
    sim.save(app.folder / "discounted")
    tab = visit("/whatif?run=discounted&day=3")
    choose(tab, "Which setting", "Discounts for subscribers")
    expect(tab.get_by_label("For everyone")).to_be_visible()
    expect(tab.get_by_role("listbox")).to_have_count(0)
    discount, day = tab.get_by_label("By group, S1"), tab.get_by_label("Day", exact=True)
    for number, value in (("7", "5"), ("3", "")):
        day.fill(number)
        day.press("Enter")
        expect(discount).to_have_value(value)
        expect(discount).to_be_visible()
    tab.get_by_text("By group", exact=True).click()
    expect(discount).to_be_hidden()
    day.fill("7")
    day.press("Enter")
    expect(discount).to_have_value("5")
    expect(discount).to_be_visible()


def test_leaving_the_day_as_it_is_keeps_a_fault_on_the_screen(visit, shop):
    tab = visit("/whatif?run=asked&day=3")
    day, fault = tab.get_by_label("Day", exact=True), tab.get_by_text("Change something first")
    day.fill("03")
    tab.get_by_role("button", name="Play the futures").click()
    expect(fault).to_be_visible()
    # After a tap on the button, the field's blur reaches the app later than the click.
    day.focus()
    day.blur()
    expect(tab.locator(".day-choice .q-field--focused")).to_have_count(0)
    tab.get_by_role("button", name="Shock", exact=True).click()
    expect(tab.get_by_label("Size of the shock")).to_be_visible()
    expect(fault).to_be_visible()

    for text, errors in (("soon", 1), ("3", 0)):
        day.fill(text)
        day.blur()
        expect(tab.locator(".day-choice .q-field--error")).to_have_count(errors)


@pytest.mark.skipif(cpu_count() < 2, reason="with one core, a what-if has no workers")
def test_cancelling_or_leaving_kills_the_workers_and_a_refusal_stands_by_its_form(app, visit):
    Simulation.create(app.folder / "long", days=3000, cash=100_000).close()

    def is_worker(child):
        try:
            return child.status() != "zombie" and "LokyProcess" in str(child.cmdline())
        except psutil.NoSuchProcess:
            return False

    def workers():
        return list(filter(is_worker, psutil.Process(app.process.pid).children()))

    tab = visit("/whatif?run=long&futures=200&ahead=0&set=start_research_project.tier:3&agent=/tmp/agent.py:play")
    expect(tab.locator(".playing-on")).to_contain_text("The recorded actions")
    ask = tab.get_by_role("button", name="Play the futures")
    ask.click()
    expect(tab.locator(".tool-form")).to_contain_text("cash")
    tab.get_by_role("button", name="Take back R&D project").click()
    choose(tab, "Which setting", "Prices")
    tab.get_by_label("Prices: Plan A", exact=True).fill("9")
    ask.click()
    wait_until(workers)
    tab.get_by_role("button", name="Cancel").click()
    expect(tab.get_by_text("Cancelled after")).to_be_visible()
    assert not workers()
    ask.click()
    wait_until(workers)
    tab.close()
    wait_until(lambda: not workers())


def test_a_scored_game_in_play_is_neither_asked_about_nor_compared_and_names_stay_text(app, visit, shop):
    Simulation.create_scored(app.folder / "in-secret", player="Ada", days=14).close()
    shop.save(app.folder / MARKUP)
    tab = visit(f"/compare?run={MARKUP}&run=in-secret&run=../asked", width=390, dark=True)
    expect(tab.locator(".compared li")).to_contain_text([MARKUP, "scored game", "not the name of a run inside"])
    expect(tab.locator(".page img, .parting")).to_have_count(0)
    tab.goto(app.address("/whatif?run=in-secret"))
    expect(tab.locator(".page")).to_contain_text("This is a scored game")
    expect(tab.locator(".asking")).to_have_count(0)


def test_a_large_company_or_a_dead_one_is_told_of_before_playing():
    subscribers = [0] * 10 + [20_000] * 100 + [300_000] * 100 + [0] * 90
    assert wording.outlook(subscribers, 10, 101, 20) == ""
    assert "minutes, with up to 300,000 subscribers" in wording.outlook(subscribers, 110, 201, 20)
    assert wording.outlook(subscribers, 110, 201, 0) == wording.outlook(subscribers, 110, 117, 20) == ""
    assert "minutes" in wording.outlook(subscribers[:111], 110, 201, 20)  # a game in play
    assert "no subscribers after day 209" in wording.outlook(subscribers, 250, 299, 20)
    assert wording.outlook([0], 0, 91, 20) == ""


def test_the_sentences_say_what_is_uncertain_and_what_was_skipped(shop):
    one = shop.what_if(13, do="log_rationale('only a memo')")
    assert wording.effect(one) == "The change makes no difference to cash on day 14."
    assert "one game" in wording.certainty(one)
    assert (wording.skipped(one), wording.solvency(one["changed"])) == (None, "")
    changed = {"skipped": 1.5, "skipped_by_tool": {"send_enterprise_deal": 1.5}, "bankruptcy_risk": 0.5}
    several = one | {
        "futures": 2,
        "effect": {"mean": -1500, "low": -4000, "high": 1000},
        "changed": one["changed"] | changed | {"final_cash_by_future": [-1, 2]},
    }
    assert wording.effect(several) == "The change leaves $1.5k less cash on day 14 on average."
    assert wording.certainty(several).endswith("from −\N{WORD JOINER}$4k to +$1k, so it could as well be luck.")
    assert wording.skipped(several).startswith(
        "Skipped in the average future: 1.5 actions with the change, and 0 actions without it (Send enterprise deal)."
    )
    assert wording.solvency(several["changed"]) == "Bankrupt in 1 of 2 futures"
