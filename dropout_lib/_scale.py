"""Whether the size of the data has spoilt a training run.

He's starting weights and the usual learning rates assume data of size one. Far from that, a run can
end with a useless network and no sign of trouble. Such a run is tried, and judged by its result.
"""

import math

import numpy as np

from ._arrays import Array
from ._guards import DivergenceError
from .losses import SquaredError
from .network import Network

SAMPLE = 500  # rows that are enough to judge by
LARGE, SMALL = 2.0, 0.1  # a root mean square above the one, or a spread below the other

# Large data makes each step size**2 times as large. These bound the rate that is then felt.
GENTLE_RATE = 2.0  # below it, a run of under FEW_EPOCHS may be the start of a longer one
CONSIDERED_RATE = 5.0  # below it, a rate that the user chose already allows for the size
FEW_EPOCHS = 10

# Both are shares of a constant answer's score.
NO_BETTER = 0.98
FAR_WORSE = 0.1


class Scale:
    """A sample of the training rows, and what their size means for `net`."""

    def __init__(self, net: Network, X: Array, t: Array) -> None:
        rows = np.random.Generator(np.random.PCG64(0)).permutation(len(X))[:SAMPLE]
        self.net, self.X, self.t = net, X[rows], t[rows]
        self.is_regression = isinstance(net.loss, SquaredError)
        # Labels and probabilities have no scale.
        self.scaled = {"inputs X": self.X} | ({"targets y": self.t} if self.is_regression else {})

    def default_rate(self) -> float:
        """SGD's rate: 0.1, unless squared error would overshoot at that rate.

        Its curvature in the last weights grows with the squared length of the row that they read.
        """
        if not self.is_regression:
            return 0.1
        values = self.net.activations(self.X)
        rows = [x for layer, x in zip(self.net.layers, values) if layer.parameters]
        longest = max((_size(x) ** 2 * x.shape[1] for x in rows), default=0.0)
        return min(0.1, 0.5 / (1 + longest))

    def cause_and_cure(self) -> str:
        """What to say if the data is far from size one, or else an empty string."""
        causes = []
        for name, values in self.scaled.items():
            spread = float(values.std(axis=0, dtype=np.float64).max())
            if _size(values) > LARGE:
                causes.append(f"the {name} are of size {_size(values):.3g}")
            elif 0 < spread < SMALL:
                causes.append(f"the {name} vary by only {spread:.2g}")
        if not causes:
            return ""
        return (
            f"The scale is the likely cause: {' and '.join(causes)}, and training expects about 1. "
            "Standardise them (subtract each column's mean, and divide by its standard deviation; "
            "divide pixels by their largest value), and start from a new network."
        )

    def check_result(self, rates: list[float], lr_was_given: bool) -> None:
        """Stop if badly scaled data has left the network far worse than the simplest models."""
        if not any(rates) or not (cure := self.cause_and_cure()):
            return
        size = max(map(_size, self.scaled.values()))
        felt_rate = max(rates) * size**2 if size > LARGE else math.inf
        if felt_rate < GENTLE_RATE and len(rates) < FEW_EPOCHS:
            return
        outputs = self.net.loss.output(self.net.forward(self.X))
        T = np.eye(outputs.shape[1])[self.t] if self.net.is_classifier else self.t
        if not np.ptp(T, axis=0).any():
            return  # with one answer to learn, there is nothing to compare with
        loss, error = self._scores(outputs, T)
        constant_loss, constant = self._scores(np.tile(T.mean(axis=0), (len(T), 1)), T)
        linear = min(self._scores(_linear_guesses(self.X, T), T)[1], constant)
        rate_allows_for_size = lr_was_given and felt_rate < CONSIDERED_RATE
        if loss > NO_BETTER * constant_loss and error > NO_BETTER * constant:
            rival = "no better than giving one answer to every row"
        elif error > linear + FAR_WORSE * constant and not rate_allows_for_size:
            rival = "far worse than a linear model"
        else:
            return
        raise DivergenceError(f"training failed: the network does {rival}. {cure}")

    def _scores(self, outputs: Array, T: Array) -> tuple[float, float]:
        """The mean squared error; then the share misclassified or, with no classes, the same."""
        squared = float(np.mean(np.square(outputs - T, dtype=np.float64)))
        wrong = float(np.mean(outputs.argmax(axis=1) != T.argmax(axis=1)))
        return squared, wrong if self.net.is_classifier else squared


def _linear_guesses(X: Array, T: Array) -> Array:
    """For each row, the answer of a ridge regression that was fitted to the other rows."""
    Z = (X - X.mean(axis=0, dtype=np.float64)) / np.maximum(X.std(axis=0, dtype=np.float64), 1e-30)
    inverse = np.linalg.inv(Z @ Z.T + Z.shape[1] * np.eye(len(Z)))
    return T - inverse @ (T - T.mean(axis=0)) / inverse.diagonal()[:, None]


def _size(values: Array) -> float:
    """The root mean square."""
    return math.sqrt(np.mean(np.square(values, dtype=np.float64)))
