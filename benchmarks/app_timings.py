"""How long the app takes in a real browser: the first view of the 500-day baseline, a move to another day, a folder of
500 runs, and the same move while long work goes on.

Beside the seconds on the clock are the CPU seconds of the app and of the browser, which a busy machine changes less.
"""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from ceosim.api import run

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from running_app import RunningApp, running_app

RUNS_LISTED = 500
FIRST_VIEW_IS_DRAWN = """() => document.querySelector(".view-company[data-day]")
    && document.querySelectorAll(".chart svg:has(path[stroke^='var(--series'])").length == 6"""
# Moves the slider, and waits for the frame that shows that day's figures.
MOVE = """day => new Promise(done => {
    const view = document.querySelector(".view-company"), slider = document.querySelector(".timeline input");
    new MutationObserver((_, observer) => {
        if (view.dataset.day != day) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(done));
    }).observe(view, {attributes: true});
    slider.value = day;
    for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type));
})"""


class Seconds(NamedTuple):
    clock: float
    app: float
    browser: float


def browser_cpu_seconds() -> float:
    seconds = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(child.cpu_times()[:2]) if "chrom" in child.name() else 0
    return seconds


def cpu_seconds(app: RunningApp) -> tuple[float, float]:
    return sum(psutil.Process(app.process.pid).cpu_times()[:2]), browser_cpu_seconds()


def timed(app: RunningApp, work: Callable[[], object]) -> Seconds:
    before, started = cpu_seconds(app), time.perf_counter()
    work()
    clock = time.perf_counter() - started
    return Seconds(clock, *(now - then for now, then in zip(cpu_seconds(app), before, strict=True)))


def show(name: str, times: list[Seconds]) -> None:
    medians = "".join(f"{median(column):10.3f}" for column in zip(*times, strict=True))
    print(f"{name:44}{len(times):6}{medians}{max(times).clock:10.3f}", flush=True)


def fresh_page(browser: Browser) -> Page:
    """A page with an empty cache, once the browser has finished opening its window."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(300_000)
    before = -1.0
    while (now := browser_cpu_seconds()) - before > 0.02:
        before = now
        time.sleep(1)
    return page


def moves(app: RunningApp, page: Page, days: list[int]) -> list[Seconds]:
    return [timed(app, partial(page.evaluate, MOVE, day)) for day in days]


def replay(browser: Browser, folder: Path, count: int) -> None:
    days = random.Random(1).sample(range(500), 2 * count)
    with running_app(folder) as app, fresh_page(browser) as page:

        def first_view() -> None:
            page.goto(app.address("/replay?run=baseline"))
            page.wait_for_function(FIRST_VIEW_IS_DRAWN, polling=100)

        show("first view, from a new app and a new browser", [timed(app, first_view)])
        show("another day", moves(app, page, days[:count]))
        with fresh_page(browser) as other:
            other.goto(app.address("/replay?run=baseline&view=causes"))
            (working := other.get_by_text("Weighing every lost customer")).wait_for()
            meanwhile = [seconds for day in days[count:] if working.count() for seconds in moves(app, page, [day])]
            show("another day, while `why` is worked out", meanwhile)


def listing(browser: Browser, folder: Path) -> None:
    """Fifty copies of a game of eight weeks with nine branches."""
    with run("baseline", folder / "family-0" / "game", days=56) as game:
        for number in range(1, 10):
            game.branch(5 * number, folder / "family-0" / f"branch-{number}").close()
    for copy in range(1, RUNS_LISTED // 10):
        shutil.copytree(folder / "family-0", folder / f"family-{copy}")
    with running_app(folder) as app, fresh_page(browser) as page:

        def first_list() -> None:
            page.goto(app.address("/"))
            page.get_by_text(f"{RUNS_LISTED} runs", exact=True).wait_for()

        show(f"a list of {RUNS_LISTED} runs, likewise new", [timed(app, first_list)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, help="a saved 500-day baseline run to copy; by default one is played")
    parser.add_argument("--moves", type=int, default=30)
    parser.add_argument("--only", choices=("replay", "listing"))
    options = parser.parse_args()
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    print(f"{'median seconds':44}{'times':>6}{'clock':>10}{'app':>10}{'browser':>10}{'slowest':>10}")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        if options.only != "listing":
            baseline = Path(scratch, "one", "baseline")
            shutil.copytree(options.baseline, baseline) if options.baseline else run("baseline", baseline).close()
            replay(browser, baseline.parent, options.moves)
        if options.only != "replay":
            listing(browser, Path(scratch, "many"))


if __name__ == "__main__":
    main()
