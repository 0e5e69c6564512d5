import re
import shlex
from pathlib import Path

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
