import importlib
import sys

import numba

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


def test_a_kernel_is_compiled_again_only_when_something_that_it_reaches_changes(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "cached_kernel.py").write_text(KERNEL)

    def result_and_cache_hits(factor, offset):
        (tmp_path / "cached_rule.py").write_text(RULE.format(factor=factor, offset=offset))
        for name in ("cached_rule", "cached_kernel"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        apply = importlib.import_module("cached_kernel").apply
        return apply(10), sum(apply.dispatcher.stats.cache_hits.values())

    assert result_and_cache_hits(2, 0) == (20, 0)
    assert result_and_cache_hits(2, 0) == (20, 1)
    assert result_and_cache_hits(3, 0) == (30, 0)
    assert result_and_cache_hits(3, 1) == (31, 0)


def test_code_with_nested_code_has_the_same_fingerprint_each_time_it_is_loaded():
    def load(number):
        return eval(f"lambda: (x + {number} for x in ())")

    first, second = load(1), load(1)
    assert fingerprint(first) == fingerprint(second) != fingerprint(load(2))


def test_code_that_has_moved_to_another_module_has_another_fingerprint():
    here, there = (eval("lambda: 1", {"__name__": module}) for module in ("here", "there"))
    assert fingerprint(here) != fingerprint(there)
