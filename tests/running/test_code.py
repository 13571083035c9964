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


def test_git_shows_the_rest_but_not_what_it_ignores_or_our_own_files(tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    (tmp_path / ".gitignore").write_text("ignored.py")
    files = "src/a.cu conf/db.json new.yaml ignored.py wandb/x.py s.config s.config.toml README.md vocab.json"
    assert set(found(tmp_path, "make", files)) == {"src/a.cu", "conf/db.json", "new.yaml"}
    assert set(found(tmp_path, "make", files, idle_since=1e12)) == {"src/a.cu"}
