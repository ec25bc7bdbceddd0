"""PyTorch is optional: parts one and two never load it, and part three says how to get it."""

import ast
import subprocess
import sys

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from scripts.run_notebooks import LESSONS, ROOT
from scripts.try_lesson import code_of


def python(code):
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)


def sources_in(path):
    return code_of(nbformat.read(path, as_version=4))


def imports_of(path):
    trees = [ast.parse(TransformerManager().transform_cell(source)) for source in sources_in(path)]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    return {ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}


USING_TORCH = [path for path in LESSONS if "import torch" in imports_of(path)]


def test_lessons_00_to_13_and_their_checks_never_load_torch():
    assert min(USING_TORCH).name.startswith("14")
    imports = {line for path in LESSONS if path not in USING_TORCH for line in imports_of(path)}
    last = """
import sys
from dropout_lib.exercises import check
def dropout_forward(*arguments): raise NotImplementedError
assert not check(dropout_forward).attempted
assert "torch" not in sys.modules
"""
    result = python("\n".join([*sorted(imports), last]))
    assert result.returncode == 0, result.stderr


def test_without_torch_the_import_says_in_one_line_what_to_install():
    result = python("""
import sys
sys.modules["torch"] = None
try:
    import dropout_lib.pytorch
except ImportError as error:
    print(*error._render_traceback_(), sep="\\n")
""")
    (line,) = result.stdout.splitlines()
    assert "`make pytorch`" in line and "`pip install torch`" in line


@pytest.mark.parametrize("path", USING_TORCH, ids=lambda p: p.name[:2])
def test_a_later_lesson_asks_for_torch_before_it_uses_it(path):
    first = ast.parse(sources_in(path)[0]).body[0]
    assert ast.unparse(first) == "import dropout_lib.pytorch"
