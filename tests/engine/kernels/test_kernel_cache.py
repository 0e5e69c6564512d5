import importlib
import sys

import numba
import pytest

from ceosim.engine.errors import Refused
from ceosim.engine.kernels.compiled import fingerprint

KERNEL = """
from ceosim.engine.kernels.compiled import kernel
from cached_rule import scaled

@kernel
def apply(x):
    return scaled(x)
"""
RULE = """
from ceosim.engine.kernels.compiled import inlined
FACTOR = {factor}

@inlined
def scaled(x):
    return x * FACTOR + {offset}
"""


@pytest.fixture
def result_and_cache_hits(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "cached_kernel.py").write_text(KERNEL)

    def load_and_call(factor, offset):
        (tmp_path / "cached_rule.py").write_text(RULE.format(factor=factor, offset=offset))
        for name in ("cached_rule", "cached_kernel"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        apply = importlib.import_module("cached_kernel").apply
        return apply(10), sum(apply.dispatcher.stats.cache_hits.values())

    return load_and_call


def test_a_kernel_is_compiled_again_only_when_something_that_it_reaches_changes(result_and_cache_hits):
    assert result_and_cache_hits(2, 0) == (20, 0)
    assert result_and_cache_hits(2, 0) == (20, 1)
    assert result_and_cache_hits(3, 0) == (30, 0)
    assert result_and_cache_hits(3, 1) == (31, 0)


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_spoilt_file_in_the_cache_is_replaced(result_and_cache_hits, tmp_path, suffix):
    result_and_cache_hits(2, 0)
    [file] = tmp_path.rglob(f"*{suffix}")
    whole = file.read_bytes()
    middle = len(whole) // 2
    for spoilt in (b"", whole[:middle], b"<html>", whole[:middle] + bytes(40) + whole[middle + 40 :]):
        file.write_bytes(spoilt)
        assert [result_and_cache_hits(2, 0) for _ in range(2)] == [(20, 0), (20, 1)]


def test_another_kernels_file_is_not_run(result_and_cache_hits, tmp_path):
    result_and_cache_hits(2, 0)
    [doubling] = tmp_path.rglob("*.nbc")
    result_and_cache_hits(3, 0)
    [tripling] = set(tmp_path.rglob("*.nbc")) - {doubling}
    doubling.write_bytes(tripling.read_bytes())
    assert result_and_cache_hits(2, 0) == (20, 0)


def test_a_cache_that_cannot_be_written_says_so_once(result_and_cache_hits, tmp_path, caplog):
    (tmp_path / "cache").touch()
    assert [result_and_cache_hits(2, 0) for _ in range(2)] == [(20, 0), (20, 0)]
    [message] = caplog.messages
    assert "cannot be kept" in message and "NUMBA_CACHE_DIR" in message


def test_numbas_switch_for_not_compiling_is_refused_by_name(result_and_cache_hits, monkeypatch):
    monkeypatch.setattr(numba.config, "DISABLE_JIT", True)
    with pytest.raises(Refused, match="NUMBA_DISABLE_JIT is set"):
        result_and_cache_hits(2, 0)


def test_code_with_nested_code_has_the_same_fingerprint_each_time_it_is_loaded():
    def load(number):
        return eval(f"lambda: (x + {number} for x in ())")

    first, second = load(1), load(1)
    assert fingerprint(first) == fingerprint(second) != fingerprint(load(2))


def test_code_that_has_moved_to_another_module_has_another_fingerprint():
    here, there = (eval("lambda: 1", {"__name__": module}) for module in ("here", "there"))
    assert fingerprint(here) != fingerprint(there)
