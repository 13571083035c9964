"""Race a tuner on recorded training runs, with 8 slots and a simulated clock.

python benchmarks/race.py run benchmarks/contestant.py:auto --tables TABLES --name lzy --out OUT
python benchmarks/race.py report lzy --results OUT --peers PEERS
"""

import json
import runpy
import time
from collections import defaultdict
from fnmatch import fnmatch
from pathlib import Path

import click
import numpy as np
from search.idle import with_idle
from search.simulator import SLOTS, progress, simulate, speed_up
from search.table import Table

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
RELIABLE_SEEDS = 8
only_option = click.option("--only", multiple=True, default=["*"], help="Tables whose names match, as in 'nmt-*'.")


def chosen(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("tuner", metavar="FILE.py:FACTORY")
@click.option("--tables", type=FOLDER, required=True, help="The folder of .npz tables.")
@click.option("--name", required=True, help="The results go to OUT/NAME.json.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True)
@click.option("--seeds", default=20, show_default=True)
@click.option("--first-seed", default=0, show_default=True)
@click.option("--idle", default=0, help="Add so many parameters that do nothing.")
@only_option
def run(
    tuner: str, tables: Path, name: str, out: Path, seeds: int, first_seed: int, idle: int, only: tuple[str, ...]
) -> None:
    """Race FACTORY(scope, minimize, slots, seed) on each table."""
    file, _, factory = tuner.rpartition(":")
    make = runpy.run_path(file)[factory]
    out.mkdir(parents=True, exist_ok=True)
    target = out / f"{name}.json"
    results = json.loads(target.read_text()) if target.exists() else {}
    for table in (Table(path) for path in sorted(tables.glob("*.npz")) if chosen(path.stem, only)):
        began = time.process_time()
        numbers = range(first_seed, first_seed + seeds)
        tuners = (make(with_idle(table.scope, idle, seed), table.minimize, SLOTS, seed) for seed in numbers)
        curve = np.mean([progress(table, simulate(table, each)) for each in tuners], axis=0)
        cpu = round((time.process_time() - began) / seeds, 2)
        results[table.name] = {"family": table.family, "seeds": seeds, "cpu": cpu, "curve": curve.round(3).tolist()}
        target.write_text(json.dumps(results))
        print(f"{table.name:30} ends at rank {2 ** curve[-1]:7.1f}, {cpu:5.2f} CPU s a race", flush=True)


@main.command()
@click.argument("name")
@click.option("--results", type=FOLDER, required=True, help="The folder that holds NAME.json.")
@click.option("--peers", type=FOLDER, required=True, help="The folder of the peers' results.")
@only_option
def report(name: str, results: Path, peers: Path, only: tuple[str, ...]) -> None:
    """Print the speed-up over each peer, family by family."""
    ours = json.loads((results / f"{name}.json").read_text())
    others = {path.stem: json.loads(path.read_text()) for path in sorted(peers.glob("*.json")) if path.stem != name}
    families = defaultdict(list)
    for table in (table for table in ours if chosen(table, only)):
        families[ours[table]["family"]].append(table)
    for family, tables in sorted(families.items()):
        mine = np.mean([ours[table]["curve"] for table in tables], axis=0)
        print(f"\n{family}, {len(tables)} tables: {name} ends at rank {2 ** mine[-1]:.1f}")
        bars = []
        for peer, theirs in others.items():
            if theirs.keys() >= set(tables):
                curve = np.mean([theirs[table]["curve"] for table in tables], axis=0)
                ratio, seeds = speed_up(mine, curve), min(theirs[table]["seeds"] for table in tables)
                print(f"  {ratio:5.2f}x {peer:26} ends at rank {2 ** curve[-1]:6.1f}, {seeds} seeds")
                if seeds >= RELIABLE_SEEDS:
                    bars.append((ratio, peer))
        if bars:
            print("  against the best peer: {:.2f}x {}".format(*min(bars)))


if __name__ == "__main__":
    main()
