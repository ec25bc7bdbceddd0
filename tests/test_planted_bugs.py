"""The lessons' claims can fail: each of four classic bugs in the library puts a cross in one."""

import nbformat
import pytest

from scripts.run_notebooks import lessons_named
from scripts.try_lesson import failed_claims

SET_UP = "import dropout_lib as dl; sample = dl.Dropout.sample\n"
BUGS = {
    "no mask going backward": ("04", "dl.Multiply.backward = lambda self, x, dy: dy"),
    "drop and keep swapped": ("02", "dl.Dropout.sample = lambda *given: 1 - sample(*given)"),
    "one mask for the batch": (
        "02",
        "dl.Dropout.sample = lambda *given: (r := sample(*given))[[0] * len(r)]",
    ),
    "scaled twice": ("06", "dl.Dropout.at_test = lambda self: self.given(self.keep**2)"),
}


@pytest.mark.parametrize(("lesson", "bug"), BUGS.values(), ids=BUGS)
def test_a_lesson_notices(lesson, bug):
    notebook = nbformat.read(lessons_named(lesson)[0], as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(SET_UP + bug))
    assert failed_claims(notebook, shift=0)
