import pytest
from hypothesis import given
from hypothesis import strategies as st

from lzy_tui.running.logfile import CUT_NOTE, LogFile
from lzy_tui.running.scores import ScoreReader


def read(*chunks, pattern=None):
    reader = ScoreReader(pattern)
    for chunk in chunks:
        reader.feed((chunk if isinstance(chunk, bytes) else chunk.encode()).replace(b"M", b"laozhongyi_"), 0)
    reader.close(0)
    return reader


@pytest.mark.parametrize(
    ("output", "score"),
    [
        ("M-2.5e-04", -2.5e-4),
        ("M1e-05", 1e-5),
        ("M1.2e+06", 1.2e6),
        ("M412", 412),
        ("M.5", 0.5),
        ("M1.e-05", 1e-5),
        ("M0.83.", 0.83),
        ("M0.83, then", 0.83),
        ("M83.5%", 83.5),
        ("Mtensor(0.83, device='cuda:0')", 0.83),
        ("Mnp.float64(0.83)", 0.83),
        ("M[0.83]", 0.83),
        ("M0.5\nM0.9\nM0.7\n", 0.7),
        ("M0.5M0.9", 0.9),
        ("INFO 12:00 train.py:216 M0.61\n", 0.61),
        ("10%\rM0.4\r20%\r", 0.4),
        (b"\x1b[2J[/x]\xff\xe4\xb8\xad M\x1b[1;32m0.9\x1b[0m\n", 0.9),
        ("M0.8Aborted (core dumped)\n", 0.8),
        ('M0.7\nTraceback:\n  File "/data/M2024/run.py", line 3\n', 0.7),
        ("M0.7\nsaved M2024.pt, M1_old, M1.2.3, M2024-01-02 and /runs/M7\n", 0.7),
        ("M0.7\nimport Minference, Mnano\n", 0.7),
        ("M0,83\n", None),
        ("laozhongyi: 0.7\n", None),
    ],
)
def test_the_last_score_is_read(output, score):
    assert read(output).last == score


@pytest.mark.parametrize("word", ["nan", "-nan", "NaN", "inf", "-Infinity", "1e999", "tensor(nan)"])
def test_a_last_score_that_is_not_finite_is_divergence(word):
    reader = read(f"M0.6\nM{word}\n")
    assert (reader.diverged, reader.last, reader.curve.scores) == (True, None, [0.6])
    assert read(f"M{word}\nM0.6\n").last == 0.6


def test_half_a_number_is_never_a_score():
    reader = ScoreReader()
    reader.feed(b"epoch 1 laozhongyi_0.", 0)
    assert reader.last is None
    reader.feed(b"83 ", 1)
    reader.feed(b"laozhongyi_0.", 2)
    reader.close(3, cut_short=True)
    assert reader.curve.scores == [0.83]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8), st.data())
def test_how_the_output_is_split_never_matters(scores, data):
    noise = st.sampled_from(["\n", "\r", " ", " 中文 \x1b[0m", "\x1b[2J\r\n", ", loss 3.2 "])
    output = "".join(f"laozhongyi_\x1b[1m{score!r}{data.draw(noise)}" for score in scores).encode()
    cuts = [0, *sorted(data.draw(st.lists(st.integers(0, len(output))))), len(output)]
    reader = read(*(output[a:b] for a, b in zip(cuts, cuts[1:], strict=False)))  # noqa: RUF007
    assert (reader.curve.scores, reader.high, reader.low) == (scores, max(scores), min(scores))


@pytest.mark.parametrize(
    ("pattern", "output", "scores"),
    [
        (r"val_loss=(\S+)", "val_loss=0.5, lr=1\rval_loss=tensor(0.25)\n", [0.5, 0.25]),
        (r"loss ([\d.]+)", "loss 5.2e-05\nloss 0.3.\n", [5.2e-05, 0.3]),
        (r"^acc (.*)$", "train acc 0.9\r\nacc \x1b[32m81.5%\x1b[0m\r\n", [81.5]),
        (r"acc=(\S+)", "acc=n/a\nM0.5\n", []),
    ],
)
def test_a_pattern_reads_a_program_s_own_log(pattern, output, scores):
    assert read(output, pattern=pattern).curve.scores == scores


def test_endless_output_takes_bounded_memory_and_keeps_the_newest_score():
    reader = read(*("".join(f"M{n}\n" for n in range(at, at + 1000)) for at in range(0, 50_000, 1000)), "x" * 500_000)
    assert len(reader.curve) < 500
    assert (reader.last, reader.curve.scores[-1], reader.curve.steps[-1]) == (49_999, 49_999, 50_000)


def test_a_log_over_its_limit_keeps_its_head_and_its_tail(tmp_path):
    log = LogFile(tmp_path / "log", 4000)
    for line in range(5000):
        log.write(b"line %d\n" % line)
    log.close()
    text = (tmp_path / "log").read_bytes()
    assert len(text) <= 4000 and text.count(CUT_NOTE) == 1
    assert text.startswith(b"line 0\nline 1\n") and text.endswith(b"line 4998\nline 4999\n")
