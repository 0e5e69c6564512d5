"""The reviewer's page in a browser, under real clicks and keys."""

import csv

import openpyxl
import pytest
from case_samples import answer, assert_legible_in_the_dark, case, read_csv, write_jsonl

HOSTILE = '=1+1 </p></script><img src=x onerror="document.title=1"> & "quoted", {0} {{ 7 * 7 }}\nsecond line'
TEXTS = {"xavier": "Spend less.\n" * 60, "yuri": "Borrow.", "zelda": HOSTILE}
QUESTIONS = 21  # for each of three answers: one score, five criteria and a rank
BLOCKED = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })"
FULL = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"


@pytest.fixture
def forms(cli, tmp_path):
    answers = [answer(author=name, text=text) for name, text in TEXTS.items()]
    files = write_jsonl(tmp_path / "c.jsonl", [case()]), write_jsonl(tmp_path / "a.jsonl", answers)
    options = "--out", tmp_path / "review", "--reviewers", "ann", "bo", "--attributes", "clarté", "--seed", 1
    assert cli("cases", "review", *files, *options).code == 0
    return tmp_path / "review" / "forms"


@pytest.fixture
def tab(forms, browse):
    return browse(forms / "ann.html")


def marks(tab, within="main"):
    return tab.locator(f"{within} .question").evaluate_all(
        "rows => rows.map(row => row.querySelector(':checked')?.value ?? '')"
    )


def click(tab, question, mark):
    tab.locator(".question").nth(question).locator(f'[value="{mark}"]').click()


def press(tab, keys):
    for key in keys.split():
        tab.keyboard.press(key)


def save(tab, path):
    with tab.expect_download() as download:
        tab.click("#save")
    download.value.save_as(path)
    return path


def load(tab, path):
    tab.locator("#loaded").evaluate("element => element.textContent = ''")
    tab.set_input_files("#load", path)
    return tab.wait_for_selector("#loaded:not(:empty)").inner_text()


def test_a_form_is_filled_in_by_keyboard_alone_reloaded_saved_and_imported(cli, tab, tmp_path):
    assert HOSTILE in tab.locator("article .prose").all_text_contents()
    assert (tab.title(), tab.locator("img").count()) == ("Blind review", 0)
    tab.locator(".situation").focus()
    for score in "543":
        press(tab, f"Enter Enter {score} ArrowDown m ArrowDown m ArrowDown P ArrowDown u ArrowDown Space")
    press(tab, "ArrowDown 1 ArrowDown 2")
    tab.reload()
    assert tab.inner_text("#status") == f"20 of {QUESTIONS} done."
    tab.locator("#next").press("Enter")
    press(tab, "3 ArrowDown")
    with tab.expect_download() as download:
        press(tab, "Enter")
    download.value.save_as(tmp_path / "saved.csv")
    assert cli("cases", "import", tmp_path / "review", tmp_path / "saved.csv", "--out", tmp_path / "r.csv").code == 0
    columns = "clarté", "met", "partly", "unmet", "rank"
    assert ["".join(map(row.get, columns)) for row in read_csv(tmp_path / "r.csv")] == ["53111", "43112", "33113"]


def test_passing_over_a_rank_with_the_arrows_erases_no_other_and_a_tie_is_unfinished(tab):
    tab.locator(".ranking input").first.focus()
    press(tab, "Space Tab ArrowRight Tab ArrowRight")
    assert marks(tab, ".ranking") == ["1", "2", "2"]
    assert tab.inner_text("#status") == f"1 of {QUESTIONS} done. Tied ranks in case 1."
    assert tab.inner_text(".tie") == "More than one answer has place 2."
    press(tab, "ArrowRight ArrowRight")
    assert marks(tab, ".ranking") == ["1", "2", "3"]
    assert tab.inner_text("#status") == f"3 of {QUESTIONS} done."


def test_keys_that_move_or_scroll_change_no_mark(tab):
    for key in ("ArrowDown", "ArrowUp", "ArrowLeft", "ArrowRight", "Space", "PageDown", "End", "Enter", "2"):
        click(tab, 0, 4)
        press(tab, f"{key} {key}")
        assert marks(tab) == ["4"] + [""] * (QUESTIONS - 1), key
    tab.locator(":checked").focus()
    press(tab, "3 ArrowDown Shift+ArrowDown ArrowUp ArrowUp PageDown Home Escape 9 x Control+1")
    assert marks(tab) == ["3"] + [""] * (QUESTIONS - 1)
    press(tab, "Control+z")
    assert marks(tab)[0] == "4"


def test_an_older_file_takes_no_newer_mark_unless_asked_and_a_loaded_tie_is_unfinished(tab, tmp_path):
    click(tab, 0, 2)
    click(tab, 18, 1)
    older = save(tab, tmp_path / "older.csv")
    click(tab, 0, 5)
    click(tab, 1, "met")
    click(tab, 18, 2)
    click(tab, 19, 1)
    newer = marks(tab)
    assert load(tab, older) == "Marks loaded: 0. The file differs on 2 marks, and the page's were kept."
    assert "Case 1, answer A, Clarté: 5 here, 2 in the file." in tab.inner_text("#details")
    assert marks(tab) == newer
    tab.click("#replace")
    assert (marks(tab)[:2], marks(tab, ".ranking")) == (["2", "met"], ["1", "1", ""])
    assert tab.inner_text("#status") == f"2 of {QUESTIONS} done. Tied ranks in case 1."
    tab.click("#undo")
    tab.reload()
    assert marks(tab) == newer


def test_the_reviewers_own_sheet_loads_however_it_was_saved(tab, forms, tmp_path):
    assert load(tab, forms / "ann.csv") == "That is your form, but nothing is filled in yet."
    assert load(tab, forms / "bo.csv") == "That file belongs to another reviewer or another review."
    (tmp_path / "ann.xlsx").write_bytes(b"PK\3\4\0\0")
    assert "Save it as CSV" in load(tab, tmp_path / "ann.xlsx")
    rows = read_csv(forms / "ann.csv")
    asked = [row for row in rows if row["code"]]
    for row, rating in zip(asked, ("4,0", " MET", "Partially", "not met", "maybe"), strict=False):
        row["rating"] = rating
    for delimiter in ",;\t":
        with (tmp_path / "sheet.csv").open("w", newline="", encoding="utf-8-sig") as file:
            lines = [["My ratings"], map(str.title, rows[0]), *(row.values() for row in rows[::-1])]
            csv.writer(file, delimiter=delimiter).writerows(lines)
        assert load(tab, tmp_path / "sheet.csv") == "Marks loaded: 4. Could not read 1 mark."
        assert marks(tab)[:5] == ["4", "met", "partly", "unmet", ""]
        tab.click("#undo")
    book = openpyxl.Workbook()
    worksheet = book.create_sheet("after an empty one")
    asked[0]["rating"] = 4
    for row in (rows[0], *(row.values() for row in rows)):
        worksheet.append([cell or None for cell in row])
    book.save(tmp_path / "ann.xlsx")
    assert load(tab, tmp_path / "ann.xlsx") == "Marks loaded: 4. Could not read 1 mark."
    assert marks(tab)[:5] == ["4", "met", "partly", "unmet", ""]


@pytest.mark.parametrize("storage", [BLOCKED, FULL], ids=["blocked", "full"])
def test_storage_that_keeps_nothing_is_warned_of_at_the_top_and_the_work_can_be_saved(tab, tmp_path, storage):
    assert tab.locator("#unkept").is_hidden()
    tab.add_init_script(storage)
    tab.reload()
    assert tab.locator("#unkept").bounding_box()["y"] < 250
    click(tab, 0, 4)
    assert read_csv(save(tab, tmp_path / "saved.csv"))[0]["rating"] == "4"


def test_the_page_is_legible_on_a_phone_in_dark_mode(forms, browse):
    tab = browse(forms / "ann.html", width=390, dark=True)
    click(tab, 18, 1)
    click(tab, 19, 1)
    assert_legible_in_the_dark(tab)


def test_down_scrolls_through_a_long_answer_before_it_moves_on(tab):
    long = tab.locator("article .prose", has_text="Spend less.")
    long.evaluate("text => { text.focus(); text.scrollIntoView() }")
    presses = 0
    while tab.locator(".prose:focus").count() and presses < 200:
        tab.keyboard.press("ArrowDown", delay=20)
        presses += 1
    assert 5 < presses < 200
    assert tab.locator(":focus").get_attribute("type") == "radio"


def test_storage_cleared_from_another_tab_takes_no_mark(tab):
    click(tab, 0, 4)
    tab.evaluate("localStorage.clear(); dispatchEvent(new StorageEvent('storage'))")
    tab.reload()
    assert marks(tab)[0] == "4"
