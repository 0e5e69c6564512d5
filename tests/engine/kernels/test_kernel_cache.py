import gc
import importlib
import subprocess
import sys

import joblib
import numpy as np
import pytest
from numba.core.event import install_recorder

from ceosim.engine.errors import Refused
from ceosim.engine.kernels import compiler, machine_code
from ceosim.engine.kernels.compiled import inlined, kernel
from ceosim.engine.kernels.fingerprints import fingerprint, type_of_argument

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
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "cached_kernel.py").write_text(KERNEL)
    compiled, compile_kernel = [], compiler.compile_kernel
    monkeypatch.setattr(compiler, "compile_kernel", lambda *given: compiled.append(given) or compile_kernel(*given))

    def load_and_call(factor, offset):
        (tmp_path / "cached_rule.py").write_text(RULE.format(factor=factor, offset=offset))
        for name in ("cached_rule", "cached_kernel"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        apply = importlib.import_module("cached_kernel").apply
        compiled.clear()
        return apply(10), 1 - len(compiled)

    return load_and_call


def test_a_kernel_is_compiled_again_only_when_something_that_it_reaches_changes(result_and_cache_hits):
    assert result_and_cache_hits(2, 0) == (20, 0)
    assert result_and_cache_hits(2, 0) == (20, 1)
    assert result_and_cache_hits(3, 0) == (30, 0)
    assert result_and_cache_hits(3, 1) == (31, 0)


def test_a_pools_workers_use_the_code_that_their_parent_compiled():
    assert joblib.Parallel(2)([joblib.delayed(machine_code.toolchain)()]) == [machine_code.toolchain()]


def test_a_setting_that_changes_the_code_changes_the_toolchain(monkeypatch):
    usual = machine_code.toolchain()
    monkeypatch.setenv("NUMBA_OPT", "1")
    assert machine_code.toolchain.__wrapped__() != usual


def test_a_spoilt_file_in_the_cache_is_replaced(result_and_cache_hits, tmp_path):
    result_and_cache_hits(2, 0)
    [file] = tmp_path.rglob("*.kernel")
    whole = file.read_bytes()
    middle = len(whole) // 2
    for spoilt in (b"", whole[:middle], b"<html>", whole[:middle] + bytes(40) + whole[middle + 40 :]):
        file.write_bytes(spoilt)
        assert [result_and_cache_hits(2, 0) for _ in range(2)] == [(20, 0), (20, 1)]


def test_another_kernels_file_is_not_run(result_and_cache_hits, tmp_path):
    result_and_cache_hits(2, 0)
    [doubling] = tmp_path.rglob("*.kernel")
    result_and_cache_hits(3, 0)
    [tripling] = set(tmp_path.rglob("*.kernel")) - {doubling}
    doubling.write_bytes(tripling.read_bytes())
    assert result_and_cache_hits(2, 0) == (20, 0)


def test_a_cache_that_cannot_be_written_says_so_once(result_and_cache_hits, tmp_path, caplog):
    (tmp_path / "cache").touch()
    assert [result_and_cache_hits(2, 0) for _ in range(2)] == [(20, 0), (20, 0)]
    [message] = caplog.messages
    assert "cannot be kept" in message and "NUMBA_CACHE_DIR" in message


def test_numbas_switch_for_not_compiling_is_refused_by_name(result_and_cache_hits, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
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


def test_a_fingerprint_follows_a_constant_in_code_with_very_many_names():
    names = ", ".join(f"name{number}" for number in range(300))
    one, two = (eval(f"lambda: ({names})", {"name299": value}) for value in (1, 2))
    assert fingerprint(one) != fingerprint(two)


def test_arguments_that_need_other_machine_code_are_told_apart():
    whole = np.arange(4)
    arguments = [1, 2**63, True, 1.0, (1,), (1, 1), (1.0,), whole, whole[::2], whole.reshape(2, 2), whole.astype("u4")]
    assert len({repr(type_of_argument(argument)) for argument in arguments}) == len(arguments)


def test_code_that_calls_something_unknown_is_not_linked():
    assert not machine_code.can_link(machine_code.MachineCode(b"", "", "", b"", needs=["no_such_function"]))


def test_a_cached_kernel_runs_without_numba_and_still_checks_its_arguments_and_indexes(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    script = """if True:
        import sys, numpy
        from ceosim.engine.kernels.compiled import kernel

        item = kernel(lambda items, index: items[index])
        print(item(numpy.arange(3), 2), "numba" in sys.modules)
        for wrong in (None, numpy.arange(2)):
            try:
                item(wrong, 2)
            except Exception as error:
                print(type(error).__name__)
    """
    printed = [subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2)]
    assert printed == ["2 True\nTypeError\nIndexError\n", "2 False\nTypeError\nIndexError\n"]


@inlined
def _less(whole, part):
    return whole - part


def test_an_inlined_function_is_compiled_once_for_all_callers_and_constants(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with install_recorder("numba:compile") as compilations:
        assert kernel(lambda x: _less(x, 1) + _less(x, 2))(10) == 17
        assert kernel(lambda rows: _less(rows[0], 3))(np.array([10])) == 7
    begun = [event.data["dispatcher"].py_func for _, event in compilations.buffer if event.is_start]
    assert begun.count(_less) == 1


def test_a_kernel_that_names_an_argument_is_told_not_to(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with pytest.raises(Exception, match="give the arguments of _less in order"):
        kernel(lambda x: _less(part=1, whole=x))(10)


def test_compiling_leaves_the_collector_running(result_and_cache_hits):
    assert result_and_cache_hits(2, 0) == (20, 0)
    assert gc.isenabled()
