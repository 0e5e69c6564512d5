import io
import sys

from case_samples import case, write_jsonl

from ceosim.api.cli import main


def test_a_name_that_the_locale_cannot_spell_is_printed_with_escapes(tmp_path, monkeypatch):
    cases = write_jsonl(tmp_path / "c.jsonl", [case()])
    with io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True) as stdout:
        monkeypatch.setattr(sys, "stdout", stdout)
        assert main(["cases", "check", str(cases), "--out", str(tmp_path / "café.jsonl")]) == 0
        assert b"caf\\xe9" in stdout.buffer.getvalue()
