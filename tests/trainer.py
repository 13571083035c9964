"""A small program to tune, which can crash, hang, fork and flood. It is run with `python -S trainer.py CONFIG`.

It keeps a ledger of its own starts and ends in the working directory. Its score is `x / 10 + y / 100`, and
`mode` chooses how it behaves. With `gate` it waits, after a first score, until a file of that name exists.
"""

import os
import signal
import sys
import time

with open(sys.argv[1], encoding="utf-8") as file:
    config = dict(line.rstrip("\n").split(" = ", 1) for line in file)
key = ",".join(f"{name}={value}" for name, value in config.items())
mode = config.get("mode", "ok")


def note(event):
    with open("ledger", "a", encoding="utf-8") as ledger:
        ledger.write(f"{event}\t{os.getpid()}\t{os.environ['LZY_SEED']}\t{key}\n")


def hang():
    while True:
        time.sleep(1)


def number(name):
    try:
        return float(config.get(name, 0))
    except ValueError:
        return 0


note("start")
score = round(number("x") / 10 + number("y") / 100, 6)
if os.path.exists("broken") or mode == "crash":
    sys.exit("RuntimeError: out of memory")
if mode in ("daemon", "stubborn") and os.fork() == 0:
    os.setsid()
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if os.fork() == 0:
        note("child")
        hang()
    os._exit(0)
if mode in ("daemon", "stubborn"):
    while "child" not in open("ledger").read():
        time.sleep(0.01)
if mode in ("hang", "stubborn") or "gate" in config:
    print(f"epoch 0 laozhongyi_{score / 2}")
    while mode != "ok" or not os.path.exists(config["gate"]):
        time.sleep(0.02)
while mode == "flood":
    print(f"{time.time()} " * 50, f"laozhongyi_{score}")
time.sleep(number("sleep"))
if mode != "silent":
    print(f"epoch 1 laozhongyi_{'nan' if mode == 'nan' else score}", flush=True)
note("end")
if mode == "abort":
    os.abort()
