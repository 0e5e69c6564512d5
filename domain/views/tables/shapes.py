"""The shapes of the 19 tables, from the file that `write_shapes` makes of the models.

Projectors read this copy because importing SQLModel would add about 0.3 s to every command. A test holds it to the
models.
"""

from pathlib import Path

import msgspec

from ceosim.engine.sql.shape import Shape

SHAPES = msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=dict[str, Shape])
