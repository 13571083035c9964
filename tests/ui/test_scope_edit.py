import pytest

from lzy_tui.study import scope_edit
from lzy_tui.study.errors import InputError
from lzy_tui.study.scope_file import parse_scope


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        ("a,1,2\n", "3", "a,1,2,3\n"),
        ("a,1,2", "0.5", "a,0.5,1,2"),
        ("a,0.1,0.001", "0.01", "a,0.1,0.01,0.001"),
        ("# top\r\n\r\na, 1, 2,  # note\r\nb,1\r\n", "3", "# top\r\n\r\na, 1, 2, 3,  # note\r\nb,1\r\n"),
        ("a,0,@log 1e-4 1e-2 3\n", "1e-05", "a,0,1e-05,@log 1e-4 1e-2 3\n"),
        ("b,x,y\na,1,2,@if b=x\n", "0", "b,x,y\na,1,0,2,@if b=x\n"),
        ("a,[1,2],a\n", "[1,2,3],'p,q'", "a,[1,2],a,[1,2,3],'p,q'\n"),
        ("a,1\n", "@int 2 4", "a,1,@int 2 4\n"),
    ],
)
def test_a_value_is_added_in_its_place_and_nothing_else_changes(before, typed, after):
    assert scope_edit.add_values(before, "s", "a", typed) == after


@pytest.mark.parametrize("typed", ["", "1", "[3", "3\nb,4", "3 # note", "@log 0 1 3"])
def test_what_is_no_new_value_is_refused(typed):
    with pytest.raises(InputError):
        scope_edit.add_values("a,1,2\n", "s", "a", typed)


def test_pinning_keeps_the_condition_and_the_old_line():
    text = "b,x,y\r\na,1,2,@if b=x # why"
    assert scope_edit.pin(text, "s", "a", "2") == "b,x,y\r\n# a,1,2,@if b=x # why\r\na,2,@if b=x"


@pytest.mark.parametrize(
    ("values", "lower", "higher"),
    [
        ("0.01,0.001,0.0001", "1e-05", "0.1"),
        ("32,64,128", "16", "256"),
        ("@int 1 4", None, "5"),
        ("@lin 0.2 0.5 4", "0.1", "0.6"),
        ("0,0.5,0.9", None, "0.95"),
        ("0,@log 1e-5 1e-2 4", "1e-06", "0.1"),
        ("-3,-2,-1", "-4", "-0.5"),
        ("-1,0,1", "-2", "2"),
        ("1e300,1e308", "1e+292", None),
        ("relu,tanh", None, None),
    ],
)
def test_a_range_widens_at_its_own_pace(values, lower, higher):
    parameter = parse_scope(f"a,{values}", "s")["a"]
    assert (scope_edit.wider(parameter, False), scope_edit.wider(parameter, True)) == (lower, higher)


def test_saving_keeps_a_byte_order_mark_and_refuses_to_overwrite(tmp_path):
    path = tmp_path / "s"
    path.write_bytes(b"\xef\xbb\xbfa,1\n")
    scope_edit.save(path, "s", "a,1\n", "a,2\n")
    with pytest.raises(InputError, match="changed outside"):
        scope_edit.save(path, "s", "a,1\n", "a,3\n")
    assert path.read_bytes() == b"\xef\xbb\xbfa,2\n"
