"""Plays one recorded run in real time:  actor.py SCRIPT VALUE...

A line of SCRIPT holds the values, the start-up, the seconds an epoch, then what each epoch prints (`-` for nothing).
"""

import sys
import time

began = time.monotonic()
script, *values = sys.argv[1:]
key = ",".join(values) + " "
with open(script) as lines:  # noqa: PTH123 (importing pathlib would take longer than a short epoch)
    _, start_up, pace, *epochs = next(line for line in lines if line.startswith(key)).split()
for epoch, score in enumerate(epochs or ["crash"], 1):
    time.sleep(max(0.0, began + float(start_up) + epoch * float(pace) - time.monotonic()))
    if score == "crash":
        sys.exit(1)
    if score != "-":
        print(f"laozhongyi_{score}")
