"""The checks on a training run: before it, at each step, and at its end."""

import math
import operator

import numpy as np

from ._arrays import Array, check_count, check_rate, check_size
from ._guards import DivergenceError, check_finite
from ._scale import Scale
from ._shapes import has_mask_per_row
from .layers import Layer
from .network import Network
from .sgd import SGD, Adam, Schedule

BLOW_UP = 1e4  # a loss this many times the first one counts as divergence


class Run:
    """One run's checked settings, and the checks on its progress."""

    def __init__(
        self,
        net: Network,
        X: Array,
        t: Array,
        rule: SGD,
        epochs: int,
        lr: float | Schedule | None,
        momentum: float | Schedule,
    ) -> None:
        if has_mask_per_row(net, X):
            raise ValueError(
                "net was thinned with a mask for each row, and training would shuffle the rows "
                "away from their masks. Train the network that it came from, or thin that one "
                "with masks of shape (units,)."
            )
        self.net, self.scale = net, Scale(net, X, t)
        self.listed = [w for layer in net.layers for w in layer.parameters]
        self.lr_was_given = lr is not None
        if lr is None:
            lr = 0.001 if isinstance(rule, Adam) else self.scale.default_rate()
        each = range(check_count("epochs", epochs, least=0))
        self.rates = [check_size("lr", lr(e) if callable(lr) else lr) for e in each]
        self.momenta = [
            check_rate("momentum", momentum(e) if callable(momentum) else momentum) for e in each
        ]
        useful = len(np.trim_zeros(self.rates, "b"))
        if 0 < useful < epochs - 1:
            raise ValueError(
                f"lr falls to 0 after {useful} epochs, but epochs is {epochs}, so the rest would "
                "learn nothing. Give the schedule the same number of epochs as the run."
            )
        self.limit = 0.0

    def check_step(self, layers: list[Layer], loss: float, epoch: int) -> None:
        """Stop if the loss has blown up, or the update would miss some of the weights."""
        now, listed = [w for layer in layers for w in layer.parameters], self.listed
        same = all(map(operator.is_, now, listed)) or all(map(np.may_share_memory, now, listed))
        if not same or len(now) != len(listed):
            raise ValueError(
                "the weights in use are not the arrays that net.parameters listed at the start, so "
                "they would never be trained. Change weights in place, as in layer.W[:] = ..., or "
                "call train again. A Noise layer with weights must list them in `parameters`."
            )
        if not self.limit and not math.isfinite(loss):
            check_finite(np.array(loss), self.net.layers)
        self.limit = self.limit or min(BLOW_UP * max(1, loss), 1e38)
        if not loss <= self.limit:
            cure = self.scale.cause_and_cure() or "Start from a new network with a smaller lr."
            raise DivergenceError(
                f"training diverged in epoch {epoch + 1}: the loss reached {loss:.3g} "
                f"with learning rate lr={self.rates[epoch]:g}. {cure}"
            )

    def check_result(self) -> None:
        """Stop if the finished run was spoilt by the size of the data."""
        self.scale.check_result(self.rates, self.lr_was_given)
