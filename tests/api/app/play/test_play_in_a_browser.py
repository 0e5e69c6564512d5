"""Play, as a person uses it."""

from playwright.sync_api import expect

from ceosim.api import Simulation, verify
from ceosim.api.app.play.company import Company
from ceosim.api.app.play.sections import other_tools
from ceosim.api.cli import main

MARKUP = '<img src=x onerror="document.title=1">**so**'


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def go(page, section):
    tab = page.locator(".play-sections button", has_text=section)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def choose(page, label, option):
    choice = page.get_by_label(label, exact=True).last
    expect(choice).to_be_visible()  # unlike a click, a key does not wait for its field
    choice.press("Enter")
    page.get_by_role("option", name=option).click()
    expect(page.get_by_role("listbox")).to_have_count(0)


def told(page, words):
    expect(page.locator(".play-status")).to_contain_text(words)


def settle(page):
    expect(page.get_by_role("dialog")).to_have_count(0)


def calls(folder, tool):
    with Simulation.open(folder, read_only=True) as sim:
        made = [event["fields"] for event in sim.events(kind="CommandHandled")]
    return [call["arguments"] for call in made if call["tool"] == tool and not call.get("refusal")]


def test_a_newcomer_plays_a_scored_game_to_its_end_and_it_replays(app, visit):
    folder = app.folder / "play-whole"
    Simulation.create_scored(folder, player=MARKUP, seed=42, days=15, changes={"start.quality": 1}).close()
    page = visit("/play?run=play-whole")
    expect(page.get_by_text("Your score is your cash")).to_be_visible()
    assert "seed" not in page.locator("body").inner_text()
    page.get_by_role("button", name="Open Plans").first.click()
    page.get_by_label("Prices: Plan A").fill("$12")
    page.get_by_label("Prices: Plan C").fill("7,9")
    page.get_by_label("Quotas: Plan C").fill("1m")
    discounts = page.locator(".card", has_text="Discounts for subscribers")
    discounts.get_by_text("By group and plan").click()
    discounts.get_by_label("S1, Plan A").fill("2")
    choose(page, "Models: Plan C", "5 ·")

    # A step saves the edits of every section, and stops at one that is at fault.
    go(page, "Spending")
    page.get_by_label("Advertising: E1, LinkedIn").fill("40,000,000")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Next week")).to_be_focused()
    page.keyboard.press("Enter")
    price = page.get_by_label("Prices: Plan C")
    expect(page.locator(".form-field", has=price)).to_contain_text("Use a point for decimals")
    expect(price).to_be_focused()
    expect(price).to_have_value("7,9")
    page.go_back()
    expect(page.get_by_label("Advertising: E1, LinkedIn")).to_have_value("40,000,000")
    page.go_forward()
    price.fill("79")
    price.press("Enter")
    expect(page.locator(".card", has_text="only way to advertise")).to_contain_text("past the limit of $10,000,000")
    expect(page.get_by_label("Advertising: E1, LinkedIn")).to_have_value("40,000,000")
    page.get_by_label("Advertising: E1, LinkedIn").fill("40k")
    press(page, "Next week")
    expect(page.get_by_label("Memo")).to_be_focused()
    page.keyboard.insert_text(MARKUP)
    for typed in ("-280k", "5%"):
        page.keyboard.press("Tab")
        page.keyboard.insert_text(typed)
    page.keyboard.press("Control+Enter")
    settle(page)

    go(page, "Inbox")
    page.get_by_role("checkbox", name="Select all 16").click()
    tick = page.get_by_role("checkbox", name="Select Customer").first
    expect(tick).to_be_checked()
    tick.click()
    expect(page.get_by_text("Answer 15 enterprises")).to_be_visible()
    page.get_by_label("Offer for plan C").fill("$45")
    page.get_by_role("button", name="Send the offer").dblclick()
    told(page, "Sent 15 offers")
    page.get_by_role("checkbox", name="Select all 1").click()
    press(page, "Reject")
    page.get_by_role("dialog").get_by_role("button", name="Reject").click()
    told(page, "Closed 1 thread")
    settle(page)
    press(page, "Next week")
    page.get_by_role("button", name="Play 7 days").dblclick()
    settle(page)
    page.get_by_role("checkbox", name="Select all").click()
    page.get_by_role("button", name="counter-offers").click()
    told(page, "Agreed to")

    go(page, "Feed")
    page.get_by_role("button", name="Reply to post").first.click()
    page.get_by_label("Your post").fill(MARKUP)
    press(page, "Post")
    expect(page.locator(".post", has_text=MARKUP)).to_be_visible()
    press(page, "Next week")
    press(page, "Play 1 day")
    expect(page.get_by_role("heading", name="You reached day 15")).to_be_visible()
    expect(page.get_by_role("cell", name=f"{MARKUP} (this game)")).to_be_visible()
    expect(page.locator(".dated", has_text=MARKUP)).to_be_visible()
    assert page.locator("img").count() == 0

    assert [call["days"] for call in calls(folder, "next_day")] == [7, 7, 1]
    assert calls(folder, "next_day")[0]["predictions"] == {
        "cash_1wk": {"point": 720_000, "lower": 684_000, "upper": 756_000}
    }
    assert len(calls(folder, "send_enterprise_deal")) == 2
    assert calls(folder, "post_social_media")[0]["reply_to_post_id"]
    with Simulation.open(folder, read_only=True) as sim:
        assert sim.settings()["set_prices"] == {"A": 12, "B": 0, "C": 79}
        assert sim.settings()["set_promotion"]["by_group_plan"] == {"S1": {"A": 2}}
        assert sim.dashboard["enterprise_accounts"]
    assert main(["replay", str(folder)]) == 0


def test_a_second_tab_repeats_nothing_and_another_writer_is_left_alone(app, visit):
    folder = app.folder / "play-tabs"
    Simulation.create(folder, rules="2026-11", cash=30_000, changes={"discovery.cost": 100}).close()
    first, second = (visit("/play?run=play-tabs&section=market", width=390, dark=dark) for dark in (False, True))
    for page in (first, second):
        press(page, "Search the market")
    for page in (first, second):
        page.get_by_role("dialog").get_by_role("button", name="Search the market").click()
        settle(page)
        expect(page.get_by_text("Searches so far: 1,")).to_be_visible()
    for page in (first, second):
        press(page, "Next day")
    second.get_by_label("Memo").fill("Mine.")
    press(first, "Play 1 day")
    settle(first)
    press(second, "Play 1 day")
    expect(second.get_by_text("The game is on day 1, and this was meant for day 0")).to_be_visible()
    expect(second.get_by_label("Memo")).to_have_value("Mine.")
    second.close()
    assert (len(calls(folder, "research_market")), len(calls(folder, "next_day"))) == (1, 1)

    go(first, "Research")
    choose(first, "R&D project: Tier", "Prompt tuning")
    press(first, "Start the project")
    first.get_by_role("dialog").get_by_role("button", name="Start the project").click()
    expect(first.locator(".tool-form")).to_contain_text("and cash is $29,")
    go(first, "Service")
    with Simulation.open(folder) as sim:  # which shows that the open page holds no lock
        expect(first.get_by_text("Another program is playing this game")).to_be_visible()
        expect(first.get_by_role("button", name="Next week")).to_be_hidden()
        expect(first.get_by_label("Capacity: Tier").last).to_be_disabled()
        sim.marketing.set_daily_spend(operations=50_000)
    press(first, "Next week")
    press(first, "Play 7 days")
    expect(first.get_by_role("heading", name="Bankrupt on day 2")).to_be_visible()
    assert verify(folder)["verified"]


def test_every_action_has_a_section_and_a_new_one_would_get_a_form():
    company = Company.read(Simulation.create())
    assert other_tools(company) == []
    company.tools["hire"] = company.tools["research_market"] | {"name": "hire"}
    assert other_tools(company) == ["hire"]
