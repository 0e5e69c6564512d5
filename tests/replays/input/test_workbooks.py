from datetime import date, datetime

import openpyxl
import pytest

from ceosim.engine.errors import Refused
from ceosim.replays.output.sheets import read_sheet

COLUMNS = {"team": (), "score": (), "day": ()}
TABLE = [["team", "score"], ["a", 1], ["b", 2]]


@pytest.fixture
def read(tmp_path):
    def from_rows(edit=None, **worksheets):
        book = openpyxl.Workbook()
        for name, rows in worksheets.items():
            worksheet = book.create_sheet(name)
            for row in rows:
                worksheet.append(row)
        if edit:
            edit(book)
        book.save(tmp_path / "board.XLSX")
        return read_sheet(tmp_path / "board.XLSX", COLUMNS)

    return from_rows


def test_the_table_is_found_under_a_title_and_among_other_worksheets(read):
    sheet = read(
        Notes=[["Read me"], ["Scores are in dollars"]],
        Template=[["team", "score", "day"]],
        Board=[
            ["Final board"],
            [],
            [None, "Team", "Score", "Day", "Chosen", "Double"],
            [None, " Zoe\u0308 ", 1.234, datetime(2026, 1, 2, 3, 4), True, "=C4*2"],
            [None, 7, "0,5", date(2026, 2, 1), False],
            [None, "Total", "=SUM(C4:C5)"],
        ],
    )
    assert sheet.row_numbers == [4, 5]
    assert sheet.texts("team") == ["Zoë", "7"]
    assert sheet.numbers("score") == [1.234, 0.5]
    assert sheet.texts("day") == ["2026-01-02 03:04:00", "2026-02-01"]
    assert sheet.texts("chosen") == ["TRUE", "FALSE"]


def test_a_cell_merged_down_holds_for_each_row(read):
    assert read(lambda book: book["A"].merge_cells("A2:A3"), A=TABLE).texts("team") == ["a", "a"]


def test_two_worksheets_that_fit_are_refused_until_one_is_hidden(read):
    with pytest.raises(Refused, match="'May' and 'June' both fit"):
        read(May=TABLE, June=TABLE[:2])
    assert len(read(lambda book: setattr(book["May"], "sheet_state", "hidden"), May=TABLE, June=TABLE[:2])) == 1


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("=1+2", "worksheet 'A', row 4, column score: '=1.2' is a formula that was saved without its result"),
        ("#DIV/0!", "row 4, column score: '#DIV/0!' is not a number"),
        (2**60, "not an exact whole number"),
    ],
)
def test_a_cell_without_a_sure_value_is_refused_and_not_read_as_blank(read, cell, cause):
    with pytest.raises(Refused, match=cause):
        read(A=[*TABLE, ["c", cell]]).integers("score")


def test_an_empty_or_broken_workbook_is_refused(read, tmp_path):
    with pytest.raises(Refused, match="is empty"):
        read()
    file = tmp_path / "board.XLSX"
    for content in (file.read_bytes()[:900], b"team,score\n", b""):
        file.write_bytes(content)
        with pytest.raises(Refused, match="cannot be read as a workbook"):
            read_sheet(file, COLUMNS)


def test_a_comment_is_passed_over_as_it_is_in_csv_but_a_name_with_a_hash_is_not(read):
    sheet = read(Board=[*TABLE, ["# b came late"], ["#1"], ["# 2", 5]])
    assert sheet.texts("team") == ["a", "b", "#1", "# 2"]
