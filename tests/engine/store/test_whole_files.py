from pathlib import Path

import pytest

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output, whole_file, whole_folder, write_whole


def test_an_interrupted_file_leaves_the_old_one_and_no_draft(tmp_path):
    write_whole(file := tmp_path / "a.csv", b"old")
    with pytest.raises(KeyboardInterrupt), whole_file(file) as draft:
        draft.write_bytes(b"half")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_rewritten_file_keeps_its_links_and_permissions(tmp_path):
    (file := tmp_path / "a").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(file)
    write_whole(link, b"new")
    assert (file.read_bytes(), file.stat().st_mode & 0o777, link.is_symlink()) == (b"new", 0o600, True)


def test_an_interrupted_folder_is_absent(tmp_path):
    with pytest.raises(KeyboardInterrupt), whole_folder(tmp_path / "out") as draft:
        (draft / "a").touch()
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("moves_made", [1, 2, 3])
def test_an_interruption_among_the_last_moves_leaves_the_folder_as_it_was(tmp_path, monkeypatch, moves_made):
    (tmp_path / "a").write_text("old")
    replace, moves = Path.replace, []

    def interrupted(source, destination):
        moves.append(replace(source, destination))
        if len(moves) == moves_made:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt), whole_folder(tmp_path) as draft:
        for name in "abc":
            (draft / name).write_text("new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old"}


@pytest.mark.parametrize(
    ("name", "folder", "cause"),
    [(".", False, "is a folder"), ("file", True, "is not a folder"), ("file/a/b", False, "file is not a folder")],
)
def test_a_place_that_cannot_be_written_is_refused_beforehand(tmp_path, name, folder, cause):
    (tmp_path / "file").touch()
    with pytest.raises(Refused, match=cause):
        check_output(tmp_path / name, folder=folder)


def test_a_folder_that_exists_keeps_what_it_holds(tmp_path):
    for name in "ab":
        with whole_folder(tmp_path / "out") as draft:
            (draft / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "b", "out"]
