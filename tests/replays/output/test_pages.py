import pytest
from legibility import assert_readable

from ceosim.engine.errors import Refused
from ceosim.replays.output import pages
from ceosim.replays.output.labels import counted, short_labels
from ceosim.replays.output.money import telling_apart

NAME = '_<b>$x^$</b> & "名"'


def draw(axes):
    axes.plot([1, 2], [10, 100_000], label=NAME)
    axes.set_yscale("log")
    pages.legend(axes)


def test_names_stay_text_in_every_block_on_a_phone(tmp_path, browse):
    blocks = [
        pages.headlines((NAME, NAME, NAME)),
        pages.grid(pages.chart(NAME, draw), pages.table([NAME] * 12, [[NAME] * 12], NAME)),
        pages.details(NAME, pages.bullets([NAME]), NAME),
        *(block(NAME) for block in (pages.paragraph, pages.small_print, pages.warning)),
    ]
    path = tmp_path / "page.html"
    sections = pages.Section(NAME, *blocks), pages.Section(NAME), pages.Section(NAME)
    pages.write_page(path, pages.page(NAME, NAME, *sections, subtitle=NAME))
    tab = browse(path, width=375)
    assert tab.locator("b").count() == 0
    assert tab.title() == tab.locator("td").first.inner_text() == NAME
    assert "10k" in tab.locator("svg text").all_text_contents()
    assert tab.locator(".key li").all_inner_texts() == [NAME]


def test_a_page_replaces_only_an_earlier_page(tmp_path):
    path = tmp_path / "page.html"
    pages.write_page(path, pages.page("First", kind="report"))
    pages.write_page(path, pages.page("Second", kind="report"))
    with pytest.raises(Refused, match=r"another kind of page \(report, not leaderboard\)"):
        pages.write_page(path, pages.page("Leaderboard"))
    assert "Second" in path.read_text()
    path.write_text("my notes")
    with pytest.raises(Refused, match="not a ceosim page"):
        pages.write_page(path, pages.page("Third"))
    assert path.read_text() == "my notes"


def test_short_numbers():
    assert [pages.short_number(v, "$") for v in (-1_250_000, 999_900, 0, 12.34)] == ["-$1.25M", "$1M", "$0", "$12.3"]


@pytest.mark.parametrize(
    ("amounts", "texts"),
    [
        ([1_001_000, 2_000_000], ["$1M", "$2M"]),
        ([1_001_000, 1_004_400], ["$1.001M", "$1.004M"]),
        ([1_000_001, 1_000_002], ["$1,000,001", "$1,000,002"]),
        ([-5000.01, -5000.02], ["-$5,000.01", "-$5,000.02"]),
        ([1_001_000, 1_001_000.001], ["$1M", "$1M"]),
    ],
)
def test_different_amounts_never_read_the_same(amounts, texts):
    assert list(map(telling_apart(amounts), amounts)) == texts


def test_cut_names_keep_the_place_where_they_differ():
    names = [f"provider/a-very-long-model-name-{part}-with-a-long-ending" for part in ("high", "low")]
    assert short_labels([*names, "short"], 24) == ["provider…ame-high-with-…", "provider…ame-low-with-a…", "short"]
    twice_over = [f"{'x' * 30}{first}{'y' * 30}{second}" for first in "ab" for second in "cd"]
    assert len(set(short_labels([*twice_over, "same", "same"], 24))) == 6


def test_one_of_a_thing_is_singular():
    texts = [counted(count, "day") for count in (0, 1, 1.0, 1.5, 0.004, 1200)]
    assert texts == ["0 days", "1 day", "1 day", "1.5 days", "0.004 days", "1,200 days"]


@pytest.mark.parametrize("dark", [False, True])
def test_every_block_and_colour_is_readable_on_a_phone(tmp_path, browse, dark):
    def every_colour(axes):
        for place, colour in enumerate((*pages.PALETTE, pages.MUTED, pages.INK)):
            axes.plot([1_000_000, 1_000_400], [place, place], color=colour, label=f"line {place}")
        pages.brief_ticks(axes.xaxis, "$")
        pages.legend(axes)

    wide = pages.table(["#", "Agent", *"abcdefgh"], [[rank, f"agent {rank}", *[123_456] * 8] for rank in (1, 2)])
    blocks = pages.chart("Lines", every_colour), wide, pages.warning("Careful"), pages.small_print("A method")
    pages.write_page(tmp_path / "page.html", pages.page("Title", *[pages.Section("Part", *blocks)] * 3))
    tab = browse(tmp_path / "page.html", width=390, dark=dark)
    assert_readable(tab)
    assert tab.locator("td.row-name").first.inner_text() == "agent 1"
    drawn = tab.locator("svg path").evaluate_all("paths => paths.map(path => getComputedStyle(path).stroke)")
    keyed = tab.locator(".key i").evaluate_all("marks => marks.map(mark => getComputedStyle(mark).color)")
    assert len(set(keyed)) == 10
    assert set(keyed) <= set(drawn)
    assert (keyed[-1] == "rgb(27, 35, 48)") != dark
    ticks = [text for text in tab.locator("svg").first.locator("text").all_text_contents() if "$" in text]
    assert len(set(ticks)) == len(ticks) > 1


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("leaderboard", "<title>Leaderboard</title>"),
        ("report", "<title>Leaderboard</title><h2>Behaviour</h2>"),
        ("contest board", '<title>Cup: final board</title><p class="note">The score is 0.5'),
    ],
)
def test_a_page_of_the_first_release_is_replaced_only_by_its_kind(tmp_path, kind, body):
    path = tmp_path / "page.html"
    path.write_text(pages.page("").partition('\n<meta name="ceosim-page"')[0] + body)
    with pytest.raises(Refused, match=f"another kind of page \\({kind}, "):
        pages.write_page(path, pages.page("Blind review"))
    pages.write_page(path, pages.page("New", kind=kind))
    assert "<title>New" in path.read_text()


def test_only_a_column_of_figures_is_set_to_the_right():
    figures = [
        "",
        "–",
        "-$1.25M",
        "45%",
        "3 of 5",
        "$1k to $2k",
        "[0.1, 0.9]",
        "1e-05",
        "12 (bankrupt)",
        "7 days",
        "2–4",
    ]
    for cell in [*figures, "2026-11 rules", "2026-11", "3rd try", "7 dwarfs", "4o-mini"]:
        assert ("number" in pages.table(["Name", "Value"], [["a", cell]])) == (cell in figures), cell
