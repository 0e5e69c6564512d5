import pytest

from ceosim.api import Refused, Simulation
from ceosim.replays.agents.loading import load_agent
from ceosim.replays.input.data_files import read_data
from ceosim.replays.input.documents import parse_json_records, parse_toml


def saved(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", "days\u00a0=\u00a030\n\u00a0\u00a0cash = 5\u202f# it's\u00a0little\n"),
        ("a.toml", "days = 30\u200b\rcash = 5\r"),
        ("a.toml", "```toml\ndays = 30\ncash = 5\n```\n"),
        ("a.txt", '{"days": 30, "cash": 5}'),
        ("a.json", '\ufeff{\r\n\u00a0\u00a0"days":\u00a030,\r\n\u3000"cash": 5}'),
    ],
)
def test_a_pasted_file_reads_like_a_clean_one(tmp_path, name, text):
    assert read_data(saved(tmp_path, name, text)) == {"days": 30, "cash": 5}


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_a_no_break_space_inside_a_string_stays(quote):
    text = f"a\u00a0= {quote}#\u00a0x{quote}\nb\u00a0= 1"
    assert parse_toml(text, "here") == {"a": "#\u00a0x", "b": 1}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.toml", "", "a.toml is empty"),
        ("a.json", "\ufeff \n", "a.json is empty"),
        ("a.toml", "days = 3\nrules = “original”", "line 2.*straight quotes"),
        ("a.toml", "cash = 1,000,000", "'cash = 1,000,000'.*plain digits"),
        ("a.toml", "competitor.enabled = False", "lower case"),
        ("a.toml", "rules = original", "double quotes"),
        ("a.yaml", "days: 30", "key = value"),
        ("a.json", '{\n// short\n"days": 30}', "line 2.*no comments"),
        ("a.json", '{"days": 30', "ends before a bracket"),
        ("a.xlsx", "", "is a spreadsheet"),
    ],
)
def test_a_scenario_that_cannot_be_read_is_refused_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(Refused, match=cause):
        Simulation.create(scenario=saved(tmp_path, name, text))


@pytest.mark.parametrize(("text", "cause"), [("", "is empty"), ("# to do\n", "only comments")])
def test_a_plan_with_nothing_in_it_is_refused(tmp_path, text, cause):
    with pytest.raises(Refused, match=cause):
        load_agent(str(saved(tmp_path, "plan.toml", text)), seed=1)


@pytest.mark.parametrize("text", ['{"a": 1}\n\n{"a": 2}\n', '[{"a": 1}, {"a": 2}]', '[\n{"a": 1},\n{"a": 2}\n]\n'])
def test_records_may_be_lines_or_an_array(text):
    assert [record for _, record in parse_json_records(text, "here")] == [{"a": 1}, {"a": 2}]


def test_a_broken_record_is_named_by_its_line():
    with pytest.raises(Refused, match="here, line 3 is not valid JSON"):
        parse_json_records('{"a": 1}\n\n{"a": }\n', "here")
