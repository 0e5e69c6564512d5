import msgspec
import pytest

from ceosim.engine.errors import DamagedLog
from ceosim.engine.kernels.records import Byte, Int32, Record, Rows
from ceosim.engine.store.codec import EventReader, decode, encode


class Old(Record):
    number: Int32
    dropped: float


class New(Record):
    added: Byte
    number: int


class Tagged(msgspec.Struct, tag_field="event", tag=True):
    pass


class Counted(Tagged):
    rows: Rows[Old]


class Named(Tagged):
    name: str


def test_rows_are_stored_as_little_endian_bytes_with_their_columns():
    layout, data = msgspec.msgpack.decode(encode(Old.join([Old(1, 2.0)])))
    assert layout == "[('number','<i4'),('dropped','<f8')]"
    assert data == bytes.fromhex("01000000 0000000000000040")


def test_many_rows_are_stored_byte_by_byte_across_rows():
    rows = Old.join([Old(number, number / 7) for number in range(256)])
    _, data, count = msgspec.msgpack.decode(encode(rows))
    assert (data[:1024], count) == (bytes(range(256)) + bytes(768), 256)
    assert decode(encode(rows), Rows[Old]).tobytes() == rows.tobytes()
    assert decode(encode(rows), Rows[New]).tolist() == [(0, number) for number in range(256)]


def test_rows_of_an_older_layout_keep_the_columns_that_still_exist():
    assert decode(encode(Old.join([Old(1, 2.0), Old(3, 4.0)])), Rows[New]).tolist() == [(0, 1), (0, 3)]


def test_a_reader_can_pass_over_kinds():
    reader, payload = EventReader([Counted, Named]), encode([Counted(Old.rows(2)), Named("x")])
    assert [type(event) for event in reader.read(payload)] == [Counted, Named]
    assert reader.read(payload, frozenset({Named})) == [Named("x")]


@pytest.mark.parametrize(
    "stored",
    [
        *(
            ["[('number','O')]", b"12345678"],
            ["[('number','<i4')]", 2**50],
            ["open('x')", b""],
            ["[('number','<i4')]", b"1"],
            5,
        ),
        *(["[('number','<i4')]", b"12345678", count] for count in (0, 1, 3, 8, -1, "2")),
    ],
)
def test_rows_that_are_not_plain_numbers_are_refused(stored):
    with pytest.raises(DamagedLog):
        decode(encode(stored), Rows[New])
