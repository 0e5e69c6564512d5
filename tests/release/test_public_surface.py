"""The public surface may grow, but nothing that the release had may go or change."""

import pytest
from release import observing, surface
from release.pinned import assert_unchanged, differences, released, unpack


def assert_kept(then, now):
    assert then, "nothing is pinned"
    gone = sorted(set(then) - set(now))
    assert not gone, "\n".join(["True of the release, and no longer:", *gone])


@pytest.mark.parametrize("part", surface.PARTS)
def test_nothing_public_has_gone_or_changed(part, tmp_path):
    assert_kept(released("surface")[part], surface.PARTS[part](tmp_path))


def test_a_released_session_carries_on_and_every_route_answers_with_the_same_fields(tmp_path):
    folder = unpack("session", tmp_path)
    with observing.operating_in(folder):
        assert_unchanged(released("session")["session"], observing.session(folder))
        assert_kept(released("session")["routes"], surface.routes())


def test_a_new_optional_argument_is_allowed_and_any_other_change_is_named():
    then = set(surface.signature(lambda day, luck=None: None, "branch"))
    assert_kept(then, surface.signature(lambda day, luck=None, *, new=1: None, "branch"))
    for changed, named in [
        (lambda day: None, "luck = None"),
        (lambda day, luck=0: None, "luck = None"),
        (lambda day, *, luck=None: None, "luck = None"),
        (lambda day, new=1, luck=None: None, "luck = None"),
        (lambda day, luck=None, *, new: None, "requires"),
    ]:
        with pytest.raises(AssertionError, match=named):
            assert_kept(then, surface.signature(changed, "branch"))


def test_a_new_field_is_allowed_and_a_lost_or_changed_one_is_named():
    then = {"rows": [{"cash": 31_565_042.79}]}
    assert not differences(then, {"rows": [{"cash": 31_565_042.79, "new": 1}]})
    assert differences(then, {"rows": [{}]}) == [".rows[0].cash is gone"]
    assert differences(then, {"rows": []}) == [".rows had 1 items, and has 0"]
    assert differences(then, {"rows": [{"cash": 31_565_042.8}]}) == [".rows[0].cash was 31565042.79, and is 31565042.8"]
