import pytest

from ceosim.engine.errors import Refused
from ceosim.replays.output import pages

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
        *(block(NAME) for block in (pages.paragraph, pages.note, pages.warning)),
    ]
    path = tmp_path / "page.html"
    sections = pages.Section(NAME, *blocks), pages.Section(NAME), pages.Section(NAME)
    pages.write_page(path, pages.page(NAME, NAME, *sections, subtitle=NAME))
    tab = browse(path, width=375)
    assert tab.locator("b").count() == 0
    assert tab.title() == tab.locator("td").first.inner_text() == NAME
    assert {NAME, "10k"} <= set(tab.locator("svg text").all_text_contents())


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
