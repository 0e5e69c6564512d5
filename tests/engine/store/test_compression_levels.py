import zstandard

from ceosim.api import Simulation


def test_an_opening_is_compressed_tightly_so_that_a_game_keeps_its_chain(tmp_path):
    """Branches are compared only if they left the same chain, and the chain is a hash of the stored bytes."""
    with Simulation.create(tmp_path / "run", seed=1) as game:
        opening = game._run.log.entry(0)
    assert opening.body == zstandard.ZstdCompressor(-3).compress(opening.payload)
