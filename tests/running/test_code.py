import subprocess
from pathlib import Path

from lzy_tui.running.code import code_files


def found(folder, command, files, values=(), idle_since=0):
    for name in files.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("#!/bin/sh" if name == "run" else "1")
    kinds = code_files(command, folder, values, idle_since)
    return {str(Path(path).relative_to(folder)): kind for path, kind in kinds.items() if path.startswith(str(folder))}


def test_the_command_names_code_among_data_and_results(tmp_path):
    command = "cp {} made.py && cd sub && bash -c 'python t.py --cfg a.json --out=results.yaml data.json' > log.py"
    files = "made.py sub/t.py sub/model.py sub/a.json sub/results.yaml sub/data.json sub/log.py sub/deep/x.py"
    assert found(tmp_path, command, files) == {
        "made.py": "other",
        "sub/t.py": "script",
        "sub/model.py": "source",
        "sub/a.json": "other",
        "sub/log.py": "other",
    }


def test_modules_notebooks_bare_scripts_and_files_named_by_values_are_code(tmp_path):
    command = "python -m pkg.train; papermill n.ipynb; sh run corpus"
    assert found(tmp_path, command, "pkg/train.py n.ipynb other.ipynb run corpus big.yaml", ["big.yaml"]) == {
        "pkg/train.py": "script",
        "n.ipynb": "script",
        "run": "other",
        "big.yaml": "other",
    }


def test_configuration_is_code_whatever_it_is_called_or_chosen_by(tmp_path):
    files = "train train.toml best.yaml conf/a.yaml conf/b.yaml out/c.yaml t.py best_params.py"
    command = "python t.py train.toml --config best.yaml conf/{model}.yaml > out/{model}.yaml"
    assert set(found(tmp_path, command, files)) == {"t.py", "train.toml", "best.yaml", "conf/a.yaml", "conf/b.yaml"}


def test_git_shows_the_rest_but_not_output_or_our_own_files(tmp_path):
    (tmp_path / ".gitignore").write_text("ignored.py")
    (tmp_path / "t.py").write_text("load('extra.yaml')")
    tracked = "deep/a.cu base.yaml runs/1/hyp.yaml s.config s.config.toml s.cfg .lzy/s.cfg/lock README.md vocab.json"
    found(tmp_path, "make", tracked)
    subprocess.run("git init -q && git add -A", shell=True, cwd=tmp_path, check=True)
    new = "deep/b.cu pkg/__init__.py conf/db.json extra.yaml final.yaml ignored.py exp/7/cfg.py exp/7/hyp.yaml"
    sources = {"t.py", "deep/a.cu", "base.yaml", "deep/b.cu", "pkg/__init__.py"}
    assert set(found(tmp_path, "make", new)) == sources | {"conf/db.json", "extra.yaml"}
    assert set(found(tmp_path, "make", new, idle_since=1e12)) == sources
