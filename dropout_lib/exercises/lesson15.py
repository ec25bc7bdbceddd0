"""Exercises on masks whose entries share draws."""

from functools import partial

import numpy as np

from .._arrays import Array
from .attempt import Attempt, close, diagnose, require, require_form
from .checking import exercise
from .masks import require_rng, with_either_mask


def _check_shared_dropout(attempt: Attempt) -> None:
    x = np.random.default_rng(1).uniform(1, 2, (40, 30, 6, 5))

    def mask_for(shared: tuple[int, ...], drop: float, rng: np.random.Generator) -> Array:
        y, keep = attempt(x, shared, drop, rng), 1 - drop
        require_form(y, x)
        kept = x * (y != 0)
        if not close(y, kept / keep):
            mistakes = {
                "The scaling is missing: divide the kept entries by `keep`.": kept,
                "You divide by `drop`. An entry is kept with probability `keep`.": kept / drop,
                "You return the mask. Return `x` with the mask applied.": y != 0,
            }
            diagnose(y, mistakes)
            require(False, "Every entry of the result must be either 0 or x / keep.")
        return y != 0

    for shared, drop in (((2, 3), 0.2), ((), 0.7), ((1,), 0.3), ((0, 3), 0.2)):
        mask, keep = mask_for(shared, drop, np.random.default_rng(0)), 1 - drop
        require(0 < mask.mean() < 1, "You keep every entry, or none of them. Draw a random mask.")
        for axis in range(x.ndim):
            varies = np.diff(mask, axis=axis).any()
            case = f"With shared_axes = {shared}, your mask"
            if axis in shared:
                require(not varies, f"{case} varies along axis {axis}. Give that axis length 1.")
            else:
                require(varies, f"{case} is shared along axis {axis}, which is not in the list.")
        draws = np.prod(np.delete(x.shape, list(shared)))
        require(
            abs(mask.mean() - keep) < 4.5 * np.sqrt(drop * keep / draws),
            f"At drop = {drop} you keep {mask.mean():.0%} of the entries; expected {keep:.0%}.",
        )
        require_rng(partial(mask_for, shared, drop), "mask")


@exercise(_check_shared_dropout)
def shared_dropout(
    x: np.ndarray, shared_axes: tuple[int, ...], drop: float, rng: np.random.Generator
) -> np.ndarray:
    """Broadcasting repeats an axis of length 1, so all the entries along it get the same draw.

    Each entry is still kept with probability keep, so the scaling is the same for every shape.
    """
    keep = 1 - drop
    shape = list(x.shape)
    for axis in shared_axes:
        shape[axis] = 1
    mask = rng.random(shape) < keep
    return x * mask / keep


def _check_noise_in_average(attempt: Attempt) -> None:
    for entries, group, drop in ((196, 4, 0.2), (36, 9, 0.7), (50, 1, 0.3), (25, 25, 0.2)):
        keep, draws = 1 - drop, entries // group
        mistakes = {
            "That is the variance. Take its square root.": drop / keep / draws,
            "You count every entry as a draw of its own. The entries of a group share one.": (
                np.sqrt(drop / keep / entries)
            ),
            "You leave out the scaling. Dividing by `keep` divides the variance by keep**2.": (
                np.sqrt(drop * keep / draws)
            ),
            "You have swapped `drop` and `keep`.": np.sqrt(keep / drop / draws),
            "That is the noise in one entry. Averaging independent draws reduces it.": (
                np.sqrt(drop / keep)
            ),
        }
        attempt.expect(entries, group, drop, mistakes=mistakes)


@exercise(_check_noise_in_average)
def noise_in_average(entries: int, group: int, drop: float) -> float:
    """One draw has variance drop * keep, which becomes drop / keep after the division by keep.

    The average is over entries / group independent draws, and its variance is that much smaller.
    """
    draws = entries / group
    return (drop / (1 - drop) / draws) ** 0.5


@with_either_mask
def _check_residual_block(attempt: Attempt, dtype: type) -> None:
    rng = np.random.default_rng(0)
    # With as many examples as columns, a mask on the wrong axis gives a result and no error.
    for shape, drop in (((3, 1, 2, 3), 0.2), ((3, 2, 4, 5), 0.7)):
        x, branch = rng.normal(size=(2, *shape)).round(1)
        mask: Array = np.array([1, 0, 1], dtype)
        r, keep = mask.reshape(-1, 1, 1, 1), 1 - drop
        mistakes = {
            "One fault is left: the mask covers `x` too, so a dropped example loses its whole "
            "signal. Only the branch is dropped.": (x + branch) * r / keep,
            "`x` is never dropped, so it must not be divided by `keep`.": (x + branch * r) / keep,
            "The kept branches are no longer divided by `keep`.": x + branch * r,
        }
        if shape[-1] == len(mask):
            mistakes |= {
                "Both faults are still there. What should a dropped example return? And which "
                "axis does broadcasting match the mask with?": (x + branch) * mask / keep,
                "One fault is left: broadcasting matches the mask with the last axis, so you drop "
                "columns. Give it the shape (examples, 1, 1, 1).": x + branch * mask / keep,
            }
        attempt.expect(x, branch, mask, drop, mistakes=mistakes)


@exercise(_check_residual_block)
def residual_block(x: np.ndarray, branch: np.ndarray, mask: np.ndarray, drop: float) -> np.ndarray:
    """Only the branch is dropped and scaled, so a dropped block passes x on unchanged.

    Broadcasting matches axes from the right, so the mask needs three more axes of length 1.
    """
    return x + branch * mask.reshape(-1, 1, 1, 1) / (1 - drop)
