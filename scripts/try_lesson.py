"""Run a lesson as a curious reader would, and print its claims. The file is left as it is."""

import argparse
import ast
import copy
import re
import sys
from collections.abc import Mapping
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from .run_notebooks import execute, lessons_named

# This reaches the seeds that are no setting too, such as the one that picks the training digits.
SHIFT_SEEDS = """
import numpy
def shifted(seed=None, make=numpy.random.default_rng):
    return make(seed + {shift} if isinstance(seed, int | numpy.integer) else seed)
numpy.random.default_rng = shifted
import dropout_lib  # the shift would not reach other processes, so stay in this one
dropout_lib.side_by_side = lambda function, items: [function(item) for item in items]
"""
SHIFT_TORCH_SEEDS = """
import torch
torch.manual_seed = lambda seed, sow=torch.manual_seed: sow(seed + {shift})
"""


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The cells that run."""
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def code_of(notebook: NotebookNode) -> list[str]:
    """The source of each cell that runs."""
    return [cell.source for cell in code_cells(notebook)]


def settings_cell(notebook: NotebookNode) -> NotebookNode:
    """The one cell that is tagged `parameters`."""
    (cell,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", []))
    return cell


def settings_of(notebook: NotebookNode) -> dict[str, Any]:
    """The values in the settings cell, which holds one literal a line."""
    lines = (line.split(" = ", 1) for line in settings_cell(notebook).source.splitlines())
    return {name: ast.literal_eval(value) for name, value in lines}


def change_settings(notebook: NotebookNode, changes: Mapping[str, Any]) -> None:
    """Write new values into the settings cell."""
    settings = settings_of(notebook)
    if unknown := changes.keys() - settings.keys():
        raise ValueError(f"the settings are {', '.join(settings)}, and not {unknown.pop()}")
    lines = (f"{name} = {value!r}" for name, value in {**settings, **changes}.items())
    settings_cell(notebook).source = "\n".join(lines)


def shown_by(cell: NotebookNode) -> list[str]:
    """The text and the pictures that a cell gave."""
    outputs = [output.get("data", {"text/plain": output.get("text")}) for output in cell.outputs]
    return [data.get("image/png") or data.get("text/plain", "") for data in outputs]


def failed_claims(notebook: NotebookNode, shift: int) -> list[str]:
    """Run with every seed shifted, print the lesson's claims, and return those that fail."""
    notebook = copy.deepcopy(notebook)
    uses_torch = any("import torch" in source for source in code_of(notebook))
    shifting = SHIFT_SEEDS + (SHIFT_TORCH_SEEDS if uses_torch else "")
    notebook.cells.insert(0, new_code_cell(shifting.format(shift=shift)))
    execute(notebook)
    printed = "".join(o.get("text", "") for cell in code_cells(notebook) for o in cell.outputs)
    print(f"Seeds shifted by {shift}:\n{printed}")
    return re.findall("✗.*", printed)


def unrepeatable_cells(notebook: NotebookNode) -> list[str]:
    """Run All, then run each cell again from the last to the first. Name those that differ."""
    cells = code_cells(notebook)
    again = [new_code_cell(cell.source) for cell in reversed(cells)]
    notebook.cells += again
    execute(notebook)
    pairs = zip(cells, reversed(again))
    return [
        f"Differs when rerun: {a.source[:70]!r}" for a, b in pairs if shown_by(a) != shown_by(b)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", help="its number")
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE", help="new settings")
    parser.add_argument("--shifts", nargs="+", type=int, default=[0], help="added to every seed")
    parser.add_argument("--rerun", action="store_true", help="see that each cell can run twice")
    given = parser.parse_args()
    notebook = nbformat.read(lessons_named(given.lesson)[0], as_version=4)
    changes = (change.split("=", 1) for change in given.set)
    change_settings(notebook, {name: ast.literal_eval(value) for name, value in changes})
    if given.rerun:
        faults = unrepeatable_cells(notebook)
    else:
        faults = [claim for shift in given.shifts for claim in failed_claims(notebook, shift)]
    print(*faults, f"{len(faults)} at fault", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
