"""Independent runs, spread over the cores.

A training step is many short NumPy calls, so threads would only queue for Python's lock.
"""

import io
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from typing import TypeVar

from .threads import one_thread, sharing

# Even on two cores: three runs that share them end sooner than two runs followed by one.
WORKERS = 4

Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Like `[function(item) for item in items]`, but the calls run at the same time.

    Each call works on copies, in another process, so it must return all that it makes.
    Inside `one_thread`, the calls take turns in this process.
    """
    if sharing.get() is False:
        return [function(item) for item in items]
    items = list(items)
    try:
        finished = _in_workers(function, items)
    except Exception as error:
        failure = error
    else:
        print(*(printed for _, printed in finished), sep="", end="")
        return [result for result, _ in finished]
    # A worker's traceback cannot show a notebook's line, so meet the same error again here.
    for item in items:
        function(item)
    raise failure


def _in_workers(function: Callable[[Item], Result], items: list[Item]) -> list[tuple[Result, str]]:
    """Each call's result, and what it printed, which would not reach the reader's cell."""
    import joblib  # slow to import, and seldom needed

    def call(item: Item) -> tuple[Result, str]:
        with one_thread(), redirect_stdout(io.StringIO()) as printed:
            return function(item), printed.getvalue()

    # With a limit on their size, large arrays would arrive read-only.
    pool = joblib.Parallel(WORKERS, batch_size=1, max_nbytes=None)
    return pool(joblib.delayed(call)(item) for item in items)
