import pytest

from ceosim.api import Refused, Simulation
from ceosim.api.app.forms.draft import Draft
from ceosim.api.app.forms.numbers import number_text, read_number
from ceosim.api.app.forms.wording import for_people


def draft_of(sim, tool, typed):
    draft = Draft(sim.tools()[tool], sim.settings().get(tool))
    for place, text in typed.items():
        draft.type(tuple(place.split()), text)
    return draft


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,200", 1200),
        (" $15 ", 15),
        ("1 200.50", 1200.5),
        ("1.1k", 1100),
        ("$1.25M", 1_250_000),
        ("-$5,000", -5000),
        ("$-5", -5),
        (".5", 0.5),
        ("1e6", 1_000_000),
    ],
)
def test_numbers_are_read_as_people_type_them(text, number):
    assert read_number(text) == number
    assert read_number(number_text(number)) == number


@pytest.mark.parametrize("text", ["", "12,5", "0,500", "1,20,0", "abc", "nan", "inf", "1e999", "--5", "5%", "9" * 5000])
def test_what_is_no_clear_number_is_refused(text):
    with pytest.raises(Refused):
        read_number(text)


def test_only_edited_settings_are_sent_and_a_map_keeps_its_other_cells():
    sim = Simulation.create()
    sim.pricing.set_promotion(global_promotion=2, by_group_plan={"S1": {"A": 1 / 3, "B": 3}}, by_customer={7: 1})
    draft = draft_of(sim, "set_promotion", {"by_group_plan S1 B": "", "by_group_plan E1 C": "$1,200"})
    assert draft.arguments() == {"by_group_plan": {"S1": {"A": 1 / 3}, "E1": {"C": 1200}}}
    assert draft_of(sim, "set_promotion", {"by_customer": ""}).arguments() == {"by_customer": {}}
    assert draft_of(sim, "set_promotion", {"by_customer": "#7: 2\n9 $1k"}).arguments() == {
        "by_customer": {"7": 2, "9": 1000}
    }
    assert draft_of(sim, "set_ads_strength", {"global_strength": "10%"}).arguments() == {"global_strength": 0.1}


def test_each_fault_is_kept_by_its_field_until_that_is_edited():
    sim = Simulation.create()
    sim.pricing.set_prices(A=5)
    draft = draft_of(sim, "set_prices", {"A": "", "B": "0", "C": "55"})
    assert draft.arguments() is None
    assert draft.faults == {("A",): "Type a number.", ("B",): "It must be above $0."}
    draft.type(("A",), "5")
    assert (list(draft.faults), draft.text(("B",))) == ([("B",)], "0")
    draft.type(("B",), "")
    assert draft.arguments() == {"C": 55}


def test_a_choice_that_is_not_offered_is_named_beside_its_field():
    draft = draft_of(Simulation.create(), "set_model_tiers", {"A": "9", "B": "2"})
    assert (draft.arguments(), draft.faults) == (None, {("A",): "“9” is not one of the choices."})


def test_a_tool_that_the_app_has_never_heard_of_gets_a_form():
    properties = {
        "count": {"type": "integer", "minimum": 1},
        "loud": {"type": "boolean", "default": False},
        "extras": {"anyOf": [{"type": "array"}, {"type": "null"}]},
    }
    draft = Draft({"name": "hire", "schema": {"properties": properties, "required": ["count"]}})
    assert (draft.arguments(), draft.faults) == (None, {("count",): "Fill this in."})
    draft.type(("count",), "2k")
    draft.type(("extras",), "[1]")
    assert draft.arguments() == {"count": 2000, "loud": False, "extras": [1]}


@pytest.mark.parametrize("rules", ["standard", "original", "hardened", "2026-11"])
def test_every_field_of_every_setting_reaches_the_game_and_comes_back(rules):
    sim = Simulation.create(rules=rules)
    for tool in sim.settings():
        draft = draft_of(sim, tool, {})
        texts = {place: "2: 1" if place == ("by_customer",) else "1" for place in draft.fields}
        texts |= dict.fromkeys(texts, "2") if "tier" in tool else {}
        for place, text in texts.items():
            draft.type(place, text)
        sim.call(tool, **draft.arguments())
        assert {place: draft_of(sim, tool, {}).text(place) for place in texts} == texts
        assert not set("`{}_") & set(for_people(draft.tool["description"]))
