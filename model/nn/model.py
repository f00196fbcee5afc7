"""A network, together with its classes, its image preparation and its history."""

from dataclasses import dataclass

from inkprop.model.arrays import Floats
from inkprop.model.errors import InkpropError
from inkprop.model.formats import DIGITS, Preparation
from inkprop.model.nn.history import History
from inkprop.model.nn.network import Network


@dataclass(frozen=True, eq=False)
class Model:
    """Nothing changes a model's network once it is made, so threads may share it."""

    network: Network
    classes: tuple[str, ...] = DIGITS
    preparation: Preparation = Preparation.HANDWRITING
    name: str = ""
    history: History | None = None
    optimiser_memory: Floats | None = None  # kept while the run is unfinished

    @property
    def reads_digits(self) -> bool:
        return self.classes == DIGITS and self.preparation == Preparation.HANDWRITING


def require_model(model: object) -> None:
    if not isinstance(model, Model):
        raise InkpropError(
            f"a {type(model).__name__} is not a model; get one from load_model or Run.finish"
        )
