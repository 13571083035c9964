import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lzy_tui.study.errors import InputError
from lzy_tui.study.files import read_text
from lzy_tui.study.scope_file import parse_scope


def values(text):
    return {p.name: list(p.values) for p in parse_scope(text, "scope.config").parameters}


@pytest.mark.parametrize(
    "data",
    [
        b"lr,0.1,0.2\r\nopt,sgd,adam\r\n",
        b"lr,0.1,0.2\ropt,sgd,adam\r",
        b"\xef\xbb\xbflr,0.1,0.2\nopt,sgd,adam\n",
        b"\n\n# a note, with commas\n  # another\nlr,0.1,0.2\n \t\nopt,sgd,adam",
        b" lr , 0.1 ,\t0.2 \nopt,sgd,adam,,\n,,,\n",
        b"lr,0.1,0.2  # it's (more) later, perhaps\nopt,sgd,adam, # two\n",
        b"lr,0.1,0.1,0.2\nopt,sgd,adam,sgd\n",
        "lr,\xa00.1,0.2\xa0\nopt,sgd,adam\n".encode(),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, data):
    (path := tmp_path / "scope.config").write_bytes(data)
    assert values(read_text(path, "scope.config")) == {"lr": ["0.1", "0.2"], "opt": ["sgd", "adam"]}


@pytest.mark.parametrize(
    "typed",
    [
        ['"adam"', '"sgd"'],
        ["True", "False", "1e3", "007", "0.10"],
        ["../a b/c.txt", "a=b", "a/b", "a-b"],
        ["[64,64]", "[128, 128]", "(1,[2,3])", '{"a": "}", "b": 2}'],
        ['"a,b"', "'c, d'", '""'],
        ["$(date)", "a;b", "it's", "=1+1", "[bold]"],
        ["#ff0000", "C#", "@args.txt", "a@b"],
        ["64;64", "128;128"],
        ["你好，世界", "再见"],
    ],
)
def test_values_stay_as_typed(typed):
    assert values("v," + ",".join(typed)) == {"v": typed}


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("0,@log 1e-5 1e-2 4", "0 1e-05 0.0001 0.001 0.01"),
        ("@log 256 4096 5", "256 512 1024 2048 4096"),
        ("@log 1e-4 1e-3 3", "0.0001 0.000316 0.001"),
        ("@lin 0 0.5 6", "0 0.1 0.2 0.3 0.4 0.5"),
        ("@lin -0.3 0.6 4", "-0.3 0 0.3 0.6"),
        ("@lin 0.9 0.999 3", "0.9 0.9495 0.999"),
        ("@int 1 4", "1 2 3 4"),
        ("@int 0 10 4", "0 4 8 10"),
        ("@int 3 1", "3 2 1"),
        ("1e-3,@log 1e-4 1e-2 3", "1e-3 0.0001 0.01"),
    ],
)
def test_ranges_expand_to_short_values_with_both_ends(form, expected):
    assert values(f"v,{form}")["v"] == expected.split()


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a,1\nlr，0.1，0.2", 2, "full-width commas"),
        ("lr,0.1，0.2", 1, "full-width commas"),
        ("lr;0.1;0.2", 1, "semicolons"),
        ("lr;0,1;0,2", 1, "semicolons"),
        ("lr,0.1;0.2", 1, "semicolons"),
        ("lr\t0.1\t0.2", 1, "tabs"),
        ("lr = 0.1", 1, "equals sign"),
        ("lr: 0.1, 0.2", 1, "colon"),
        ('"lr","0.1"', 1, "quotes"),
        ("a,1\n\nb,2\na,3", 4, "already on line 1"),
        ("a,1\ndropProb", 2, "has no values"),
        ("a,1,,2", 1, "empty value"),
        ("a,@log 0 1 3", 1, "above 0"),
        ("a,@log 1 2", 1, "a count"),
        ("a,@lin 0 1 2.5", 1, "whole count"),
        ("a,@int 1 1e9", 1, "limit"),
        pytest.param("".join(f"p{n},@int 1 9999\n" for n in range(400)), 11, "limit of 100,000", id="too many"),
        ("a,@range 1 4", 1, "not a form"),
        ("a,1,2 @if b=1", 1, "no comma before"),
        ("a,1,2,@if b", 1, "@if takes"),
        ("opt,x,y\na,1,2,@if opt2=x", 2, "not a parameter"),
        ("opt,x,y\na,1,2,@if opt=z", 2, "no value z"),
        ("a,1,2,@if b=1\nb,1,2,@if a=1", 1, "depends on itself"),
        ("a,[1,2", 1, "not closed"),
        ('a,"x,y', 1, "not closed"),
        ("a,1\u200b,2", 1, "invisible"),
        ("# only a note\n", 1, "no parameter"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_a_fix(text, line, cause):
    with pytest.raises(InputError, match=rf"^scope\.config:{line}: .*{cause}.*\. Try: ."):
        parse_scope(text, "scope.config")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "gbk"])
def test_other_encodings_are_named(tmp_path, encoding):
    (path := tmp_path / "scope.config").write_bytes("a,1\nb,数据\n".encode(encoding))
    with pytest.raises(InputError, match=r"scope\.config:\d: .*not UTF-8"):
        parse_scope(read_text(path, "scope.config"), "scope.config")


def test_the_size_counts_each_configuration_that_can_run_once():
    scope = parse_scope("opt,sgd,adam,lion\nm,0,1,2,@if opt=sgd|lion\nn,y,n,@if m=1|2\nlr,1,2\nfixed,1", "s")
    points = {scope.resolve(point) for point in itertools.product(*(p.values for p in scope.parameters))}
    assert scope.size == len(points) == 22
    assert scope.resolve(("adam", "2", "n", "1", "1")) == ("adam", "0", "y", "1", "1")
    assert parse_scope("".join(f"p{n},@int 1 10\n" for n in range(40)), "s").size == 10**40


@given(st.lists(st.sampled_from([*"a1,,,\n\n\"'[](){}#@ \t=|;，\\.-e", "@log", "@lin ", "@int ", "@if ", "1e308"])))
def test_any_text_gives_a_usable_scope_or_a_clear_error(pieces):
    try:
        scope = parse_scope("".join(pieces), "s")
    except InputError as error:
        assert error.line and error.fix
    else:
        assert scope.size >= 1
        assert all(value == value.strip() != "" for p in scope.parameters for value in p.values)
