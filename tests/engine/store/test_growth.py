"""Records and structs that have gained fields, held against what they were."""

from typing import Annotated

import msgspec
import pytest

from ceosim.engine.kernels.records import Byte, Int32, Record, Rows
from ceosim.engine.store.codec import encode, is_as_stored, layout_of
from ceosim.engine.store.narrowing import narrowing_of_records, narrowing_of_struct

KEPT = {"Part": ["size"], "Whole": ["number", "parts"], "Item": ["day"], "Box": ["items", "last", "by_name", "label"]}


class Before:
    class Part(Record):
        size: float

    Whole = type(Record)("Whole", (Record,), {"__annotations__": {"number": Int32, "parts": Annotated[list[Part], 2]}})
    Item = msgspec.defstruct("Item", [("day", int)])
    Box = msgspec.defstruct("Box", [("items", list[Item]), ("last", Item | None), ("by_name", dict), ("label", str)])


class Part(Record):
    added: Byte
    size: float


class Whole(Record):
    parts: Annotated[list[Part], 2]
    added: float
    number: Int32


class Item(msgspec.Struct):
    day: int
    added: float = 0.0


class Box(msgspec.Struct):
    items: list[Item]
    last: Item | None
    by_name: dict[str, tuple[Item, ...]] = {}
    label: str = ""
    added: Rows[Part] | None = None


def wholes(kind, sizes, **added):
    rows = kind.rows(len(sizes))
    rows["number"], rows["parts"]["size"] = range(len(sizes)), [[size, -size] for size in sizes]
    for name, value in added.items():
        rows[name] = rows["parts"][name] = value
    return rows


@pytest.mark.parametrize("sizes", [[1.5], [1.5, 2.5, 3.5]])
def test_grown_records_narrow_to_their_old_bytes(sizes):
    narrow = narrowing_of_records(Whole, KEPT)
    assert bytes(narrow(wholes(Whole, sizes, added=7).tobytes())) == wholes(Before.Whole, sizes).tobytes()
    assert bytes(narrow(b"")) == b""


def test_grown_structs_narrow_to_their_old_encoding():
    grown = Box([Item(1, 0.5)], Item(2, 0.5), {"a": (Item(3, 0.5),)}, "x", Part.rows(1))
    old = Before.Box([Before.Item(1)], Before.Item(2), {"a": (Before.Item(3),)}, "x")
    assert encode(narrowing_of_struct(Box, KEPT)(grown)) == encode(old)


def test_what_has_not_grown_needs_no_narrowing():
    assert narrowing_of_records(Before.Whole, KEPT) is narrowing_of_struct(Before.Box, KEPT) is None


@pytest.mark.parametrize("count", [3, 300])
def test_rows_are_held_against_their_stored_columns_alone(count):
    stored = msgspec.msgpack.decode(encode(wholes(Before.Whole, range(count))))
    assert is_as_stored(wholes(Whole, range(count), added=7), stored)
    assert not is_as_stored(wholes(Whole, range(1, count + 1)), stored)
    assert not is_as_stored(wholes(Whole, range(count - 1)), stored)


def test_structs_are_held_against_their_stored_fields_alone():
    stored = msgspec.msgpack.decode(encode(Before.Box([Before.Item(1)], None, {}, "x")))
    assert is_as_stored(Box([Item(1, 0.5)], None, {}, "x", Part.rows(1)), stored)
    for other in (Box([Item(2)], None, {}, "x"), Box([], None, {}, "x"), Box([Item(1)], Item(1), {}, "x")):
        assert not is_as_stored(other, stored)


def test_a_layout_changes_with_any_field_at_any_depth():
    assert layout_of(list[Item]) != layout_of(list[Before.Item])
    assert layout_of(Rows[Whole]) != layout_of(Rows[Before.Whole])
    assert layout_of(Item) == layout_of(msgspec.defstruct("Renamed", [("day", int), ("added", float)]))
