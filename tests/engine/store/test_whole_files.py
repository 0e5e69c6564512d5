import pytest

from ceosim.engine.store.whole_files import whole_file, whole_folder, write_whole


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


def test_a_folder_that_exists_keeps_what_it_holds(tmp_path):
    for name in "ab":
        with whole_folder(tmp_path / "out") as draft:
            (draft / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "b", "out"]
