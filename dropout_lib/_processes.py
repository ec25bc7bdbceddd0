"""Independent runs, spread over the cores.

A training step is many short NumPy calls, so threads would only queue for Python's lock.
"""

from collections.abc import Callable, Iterable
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
    import joblib  # slow to import, and seldom needed

    def on_one_core(item: Item) -> Result:
        with one_thread():
            return function(item)

    workers = 1 if sharing.get() is False else WORKERS
    # With a limit on their size, large arrays would arrive read-only.
    pool = joblib.Parallel(workers, batch_size=1, max_nbytes=None)
    return pool(joblib.delayed(on_one_core)(item) for item in items)
