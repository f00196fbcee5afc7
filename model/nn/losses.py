"""Losses. Each compares the last layer's output z, (classes, N), with the samples' labels."""

from abc import ABC, abstractmethod

import numpy as np

from inkprop.model.arrays import Floats, Integers, Mask
from inkprop.model.nn.layer import Operator

FLOOR = 1e-6  # avoids dividing by 0 where every sigmoid's output is near 0


class Loss(ABC):
    name: str

    @abstractmethod
    def probabilities(self, z: Floats) -> Floats:
        """The probability of each class. They add up to 1 along the first axis."""

    @abstractmethod
    def compare(self, z: Floats, labels: Integers, smoothing: float = 0.0) -> tuple[float, Floats]:
        """The loss, summed over the batch, and its gradient dz."""

    @abstractmethod
    def onnx(self) -> list[Operator]:
        """The operators that compute `probabilities`."""

    def answers(self, z: Floats) -> Integers:
        return np.asarray(z.argmax(axis=0))

    def confidences(self, z: Floats) -> Floats:
        """The probability of each sample's answer."""
        return np.asarray(self.probabilities(z).max(axis=0))

    def right(self, z: Floats, labels: Integers) -> Mask:
        return np.asarray(self.answers(z) == labels)

    def judged(self, labels: Integers) -> int:
        """How many of the samples have a right answer."""
        return int(np.count_nonzero(labels >= 0))


class SoftmaxCrossEntropy(Loss):
    """loss = −Σ t·log p, where p = eᶻ / Σ eᶻ, and dz = p − t."""

    name = "cross-entropy"

    def probabilities(self, z: Floats) -> Floats:
        return softmax(z)

    def compare(self, z: Floats, labels: Integers, smoothing: float = 0.0) -> tuple[float, Floats]:
        t = targets(labels, len(z), smoothing)
        return -float(np.vdot(t, z - log_sum_exp(z))), softmax(z) - t

    def onnx(self) -> list[Operator]:
        return [Operator("Softmax")]


class HalfSquaredError(Loss):
    """loss = ½ Σ (z − t)², where z comes from a sigmoid, and dz = z − t."""

    name = "squared error"

    def probabilities(self, z: Floats) -> Floats:
        p = z + FLOOR
        p /= p.sum(axis=0)
        return p

    def compare(self, z: Floats, labels: Integers, smoothing: float = 0.0) -> tuple[float, Floats]:
        dz = z - targets(labels, len(z), smoothing)
        return 0.5 * float(np.square(dz).sum()), dz

    def onnx(self) -> list[Operator]:
        floor = np.array(FLOOR, np.float32)
        return [Operator("Add", [floor]), Operator("LpNormalization", attributes={"p": 1})]


def targets(labels: Integers, classes: int, smoothing: float = 0.0) -> Floats:
    """t for each label: 1 − `smoothing` at its class, and `smoothing` shared by all classes.

    A negative label means "none of these", and asks for the same probability for every class.
    """
    shared = np.where(labels < 0, 1.0, smoothing).astype(np.float32)
    t: Floats = (np.arange(classes)[:, None] == labels) * (1 - shared) + shared / classes
    return t


def softmax(z: Floats) -> Floats:
    # Values below e⁻⁵⁰ have no effect, and float32's smallest numbers are slow to multiply.
    e: Floats = np.exp(np.maximum(z - z.max(axis=0), -50))
    e /= e.sum(axis=0)
    return e


def log_sum_exp(z: Floats) -> Floats:
    """log Σ eᶻ along the first axis. The largest z is subtracted first, so nothing overflows."""
    top = z.max(axis=0)
    return np.asarray(top + np.log(np.exp(np.maximum(z - top, -50)).sum(axis=0)))
