import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lzy_tui.study.attempt import Attempt
from lzy_tui.study.errors import InputError
from lzy_tui.study.scope_file import parse_scope
from lzy_tui.study.template import check_command, command_line

ATTEMPT = Attempt(Path("/my study/1"))


def printed(command, **values):
    line = command_line(command, ATTEMPT, values, 3)
    return subprocess.run(["sh", "-c", line], capture_output=True, text=True, check=True, env={"HOME": "/h"}).stdout


def check(command, scope):
    check_command(command, parse_scope(scope, "s"), "s", "/study")


@settings(max_examples=40)
@given(st.text(st.sampled_from("ab '\"`$()\\;*{}~#!&|<>é"), min_size=1))
def test_a_value_is_literal_text_however_it_is_quoted(value):
    command = """printf '%s\\n' {v} "{v}" '{v}' --x={v} "a'{v}'" $NOTHING{v} "$NOTHING{v}" """
    assert printed(command, v=value).split("\n")[:-1] == [*[value] * 3, f"--x={value}", f"a'{value}'", value, value]


def test_our_placeholders_are_filled_and_other_braces_are_left_alone():
    command = "echo ${HOME} {} {dir} {seed} {out} {other} | awk '{print}' # it's {}"
    assert printed(command, HOME="no", out="{dir}/m{seed}{lr}") == (
        "/h /my study/1/config /my study/1/files 3 /my study/1/files/m3{lr} {other}\n"
    )


def test_a_parameter_named_seed_or_dir_wins():
    assert printed("echo {seed} {dir} {out}", seed="7", dir="d", out="{dir}/{seed}") == "7 d d/7\n"


def test_a_number_before_a_redirection_stays_an_argument():
    assert printed("echo {n}>&1", n="2") == "2\n"


def test_the_config_file_is_sorted_by_code_point_and_holds_nothing_else():
    values = {"lr": "1e-3", "Zeta": '"a b"', "a.b": "{seed}", "a": "é"}
    assert ATTEMPT.config_text(values, 2) == 'Zeta = "a b"\na = é\na.b = 2\nlr = 1e-3\n'


@pytest.mark.parametrize(
    "command",
    [
        "echo $(echo {v})",
        'echo "`echo {v}`"',
        "bash -lc 'train {v}'",
        'srun /bin/sh -e -c "train {v}"',
        "eval train {v}",
        "ssh host train {v}",
        "cat <<EOF\nit's {v}\nEOF",
        "echo train {v} | sh",
        "echo $(({v} + 1))",
    ],
)
def test_where_the_shell_reads_twice_only_safe_values_pass(command):
    check(command, "v,0.1,a/b-c=1")
    with pytest.raises(InputError, match=r"s:2: the value a;b is not safe"):
        check(command, "\nv,0.1,a;b")


@pytest.mark.parametrize(
    "command", ["sh -c 'true'; t {v}", "cat <<E\nx\nE\nt {v}", "t $(date) {v}", "python -c 'x' {v}"]
)
def test_what_follows_a_second_shell_is_ordinary_again(command):
    check(command, "v,0.1,a;b")
    assert "'a;b'" in command_line(command, ATTEMPT, {"v": "a;b"}, 0)


def test_a_tuned_name_must_reach_the_program():
    scope = "lr,1,2\nbatch,1,2\nfixed,1"
    check("t {lr} {batch} | awk '{print}'", scope)
    check("t {lr} {}", scope)
    with pytest.raises(InputError, match=r"s:2: batch is tuned"):
        check("t {lr}", scope)
    with pytest.raises(InputError, match=r"\{lrr\}, which is not a parameter\. Try: \{lr\}"):
        check("t {lrr} {batch}", scope)
    with pytest.raises(InputError, match="closing ' is missing"):
        check("t '{}", scope)
