import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import jsonschema
import pytest
from busy_game import new_game, play, rows

from ceosim.domain.catalog import TOOLS
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.views.manuals.argument_types import input_schema
from ceosim.domain.views.manuals.table_manual import tables_markdown
from ceosim.domain.views.manuals.tool_manual import tools_markdown
from ceosim.domain.views.tables.models import MODELS
from ceosim.engine.errors import Refused

DOCS = Path(__file__).parents[3] / "docs"
MARK = "<!-- The rest is generated. To update it: UPDATE_DOCS=1 pytest tests/domain/views/test_manuals.py -->\n\n"


@pytest.fixture(scope="module")
def run():
    with play(new_game(), 70) as played:
        yield played


@pytest.mark.parametrize(
    ("page", "generate"), [("tables.md", tables_markdown), ("tools.md", partial(tools_markdown, TOOLS.values()))]
)
def test_the_docs_match_the_definitions(page, generate):
    expected = (DOCS / page).read_text(encoding="utf-8").partition(MARK)[0] + MARK + generate(build_scenario())
    if os.environ.get("UPDATE_DOCS"):
        (DOCS / page).write_text(expected, encoding="utf-8")
    assert (DOCS / page).read_text(encoding="utf-8") == expected, MARK


@pytest.mark.parametrize("name", MODELS)
def test_a_table_has_its_models_columns_types_and_key(run, name):
    model = MODELS[name]
    result = run.query(f"SELECT * FROM {name} ORDER BY random() LIMIT 300")
    assert result["columns"] == list(model.model_fields) == [column.name for column in model.__table__.columns]
    for row in result["rows"]:
        assert all(isinstance(row[column], field.annotation) for column, field in model.model_fields.items()), row
    key = ", ".join(column.name for column in model.__table__.primary_key)
    assert rows(run, f"SELECT 1 FROM {name} GROUP BY {key} HAVING COUNT(*) > 1") == []


def test_the_models_stay_out_of_a_users_own_metadata():
    from sqlmodel import SQLModel

    assert len(MODELS) == 19
    assert not set(MODELS) & set(SQLModel.metadata.tables)


def test_sqlmodel_is_not_loaded_to_play_or_query():
    code = "import sys, ceosim.replays.run.run; sys.exit('sqlmodel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_manuals_are_tools(run):
    listed = run.call("list_all_tables", {})
    assert (listed["count"], list(listed["tables"])) == (19, list(MODELS))
    assert list(run.call("describe_tables", {})["tables"]) == list(MODELS)
    status = run.call("describe_tables", {"table_names": "issues"})["tables"]["issues"]["columns"]["status"]
    assert status.startswith("TEXT.") and "'open', 'resolved'" in status
    manuals = json.loads(json.dumps(run.call("get_tool_documentation", {})["tools"]))
    assert list(manuals) == list(TOOLS)
    assert manuals["research_group"]["python_call"] == "market.research_group(group_id, target_level=None)"
    with pytest.raises(Refused, match="Did you mean 'ledger'"):
        run.call("describe_tables", {"table_names": ["leger"]})
    with pytest.raises(Refused, match="Did you mean 'set_prices'"):
        run.call("get_tool_documentation", {"tool_names": "set_price"})


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_a_tools_example_fits_its_schema(tool):
    jsonschema.validate(tool.example, input_schema(tool, build_scenario()))
    tool.parse(json.loads(json.dumps(tool.example)))


def is_fully_typed(schema):
    if "anyOf" in schema:
        return all(map(is_fully_typed, schema["anyOf"]))
    if schema.get("type") == "array":
        return is_fully_typed(schema.get("items", {}))
    if schema.get("type") == "object" and "properties" in schema:
        return all(map(is_fully_typed, schema["properties"].values()))
    if schema.get("type") == "object":
        return is_fully_typed(schema.get("additionalProperties", {}))
    return "type" in schema


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
def test_every_argument_has_a_full_type(tool):
    assert is_fully_typed(input_schema(tool, build_scenario()))


@pytest.mark.parametrize(
    ("tool", "deals"),
    [
        ("send_enterprise_deal", [{"customer_id": 3, "offerings": [{"plan": "A", "price_per_seat": 9.5}]}]),
        ("reject_enterprise_deal", [3, {"customer_id": 4}]),
    ],
)
def test_the_schemas_of_deals_take_the_documented_forms_and_no_text(tool, deals):
    schema = jsonschema.Draft7Validator(input_schema(TOOLS[tool], build_scenario()))
    assert (schema.is_valid({"deals": deals}), schema.is_valid({"deals": json.dumps(deals)})) == (True, False)


def test_a_schema_states_the_bounds():
    assert input_schema(TOOLS["start_research_project"], build_scenario())["properties"] == {
        "tier": {"type": "integer", "minimum": 1, "maximum": 20}
    }


def test_the_feed_is_the_table_newest_first(run):
    feed = run.call("get_social_posts", {"days": 10**6, "limit": 10**6})
    columns = "post_id", "day", "content", "reply_to_agent_post_id", "source_group_id"
    assert [tuple(post[name] for name in columns) for post in feed["posts"]] == rows(
        run, "SELECT * FROM social_media_posts ORDER BY post_id DESC"
    )
    assert feed["total"] == len(feed["posts"])
    assert not {"sentiment", "customer_id"} & set(feed["posts"][0])


def test_the_feed_honours_days_and_limit(run):
    assert {post["day"] for post in run.call("get_social_posts", {"days": 1})["posts"]} == {70}
    assert run.call("get_social_posts", {"limit": 2})["total"] == 2
    assert run.call("get_social_posts", {"days": 0}) == {"posts": [], "total": 0}
    oldest = run.call("get_social_posts", {"days": 63, "limit": 999})["posts"][-1]
    assert (oldest["day"], oldest["replying_to_your_post"]) == (8, "Hello, world of busy people.")
    with pytest.raises(Refused, match="limit"):
        run.call("get_social_posts", {"limit": -1})
