"""A small NumPy library for learning dropout.

Read it in this order: layers, dropout, losses, backprop, network, sgd, training, ensembles.
"""

import importlib
from types import ModuleType

from . import datasets, records, threads
from ._block import Block
from ._display import claim, listing
from ._processes import side_by_side
from .dropout import Corruption, Dropout, GaussianDropout, Multiply, Noise
from .ensembles import exact_ensemble, mc_predict, mc_samples
from .gradcheck import gradient_check, numerical_gradient
from .layers import (
    ACTIVATIONS,
    Activation,
    Dense,
    Layer,
    ReLU,
    Sigmoid,
    Softplus,
    Tanh,
    relu,
    sigmoid,
    softplus,
)
from .losses import cross_entropy, log_softmax, sigmoid_cross_entropy, softmax, squared_error
from .metrics import accuracy, confusion_matrix, evaluate, precision, recall
from .network import Network, mlp
from .sgd import SGD, Adam, cosine_decay, linear_decay
from .training import DivergenceError, History, steps, train

__all__ = [
    "ACTIVATIONS", "SGD", "Activation", "Adam", "Block", "Corruption", "Dense", "DivergenceError",
    "Dropout", "GaussianDropout", "History", "Layer", "Multiply", "Network", "Noise", "ReLU",
    "Sigmoid", "Softplus", "Tanh", "accuracy", "claim", "confusion_matrix", "cosine_decay",
    "cross_entropy", "datasets", "evaluate", "exact_ensemble", "gradient_check", "linear_decay",
    "listing", "log_softmax", "mc_predict", "mc_samples", "mlp", "numerical_gradient", "precision",
    "recall", "records", "relu", "side_by_side", "sigmoid", "sigmoid_cross_entropy", "softmax",
    "softplus", "squared_error", "steps", "threads", "train",
]  # fmt: skip


_ON_FIRST_USE = ("exercises", "paper", "plots", "pytorch", "sweeps", "widgets")


def __getattr__(name: str) -> ModuleType:
    """Import the parts outside the core on first use, so that the core needs no matplotlib."""
    if name in _ON_FIRST_USE:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, *_ON_FIRST_USE]
