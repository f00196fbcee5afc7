"""Losses. Each takes the last layer's output z and the targets t, both (classes, N)."""

from abc import ABC, abstractmethod

import numpy as np

from inkprop.model.arrays import Floats, Integers

FLOOR = 1e-6  # keeps the probabilities steady where every sigmoid says no


class Loss(ABC):
    @abstractmethod
    def probabilities(self, z: Floats) -> Floats:
        """The network's belief in each class. Each column adds up to 1."""

    @abstractmethod
    def forward(self, z: Floats, t: Floats) -> float:
        """The loss, summed over the batch."""

    @abstractmethod
    def backward(self, z: Floats, t: Floats) -> Floats:
        """dz"""


class SoftmaxCrossEntropy(Loss):
    """loss = −Σ t·log y, where y = eᶻ / Σ eᶻ."""

    def probabilities(self, z: Floats) -> Floats:
        # Below e⁻⁵⁰ nothing matters, and numbers near float32's floor are slow to multiply.
        e: Floats = np.exp(np.maximum(z - z.max(axis=0), -50))
        e /= e.sum(axis=0)
        return e

    def forward(self, z: Floats, t: Floats) -> float:
        z = z - z.max(axis=0)
        log_y = z - np.log(np.exp(z).sum(axis=0))
        return -float(np.vdot(t, log_y))

    def backward(self, z: Floats, t: Floats) -> Floats:
        """dz = y − t"""
        return self.probabilities(z) - t


class HalfSquaredError(Loss):
    """loss = ½ Σ (z − t)², where z comes from a sigmoid."""

    def probabilities(self, z: Floats) -> Floats:
        y = z + FLOOR
        y /= y.sum(axis=0)
        return y

    def forward(self, z: Floats, t: Floats) -> float:
        return 0.5 * float(np.square(z - t).sum())

    def backward(self, z: Floats, t: Floats) -> Floats:
        """dz = z − t"""
        return z - t


def targets(labels: Integers, classes: int, smoothing: float = 0.0) -> Floats:
    """t for each label: 1 at its class, less `smoothing`, which all classes share.

    A negative label means "none of these", and asks for the same belief in every class.
    """
    shared = np.where(labels < 0, 1.0, smoothing).astype(np.float32)
    t: Floats = (np.arange(classes)[:, None] == labels) * (1 - shared) + shared / classes
    return t
