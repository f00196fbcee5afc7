"""The one exception that Inkprop raises for a user's mistake."""

from collections.abc import Iterator
from contextlib import contextmanager


class InkpropError(ValueError):
    """Bad input. The message is one line, fit to show to the user as it is."""


@contextmanager
def error_context(source: object, fault: str, *kinds: type[BaseException]) -> Iterator[None]:
    """Name `source` in whatever goes wrong with it. The errors of `kinds` mean `fault`."""
    faults: tuple[type[BaseException], ...] = (OSError, *kinds)
    try:
        yield
    except InkpropError as error:
        raise InkpropError(f"{source}: {error}") from error
    except faults as error:
        reason = getattr(error, "strerror", None) or f"{fault} ({error})"
        raise InkpropError(f"{source}: {' '.join(reason.split())}") from error
