"""Time each lesson's Run All, each explorer's redraw in the kernel, and the playground's frames."""

import argparse
import asyncio
import json
import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import nbformat
import numpy as np
import psutil

from dropout_lib._arrays import Array
from dropout_lib.widgets.playground import Playground, Settings
from scripts.run_notebooks import LESSONS, ROOT, execute
from tests.explorers import live_explorers

MOVES = 9  # of each control

# Run in the lesson's kernel, before and after its own cells.
FIRST_CELL = "import time as _time; _start = _time.perf_counter(), _time.process_time()"
LAST_CELL = """
_spent = _time.perf_counter() - _start[0], _time.process_time() - _start[1]
from benchmarks.explorers import report_from_kernel
report_from_kernel(*_spent)
"""


def clocks() -> Array:
    """Elapsed and processor seconds. They part when other programs compete for the machine."""
    return np.array([time.perf_counter(), time.process_time()])


def moves(control: ipywidgets.Widget) -> Iterator[Callable[[], object]]:
    """Calls that each change `control`. They cross its whole range, and end where it began."""
    if isinstance(control, ipywidgets.Button):
        yield from [control.click] * MOVES
        return
    values: Array
    if hasattr(control, "options"):
        trait, values = "index", np.arange(len(control.options))
    elif hasattr(control, "min"):
        trait, values = "value", np.arange(control.min, control.max + 1e-9, control.step)
    else:
        trait, values = "value", np.array([False, True] * MOVES)
    start = getattr(control, trait)
    for value in [*values[np.linspace(0, len(values) - 1, MOVES).astype(int)].tolist(), start]:
        value = type(start)(value)
        if value != getattr(control, trait):
            yield partial(setattr, control, trait, value)


def report_from_kernel(wall: float, cpu: float) -> None:
    """Print a lesson's costs as JSON, with the time of every move of every live control."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    for worker in psutil.Process().children():  # those of side_by_side, which are idle by now
        cpu += worker.cpu_times().user + worker.cpu_times().system
        megabytes += worker.memory_info().rss / 1e6
    explorers = []
    for explorer in live_explorers():
        times: dict[str, list[list[float]]] = {}
        # Buttons come last, since a press cannot be undone.
        for control in sorted(explorer.controls, key=lambda c: isinstance(c, ipywidgets.Button)):
            for move in moves(control):
                start = clocks()
                move()
                times.setdefault(control.description, []).append((clocks() - start).tolist())
        explorers.append((type(explorer).__name__, times))
    print(json.dumps({"wall": wall, "cpu": cpu, "megabytes": megabytes, "explorers": explorers}))


def measure(lesson: Path) -> dict[str, Any]:
    """Run a lesson in a new kernel, and return that kernel's report."""
    notebook = nbformat.read(lesson, as_version=4)
    first, last = map(nbformat.v4.new_code_cell, (FIRST_CELL, LAST_CELL))
    notebook.cells = [first, *notebook.cells, last]
    execute(notebook, PYTHONPATH=str(ROOT))
    return json.loads(next(o.text for o in notebook.cells[-1].outputs if o.get("name") == "stdout"))


async def play(points: int) -> str:
    """Play one whole run, and return its row of the table."""
    playground = Playground(points=points)
    playground.redraw()
    start = clocks()
    playground.play()
    assert playground.player.task
    await playground.player.task
    wall, cpu = clocks() - start
    if playground.twins.times[-1] != Settings.steps:
        raise RuntimeError(f"the run stopped early: {playground.status.value}")
    frames = len(playground.twins.times) - 1
    return f"| {points:,} | {frames / wall:.1f} | {1000 * cpu / frames:.0f} ms | {wall:.1f} s |"


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n" + "|---" * len(columns) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="lessons (default: all)")
    lessons = {int(p.name[:2]): p for p in LESSONS}
    numbers = parser.parse_args().numbers or list(lessons)
    if missing := [number for number in numbers if number not in lessons]:
        parser.error(f"there is no lesson {missing[0]:02}")

    heading("Lesson", "Run All", "Processor time", "Peak memory")
    reports = {}
    for number in numbers:
        reports[number] = report = measure(lessons[number])
        costs = "{wall:.0f} s | {cpu:.0f} s | {megabytes:.0f} MB".format(**report)
        print(f"| {lessons[number].stem} | {costs} |", flush=True)

    heading("Lesson", "Explorer", "Median redraw", "Processor time", "Slowest control")
    for number, report in reports.items():
        for name, times in report["explorers"]:
            wall, cpu = 1000 * np.median(np.concatenate(list(times.values())), axis=0)
            slowest, label = max((np.median(times[label], axis=0)[0], label) for label in times)
            cells = f"{wall:.0f} ms | {cpu:.0f} ms | {label} ({1000 * slowest:.0f} ms)"
            print(f"| {number:02} | `{name}` | {cells} |")

    if 0 in numbers:
        heading("Playground's points", "Frames a second", "Processor time a frame", "Whole run")
        for points in (Settings.points, 10 * Settings.points):
            print(asyncio.run(play(points)))


if __name__ == "__main__":
    main()
