"""The subcommands that read a study."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from lzy_tui.report.harmless import harmless
from tests.lab import Lab

VALUES = ["=1+1", "@SUM.1", "-1", "0.10", "64", "http://a.b", "中文"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("results"))
    lab.scope(f"x,1,2,3\nscore,{','.join(VALUES)}")
    lab.write("t.sh", "echo model > $2/model; printf '\\377\\033[2J\\n'; echo laozhongyi_0.9; echo laozhongyi_0.$1")
    lab.run(command="sh t.sh {x} {dir} {score}")
    yield lab
    lab.close()


def test_a_laozhongyi_command_line_works_as_typed_there(lab):
    lab.scope("adaAlpha,0.01,0.001\nwordEmbFineTune,true,false\ndropProb,-1,0.1\nwordFile,/data/w2v.txt\n")
    lab.write("train.sh", 'test $1 = -hyper && echo "laozhongyi_0.$(grep -c -e 0.001 -e true -e -1 $2)"')
    lab.lzy("-s", "scope.config", "-c", "sh train.sh -hyper {}", "-sar", "0.9", "-sat", "1", "-rt", "5", "-wd", ".")
    assert lab.do("best") == "adaAlpha = 0.001\ndropProb = -1\nwordEmbFineTune = true\nwordFile = /data/w2v.txt\n"
    assert 'strategy = "sa"' in (lab.folder / "scope.config.toml").read_text()


def test_json_has_the_promised_fields_oldest_first(study):
    trials = json.loads(study.do("collect", "--format", "json", "--all"))
    assert len(trials) == 21 and trials[0]["values"] == {"x": "1", "score": "=1+1"}
    assert (trials[0]["status"], trials[0]["score"], trials[0]["peak"]) == ("done", 0.1, 0.9)
    assert Path(trials[0]["log"]).read_bytes().startswith(b"\xff\x1b[2J") and trials[0]["seconds"] >= 0


def test_text_never_becomes_a_formula(study):
    rows = list(csv.DictReader(io.StringIO(study.do("collect"))))
    assert [row["values.score"] for row in rows[:7]] == ["'=1+1", "'@SUM.1", *VALUES[2:]] and rows[0]["score"] == "0.1"
    study.do("collect", "-o", "out.XLSX")
    cells = [row[4] for row in openpyxl.load_workbook(io.BytesIO((study.folder / "out.XLSX").read_bytes())).active][1:8]
    assert [cell.value for cell in cells] == ["=1+1", "@SUM.1", -1, "0.10", 64, "http://a.b", "中文"]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)


def test_an_output_file_takes_its_format_from_its_ending(study):
    study.do("collect", "-o", "out.json")
    assert len(json.loads((study.folder / "out.json").read_text())) == 21
    assert "names no format" in study.lzy("collect", "scope.config", "-o", "out.txt", code=2).stderr


def test_ids_may_be_shortened(study):
    trials = study.collect()
    shown = study.do("cat", trials[0]["id"][:7].upper())
    assert all(text in shown for text in (trials[0]["id"], "peak     0.9", "score = =1+1", "sh t.sh 1 ", "0.9 0.1"))
    assert "no trial has an ID" in study.lzy("cat", "scope.config", "zz", code=2).stderr
    firsts = [trial["id"][0] for trial in trials]
    assert "trials have an ID" in study.lzy("log", "scope.config", max(firsts, key=firsts.count), code=2).stderr


def test_the_log_is_the_program_s_own_bytes(study):
    command = [sys.executable, "-m", "lzy_tui", "log", "scope.config", "best", "--follow"]
    assert subprocess.check_output(command, cwd=study.folder) == b"\xff\x1b[2J\nlaozhongyi_0.9\nlaozhongyi_0.3\n"


def test_a_terminal_gets_colours_but_no_other_escape():
    output = b"a\x1b[31mb\x1b[2J\x1b]52;c;aGk=\x07\x1b[6n\x07\xc2\x9b\x9b\x1bPq\x1b\\c\r\n"
    assert harmless(output) == "a\x1b[31mb\ufffdc\r\n".encode()


def test_the_summary_names_the_best_value_what_matters_and_an_edge(study):
    lines = [line.split() for line in study.do("summary").splitlines()]
    assert ["x", "100%", "1", "0.1", "7"] in lines and ["score", "0%", "=1+1", "0.3", "3", "best"] in lines
    assert any(line[:6] == ["3", "0.3", "7", "best,", "and", "the"] for line in lines)


def test_a_plot_goes_to_the_terminal_or_to_a_picture(study):
    assert "Best so far" in (text := study.do("plot")) and "\x1b" not in text
    study.do("plot", "-o", "best.png")
    assert (study.folder / "best.png").read_bytes().startswith(b"\x89PNG")


def test_clean_spares_the_best_trials_files_and_every_log(study):
    study.do("clean", "--keep", "2")
    trials = study.collect()
    kept = [trial["score"] for trial in trials if Path(trial["log"]).with_name("files").joinpath("model").exists()]
    assert kept == [0.3, 0.3] and all(Path(trial["log"]).exists() for trial in trials)


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("su", "plain,summary"),
        ("sco", "file,sco"),
        ("scope.config --max-t", "plain,--max-trials"),
        ("scope.config -strategy v", "plain,vsa"),
        ("collect scope.config --format x", "plain,xlsx"),
        ("cat scope.config ", "plain,"),
    ],
)
def test_the_shell_completes(study, words, offered):
    asked = {"_LZY_TUI_COMPLETE": "bash_complete", "COMP_WORDS": f"lzy-tui {words}"}
    assert study.lzy(env=asked | {"COMP_CWORD": str(len(words.split(" ")))}).stdout.startswith(offered)


def test_the_quick_commands_import_nothing_heavy(study):
    for arguments in (["--help"], ["status", "scope.config"], ["best", "scope.config"]):
        imports = study.lzy(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert not any(f" {name}\n" in imports for name in ("numpy", "textual", "psutil", "plotext", "distributed"))


def test_the_demo_trains_a_real_model(lab):
    said = lab.lzy("demo", "--max-trials", "2", "-strategy", "random").stdout
    trials = json.loads(lab.lzy("collect", "lzy-demo/scope.config", "--format", "json").stdout)
    assert "8 slots" in said and len({trial["score"] for trial in trials}) == 2
