"""Exercises on masks in language models."""

from functools import partial

import numpy as np

from .._arrays import Array
from .attempt import Attempt, close, diagnose, require, require_form
from .checking import exercise
from .masks import require_rng, with_either_mask


def _shares(amounts: Array, axis: int = 1) -> Array:
    return amounts / amounts.sum(axis=axis, keepdims=True)


@with_either_mask
def _check_dropped_attention(attempt: Attempt, dtype: type) -> None:
    rng = np.random.default_rng(0)
    for drop in (0.2, 0.7):
        scores, values = rng.normal(size=(3, 3)).round(1), rng.normal(size=(3, 2)).round(1)
        mask: Array = np.array([[1, 0, 1], [0, 1, 1], [1, 1, 1]], dtype)
        keep = 1 - drop
        kept, too_early = _shares(np.exp(scores)) * mask, _shares(np.exp(scores * mask))
        weights = {
            "You mask the scores. A score of 0 still gets a weight, since exp(0) = 1. Mask the "
            "weights, after the softmax.": too_early / keep,
            "The mask comes before the softmax, and the division by `keep` is missing. Both "
            "belong after the softmax.": too_early,
            "The mask and the division by `keep` come before the softmax. Both belong after it.": (
                _shares(np.exp(scores * mask / keep))
            ),
            "Your rows sum to 1 after the mask. Dropout does not repair the sum: it only divides "
            "by `keep`.": _shares(kept),
            "You make the rows sum to 1 after the mask, and then divide by `keep`. Only divide.": (
                _shares(kept) / keep
            ),
            "The scaling is missing: divide the kept weights by `keep`.": kept,
            "You divide by `drop`. A weight is kept with probability `keep`.": kept / drop,
            "Your softmax runs down the columns. Each row must sum to 1 before the mask.": (
                _shares(np.exp(scores), axis=0) * mask / keep
            ),
        }
        mistakes = {diagnosis: wrong @ values for diagnosis, wrong in weights.items()}
        attempt.expect(scores, values, mask, drop, mistakes=mistakes)


@exercise(_check_dropped_attention)
def dropped_attention(
    scores: np.ndarray, values: np.ndarray, mask: np.ndarray, drop: float
) -> np.ndarray:
    """The softmax comes first, so that a dropped position really gets the weight 0.

    Dividing by keep restores each weight's mean. A row then sums to 1 only on average.
    """
    e = np.exp(scores - scores.max(axis=1, keepdims=True))
    weights = e / e.sum(axis=1, keepdims=True)
    return (weights * mask / (1 - drop)) @ values


def _check_noise_in_row_sum(attempt: Attempt) -> None:
    for row, drop in (([0.7, 0.2, 0.1], 0.2), ([0.25] * 4, 0.7), ([1.0], 0.3)):
        weights, keep = np.array(row), 1 - drop
        squares = np.sum(weights**2)
        mistakes = {
            "That is the variance. Take its square root.": drop / keep * squares,
            "You add the standard deviations, or forget to square the weights. For independent "
            "draws it is the variances that add.": np.sqrt(drop / keep),
            "You leave out the scaling. Dividing by `keep` divides the variance by keep**2.": (
                np.sqrt(drop * keep * squares)
            ),
            "You have swapped `drop` and `keep`.": np.sqrt(keep / drop * squares),
            "That holds only if the weights are equal. A large weight adds more noise.": (
                np.sqrt(drop / keep / len(row))
            ),
        }
        attempt.expect(weights, drop, mistakes=mistakes)


@exercise(_check_noise_in_row_sum)
def noise_in_row_sum(weights: np.ndarray, drop: float) -> float:
    """A weight w becomes w * r / keep, whose variance is w**2 * drop / keep.

    The draws are independent, so the variances add. One large weight gives the most noise.
    """
    return np.sqrt(drop / (1 - drop) * np.sum(weights**2))


def _check_hide_tokens(attempt: Attempt) -> None:
    tokens = np.random.default_rng(1).integers(65, size=(300, 200))

    def hidden_for(drop: float, blank: int, rng: np.random.Generator) -> Array:
        result = attempt(tokens, drop, blank, rng)
        require_form(result, (tokens, tokens), "the result, (inputs, hidden),")
        inputs, hidden = result
        require(
            np.isin(hidden, (0, 1)).all(),
            "The second item, `hidden`, must hold only True and False. Return `inputs` first.",
        )
        expected = np.where(hidden, blank, tokens)
        if not close(inputs, expected):
            mistakes = {
                "You write 0 at the hidden places, but 0 is the code of a real token. Write "
                "`blank`.": np.where(hidden, 0, tokens),
                "Your `hidden` is True where a token is kept. It must mark the hidden ones.": (
                    np.where(hidden, tokens, blank)
                ),
                "You divide by `keep`. A token's code is a name, not an amount: leave it alone.": (
                    np.where(hidden, blank, tokens / (1 - drop))
                ),
            }
            diagnose(inputs, mistakes)
            require(False, "`inputs` must be `blank` where `hidden` is True, and else the token.")
        return np.asarray(hidden, bool)

    for drop, blank in ((0.15, 65), (0.7, 99)):
        hidden = hidden_for(drop, blank, np.random.default_rng(0))
        require(
            np.diff(hidden, axis=0).any() and np.diff(hidden, axis=1).any(),
            "Whole rows or columns share a draw. Make one draw for every token.",
        )
        require(
            abs(hidden.mean() - drop) < 0.015,
            f"At drop = {drop} you hide {hidden.mean():.0%} of the tokens; expected {drop:.0%}.",
        )
        require_rng(partial(hidden_for, drop, blank), "choice of hidden tokens")


@exercise(_check_hide_tokens)
def hide_tokens(
    tokens: np.ndarray, drop: float, blank: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The draws are dropout's. But a code only names a token, so nothing is multiplied or scaled.

    np.where makes a new array, which matters: the original tokens are the targets.
    """
    hidden = rng.random(tokens.shape) < drop
    return np.where(hidden, blank, tokens), hidden
