"""The machine code of `turn_tile`, which moves whole lines of bytes with the processor's vector instructions."""

from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from ceosim.engine.kernels.tiles import TILE, turn_tile

_LINE = ir.VectorType(ir.IntType(8), TILE)
_HALF = TILE // 2
# Which bytes to take from two lines that are laid end to end: their first halves in turn, and their second halves.
_ZIPS = [
    ir.Constant(ir.VectorType(ir.IntType(32), TILE), [start + at // 2 + TILE * (at % 2) for at in range(TILE)])
    for start in (0, _HALF)
]


def _type_of_call(_: Any) -> Any:
    def result(source: Any, target: Any, top: Any, left: Any) -> Any:
        is_table = [(table.dtype, table.ndim, table.layout) == (types.uint8, 2, "C") for table in (source, target)]
        return types.none if all(is_table) and top == left == types.intp else None

    return result


def _write_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Zipping the upper lines with the lower ones moves a bit from each byte's column number to its line number.

    So once there has been a round for each bit, lines and columns have changed places.
    """
    (source_type, target_type, *_), (source, target, top, left) = signature.args, arguments
    lines = [builder.load(at, align=1) for at in _addresses(context, builder, source_type, source, top, left)]
    for _ in range(_HALF.bit_length()):
        pairs = zip(lines[:_HALF], lines[_HALF:], strict=True)
        lines = [builder.shuffle_vector(upper, lower, half) for upper, lower in pairs for half in _ZIPS]
    for line, at in zip(lines, _addresses(context, builder, target_type, target, left, top), strict=True):
        builder.store(line, at, align=1)
    return context.get_dummy_value()


def _addresses(context: Any, builder: Any, kind: Any, value: Any, top: Any, left: Any) -> list[Any]:
    """Where each line of a tile starts. The code raises IndexError unless the whole tile is inside its table."""
    table = context.make_array(kind)(context, builder, value)

    def address(down: int, across: int, checked: bool = False) -> Any:
        place = [builder.add(top, top.type(down)), builder.add(left, left.type(across))]
        return cgutils.get_item_pointer(context, builder, kind, table, place, boundscheck=checked)

    address(0, 0, checked=True)
    address(TILE - 1, TILE - 1, checked=True)
    return [builder.bitcast(address(line, 0), _LINE.as_pointer()) for line in range(TILE)]


type_callable(turn_tile)(_type_of_call)
lower_builtin(turn_tile, types.Array, types.Array, types.intp, types.intp)(_write_code)
