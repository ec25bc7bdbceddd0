"""What nbval cannot see: the saved form, the exercises solved, and the controls moved."""

import ast
import os
import re

import nbformat
import pytest

from dropout_lib.exercises.checking import all_exercises
from scripts.run_notebooks import LESSONS, ROOT, WIDGET_VIEW, execute
from scripts.try_lesson import change_settings, code_cells, settings_of

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def read(path):
    notebook = nbformat.read(path, as_version=4)
    return notebook, code_cells(notebook)


def pictures_in(code):
    outputs = [output for cell in code for output in cell.outputs]
    return [o.data["image/png"].strip() for o in outputs if "image/png" in o.get("data", {})]


def other_settings(settings):
    """Another rate, an odd and smaller width, and fewer seeds that do not start at 0."""
    rate = "drop" if "drop" in settings else "learning_rate"
    return {
        rate: settings[rate] / 2 if settings[rate] >= 0.4 else settings[rate] * 1.5,
        "width": settings["width"] // 2 + 5,
        "seeds": [11, 7][: len(settings["seeds"])],
    }


def exercise_in(cell):
    found = re.search(r"^check\((\w+)\)\Z", cell.source, re.MULTILINE)
    return found and found[1]


@each_lesson
def test_it_is_saved_clean_from_one_run(path):
    notebook, code = read(path)
    outputs = [output for cell in code for output in cell.outputs]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in notebook.metadata
    assert not any(WIDGET_VIEW in output.get("data", {}) for output in outputs)
    assert not any(o.output_type == "error" or o.get("name") == "stderr" for o in outputs)
    assert not re.search("nbval[-_]", path.read_text(encoding="utf-8"), re.IGNORECASE)
    pictures = [o.metadata["image/png"] for o in outputs if "image/png" in o.get("data", {})]
    assert pictures and all(picture["alt"] for picture in pictures)
    for name in (picture["name"] for picture in pictures if "name" in picture):
        assert (ROOT / "figures" / f"{name}.png").exists()


@each_lesson
def test_each_exercise_has_a_stub_two_hints_and_a_solution(path):
    notebook, _ = read(path)
    found = []
    for before, cell, after in zip(notebook.cells, notebook.cells[1:], notebook.cells[2:]):
        if name := exercise_in(cell):
            found.append(name)
            assert "not attempted yet" in cell.outputs[0].data["text/plain"]
            assert before.source.count("<summary>Hint") == 2
            assert after.source.endswith(f'solution("{name}")')
            assert "from dropout_lib.exercises import check" in cell.source
    module = f"lesson{path.name[:2]}"
    own = [name for name, e in all_exercises().items() if e.reference.__module__.endswith(module)]
    assert len(found) >= 3
    assert sorted(found) == sorted(own)


@each_lesson
def test_it_runs_with_other_settings_and_the_solutions_and_every_control_works(path):
    notebook, code = read(path)
    saved = pictures_in(code)
    change_settings(notebook, other_settings(settings_of(notebook)))
    for cell in code:
        if name := exercise_in(cell):
            stub = next(n for n in ast.parse(cell.source).body if getattr(n, "name", "") == name)
            above = cell.source.splitlines()[: stub.lineno - 1]
            verdict = f"assert check({name}).passed, check({name})"
            cell.source = "\n".join([*above, all_exercises()[name].source, verdict])
    last = """
import os
from explorers import live_explorers, sweep
assert live_explorers()
for explorer in live_explorers():
    sweep(explorer)
assert not os.listdir(), "the lesson wrote a file"
"""
    notebook.cells.append(nbformat.v4.new_code_cell(last))
    execute(notebook, PYTHONPATH=os.pathsep.join([str(ROOT), str(ROOT / "tests")]))
    drawn = pictures_in(code)
    assert len(drawn) == len(saved)
    assert sum(new != old for new, old in zip(drawn, saved)) >= 2
