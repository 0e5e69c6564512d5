import re
import shutil
import subprocess
from xml.etree import ElementTree

import pandas
import pytest

from ceosim.api import Refused, Simulation, leaderboard

AWKWARD = r"[x]*--R&D_$5 50% #1 {é}~^\ <b>|模型 $"


def row(agent, scenario, cash, seed=1, **more):
    return {"agent": agent, "scenario": scenario, "seed": seed, "final_cash": cash, "days": 3, **more}


ROWS = [
    row("rich", "easy", 1000),
    row("even", "easy", 800),
    row("partial", "easy", 900),
    row("rich", "hard", 1),
    row("even", "hard", 10),
    row("rich", "hopeless", -5),
    row("even", "hopeless", -9),
]


def test_the_aggregate_weighs_scenarios_alike_and_needs_them_all():
    table = leaderboard(ROWS).table()
    assert [(each["agent"], each["share_of_best"]) for each in table.rows] == [
        ("even", pytest.approx((0.8 + 1) / 2)),
        ("rich", pytest.approx((1 + 0.1) / 2)),
        ("partial", None),
    ]
    assert table.to_markdown().splitlines()[:5] == [
        "| Agent | easy | hard | hopeless | Share of best |",
        "| :-- | --: | --: | --: | --: |",
        r"| even | \$800 | **\$10** | \$0 | **90.0%** |",
        r"| rich | **\$1k** | \$1 | \$0 | 55.0% |",
        r"| partial | \$900 | – | – | – |",
    ]
    assert r"even & \$800 & \textbf{\$10} & \$0 & \textbf{90.0\%} \\" in table.to_latex()


def test_names_stay_text_in_every_form_of_the_table():
    table = leaderboard([row(AWKWARD, "=a|b", 5), row("=1+1", "=a|b", 4)]).table()
    header, _, first, *_ = (re.split(r"(?<!\\)\|", line) for line in table.to_markdown().splitlines())
    assert [re.sub(r"\\(.)", r"\1", cell).strip() for cell in (header[2], first[1])] == ["=a|b", AWKWARD]
    escaped = r"{[}x{]}{*}-{}-R\&D\_\$5 50\% \#1 \{é\}\textasciitilde{}\textasciicircum{}\textbackslash{} "
    assert escaped + r"\textless{}b\textgreater{}\textbar{}MoXing \$ &" in table.to_latex()
    assert table.to_csv().startswith("agent,'=a|b,") and "\n'=1+1,4.0," in table.to_csv()
    assert "<b>" not in table._repr_html_()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_without_a_package(tmp_path):
    every_letter = "".join(map(chr, range(33, 0x180)))
    rows = [row(name, AWKWARD, seed, seed) for name in (AWKWARD, every_letter) for seed in range(5)]
    leaderboard(rows).table().save(tmp_path / "t.tex")
    (tmp_path / "paper.tex").write_text(r"\documentclass{article}\begin{document}\input{t.tex}\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "paper"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-500:]


def test_the_band_holds_the_middle_half_and_a_game_that_stopped_counts_as_zero(tmp_path):
    rows = []
    for seed, cash in enumerate([[9, -1], [9, 10, 10, 10], [9, 20, 20, 20], [9, 30, 30, 30], [9, 90, 90, 90]]):
        (file := tmp_path / f"{seed}.csv").write_text("\n".join(["cash", *map(str, cash)]))
        rows.append(row("_a", "easy", cash[-1], seed, series=str(file)))
    figure = leaderboard(rows).cash_over_time().to_matplotlib()
    [median], [band] = figure.axes[0].lines, figure.axes[0].collections
    assert list(median.get_ydata()) == [9, 20, 20, 20]
    assert {cash for day, cash in band.get_paths()[0].vertices if day == 3} == {10, 30}
    assert [text.get_text() for text in figure.legends[0].texts] == ["_a"]
    with pytest.raises(Refused, match="1 of 6 games have none"):
        leaderboard(rows, row("b", "easy", 1)).cash_over_time()


def test_the_command_writes_tables_and_charts_over_nothing_but_their_own_kind(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Simulation.create("run", days=3) as game:
        game.play("idle")
    command = (
        "leaderboard",
        f"{AWKWARD}=run",
        "--table",
        "t.md",
        "t.tex",
        "t.csv",
        "--chart",
        "c.pdf",
        "--over-time",
        "o.svg",
    )
    assert cli(*command).code == 0
    first = {path: path.read_bytes() for path in tmp_path.glob("?.*")}
    assert cli(*command).code == 0
    assert len(first) == 5 and first == {path: path.read_bytes() for path in first}
    assert pandas.read_csv("t.csv")["default"][0] == 1_000_000 - 3 * 85
    assert AWKWARD in ElementTree.parse("o.svg").getroot().itertext()
    assert b"/Type3" not in first[tmp_path / "c.pdf"]
    for path in first:
        path.write_text("mine")
        assert "is not a ceosim" in cli(*command).err
        assert path.read_text() == "mine"
        path.unlink()
    assert "neither" in cli("leaderboard", "run", "--chart", "c.png").err
    assert (
        "--chart and --over-time both name" in cli("leaderboard", "run", "--chart", "c.pdf", "--over-time", "c.pdf").err
    )
