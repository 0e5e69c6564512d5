"""The first page, in a real browser."""

import re
import shutil
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect
from running_app import running_app

from ceosim.api import Simulation, list_runs, run, verify

MARKUP = "<img src=x onerror=alert(1)>{{ 6 * 7 }}"


def test_runs_stand_in_families_and_a_damaged_one_spoils_nothing(app, visit):
    with run("idle", app.folder / "kin" / "parent", days=4) as parent:
        parent.branch(3, app.folder / "kin" / "a-late").close()
        parent.branch(1, app.folder / "kin" / MARKUP).close()
    (app.folder / "kin" / "broken").mkdir()
    (app.folder / "kin" / "broken" / "log.sqlite").write_text("not a log" * 100)
    with suppress(OSError):  # some file systems take only Unicode
        shutil.copytree(app.folder / "kin" / "parent", app.folder / "odd-\udcff")
    page = visit("/", width=390)
    assert "token" not in page.url
    page.get_by_label("Filter the runs").fill("kin/")
    rows = page.locator(".family tbody tr")
    expect(rows).to_contain_text(["kin/brokenDamaged", "kin/parent", f"kin/{MARKUP}from day 1", "a-latefrom day 3"])
    expect(rows.nth(1)).to_contain_text("idlestandardFinished on day 4$999,660")
    expect(rows.nth(1).get_by_role("link")).to_have_attribute("href", "/replay?run=kin/parent")
    play_on = urlsplit(rows.nth(2).get_by_text("Play on").get_attribute("href"))
    assert (play_on.path, parse_qs(play_on.query)) == ("/play", {"run": [f"kin/{MARKUP}"]})

    page.get_by_label("Compare kin/parent").check()
    page.get_by_label(f"Compare kin/{MARKUP}").check()
    page.get_by_text("Compare 2 runs").click()
    page.locator(".nicegui-echart svg").first.hover(position={"x": 60, "y": 60})
    expect(page.locator(".chart-tip").first).to_contain_text(f"kin/{MARKUP}")

    page.get_by_label("Switch between light and dark").press("Enter")
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 20, 27)")
    page.get_by_label("Switch between light and dark").press("Enter")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_class(re.compile("body--dark"))


def test_a_scored_game_starts_from_the_form_after_a_refusal_beside_its_field(app, visit):
    Simulation.create(app.folder / "taken").close()
    page = visit("/")
    page.get_by_role("button", name="New game").click()
    page.get_by_role("checkbox", name="Scored game").click()
    # This field comes after all the messages that open the form, the last of which resets the name.
    page.get_by_label("Your name on a leaderboard").fill("Ada")
    page.get_by_label("Name of the run").fill("taken")
    page.get_by_label("Days").fill("9")
    page.get_by_label("Days").press("Enter")
    expect(page.locator(".q-field", has_text="Name of the run")).to_contain_text("There is a run named taken already")
    page.get_by_label("Name of the run").fill("Ada 1")
    page.route("**/play?*", lambda route: route.fulfill(body=""))
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/play?run=Ada+1")
    with Simulation.open(app.folder / "Ada 1") as sim:
        assert [sim.info()[name] for name in ("player", "days", "sealed")] == ["Ada", 9, True]


def test_an_empty_folder_invites_a_game_which_ctrl_c_leaves_whole(profile, tmp_path):
    with running_app(tmp_path / "runs", cwd=tmp_path) as own, profile.new_page() as page:
        page.goto(own.address())
        page.get_by_role("button", name="Watch an agent play").click()
        page.get_by_role("button", name="Start").dblclick()
        page.get_by_text(re.compile(r"Playing baseline: \d+ of 500 days")).wait_for()
        assert (own.stop(), own.errors()) == (0, "")
    assert [path.name for path in tmp_path.iterdir()] == ["runs"]
    [listed] = list_runs(tmp_path / "runs")
    assert (listed["info"]["player"], listed["info"]["outcome"], listed["info"]["day"] % 7) == ("baseline", None, 0)
    assert verify(tmp_path / "runs" / "baseline")["verified"]
