import pytest

from ceosim.engine.errors import Refused
from ceosim.replays.output.sheets import read_sheet, sheet_text, write_sheet

COLUMNS = {"team": ("entrant",), "public_score": ("score",)}


@pytest.fixture
def read(tmp_path):
    def from_text(text, **options):
        path = tmp_path / "board.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_sheet(path, COLUMNS, **options)

    return from_text


@pytest.mark.parametrize(
    "text",
    [
        "team,public_score\nZoë,1234.5\nBo,\n",
        "\ufeffTeam;Public Score\r\nZoë;1.234,5\r\nBo;\r\n",
        "sep=;\nteam;score\nZoë;1 234,50\nBo;N/A\n",
        'Results, final\n\n ENTRANT , Public-Score \n\nZoe\u0308 , "$1,234.50"\n,\nBo\n',
        "Team\t\t\nscore\tteam\t\n1.2345E+03\tZoë\t\nscore\tteam\t\n-\tBo\t\n",
        "```csv\nteam,score\nZoë,1234.5\nBo,\nTotal:,1234.5\n```\n",
        'team,score\rZoë,"1234,5"\r# checked\rBo,\r',
    ],
)
def test_saved_forms_read_like_the_clean_one(read, text):
    sheet = read(text)
    assert sheet.texts("team") == ["Zoë", "Bo"]
    assert sheet.numbers("public_score") == [1234.5, None]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("team,score\na,1.234\n", 1.234),
        ("team;score\na;1.234\nb;0,5\n", 1234),
        ("team;score;cost\na;1,234;0,5\n", 1.234),
        ('team,score\na,"1,234"\nb,"1,000,000"\n', 1234),
        ("team,score\na,(12.5)\n", -12.5),
        ("team,score\na,12.5-\n", -12.5),
        ("team,score\na,１２．５\n", 12.5),
    ],
)
def test_other_cells_settle_the_decimal_mark(read, text, first):
    assert read(text).numbers("public_score")[0] == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("team;score\n\na;1.234\n", r"row 3, column public_score: '1.234' could be 1.234 or 1234\. Write"),
        ("team,score\na,high\n", "row 2, column public_score: 'high' is not a number"),
        ("team,score\na,1e999\n", "not a number"),
        ("team,score\na,54,55\n", "row 2: '55' lies past the header"),
        ('team,score\n"a,1\nb,2\n', "row 2: .* quote"),
        ("team,Team\na,b\n", "two columns named 'Team'"),
        ("who,score\na,1\n", "no column 'team'.* who, score"),
        ("team\nZoë\n".encode("cp1252"), "CSV UTF-8"),
        ("\n\n", "is empty"),
    ],
)
def test_a_refusal_names_the_cause(read, text, message):
    with pytest.raises(Refused, match=message):
        read(text, required=["team"]).numbers("public_score")


def test_the_users_mapping_wins_and_other_columns_are_kept(read):
    sheet = read("team,score,LB Points,Wall Time\na,1,2,3\n", mapping={"public_score": "lb points"})
    assert sheet.cells == {"team": ["a"], "score": ["1"], "public_score": ["2"], "wall_time": ["3"]}
    with pytest.raises(Refused, match="Did you mean 'Points'"):
        read("team,Points\na,1\n", mapping={"public_score": "pints"})


def test_a_team_may_be_called_total(read):
    assert read("team,score\na,1\nb,2\nTotal,4\n").texts("team") == ["a", "b", "Total"]


def test_long_integers_are_exact_or_refused(read):
    assert read(f"team,seed\na,{2**127 + 1}\nb,7.0\n").integers("seed") == [2**127 + 1, 7]
    with pytest.raises(Refused, match="plain digits"):
        read("team,seed\na,1.70141E+38\n").integers("seed")


def test_csv_is_not_written_under_a_workbooks_name(tmp_path):
    with pytest.raises(Refused, match=r"Name it board\.csv"):
        write_sheet(tmp_path / "board.xlsx", ["team"], [])


def test_formulas_are_written_as_text_and_read_back(tmp_path):
    assert sheet_text(["=a", "b"], [["@x", -1.5]]) == "'=a,b\r\n'@x,-1.5\r\n"
    names = ["=SUM(A1:A2)", "+1", "-x", "'=kept", "'tis", 'a,"b"\nc', "#1"]
    scores = [-1.5, 1.234, 1e-9, None, 0, 3, 1e22]
    path = tmp_path / "out.csv"
    write_sheet(path, ["team", "score"], zip(names, scores, strict=True))
    sheet = read_sheet(path, COLUMNS)
    assert (sheet.texts("team"), sheet.numbers("public_score")) == (names, scores)
    with pytest.raises(Refused, match="already exists"):
        write_sheet(path, ["team"], [])
