"""Run the notebooks of each released edition on today's library: learners hold copies of them."""

import subprocess
import sys

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

import dropout_lib as dl

from .run_notebooks import LESSONS, PROJECTS, ROOT, execute
from .try_lesson import code_of

EDITIONS = ["4c91dff", "a690bd6"]  # the commit of each release before this one


def git(*arguments: str) -> str:
    """What a git command prints."""
    return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")


def earlier_notebooks() -> dict[str, NotebookNode]:
    """Those whose code differs from today's, which `make test` runs, by "commit:path"."""
    seen = [code_of(nbformat.read(path, as_version=4)) for path in LESSONS + PROJECTS]
    found = {}
    for commit in EDITIONS:
        paths = git("ls-tree", "-r", "--name-only", commit, "notebooks/").splitlines()
        for name in (f"{commit}:{path}" for path in paths if path.endswith(".ipynb")):
            notebook = nbformat.reads(git("show", name), as_version=4)
            if (code := code_of(notebook)) not in seen:
                seen.append(code)
                found[name] = notebook
    return found


def error_in(notebook: NotebookNode) -> str:
    """What stops the notebook, or else an empty string."""
    try:
        execute(notebook)
    except CellExecutionError as error:
        return str(error)
    return ""


def main() -> int:
    notebooks = earlier_notebooks()
    errors = dl.side_by_side(error_in, notebooks.values())
    for name, error in zip(notebooks, errors):
        print(f"{name} fails\n{error}" if error else f"{name} runs")
    return int(any(errors))


if __name__ == "__main__":
    sys.exit(main())
