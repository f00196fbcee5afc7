"""A network's loss and right answers on some samples."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tally:
    """Sums over the samples, so that the tallies of several batches can be added."""

    loss: float = 0.0
    right: int = 0
    samples: int = 0
    judged: int = 0  # leaves out the samples that have no right answer

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.loss + other.loss,
            self.right + other.right,
            self.samples + other.samples,
            self.judged + other.judged,
        )

    @property
    def mean_loss(self) -> float:
        return self.loss / self.samples

    @property
    def accuracy(self) -> float:
        return self.right / max(self.judged, 1)
