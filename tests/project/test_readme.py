import re
import shlex
from pathlib import Path

import ceosim.api as api

PROJECT = Path(__file__).parents[2]


def test_the_readmes_examples_run_in_order(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, code in re.findall(r"```(\w+)\n(.*?)```", (PROJECT / "README.md").read_text(), re.DOTALL):
        if language == "python":
            exec(code, {})
        for command in re.findall(r"^ceosim (.*)", code, re.MULTILINE):
            finished = cli(*shlex.split(command, comments=True))
            assert finished.code == 0, (command, finished.err)
    assert {"runs", "sweep.csv"} < {path.name for path in tmp_path.iterdir()}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    pages = [PROJECT / "README.md", *(PROJECT / "docs").glob("*.md")]
    links = {
        page: {(page.parent / target).resolve() for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())}
        for page in pages
    }
    assert [target for targets in links.values() for target in targets if not target.exists()] == []
    assert set(pages[1:]) <= links[pages[0]]


def test_the_site_lists_every_page_and_its_reference_every_public_name():
    contents, reference = ((PROJECT / "docs" / name).read_text() for name in ("mkdocs.yml", "reference.md"))
    assert [page.name for page in (PROJECT / "docs").glob("*.md") if f"docs/{page.name}" not in contents] == []
    assert set(re.findall(r"ceosim\.api\.(\w+)", reference)) == set(api.__all__)
