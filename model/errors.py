"""The one exception that Inkprop raises for a user's mistake."""

from collections.abc import Iterator
from contextlib import contextmanager


class InkpropError(ValueError):
    """Bad input. The message is one line, which can be shown to the user."""


@contextmanager
def error_context(source: object, fault: str, *kinds: type[BaseException]) -> Iterator[None]:
    """Put `source` before the message of any `InkpropError`.

    An `OSError`, or an error of `kinds`, becomes an `InkpropError` that says `fault`.
    """
    faults: tuple[type[BaseException], ...] = (OSError, *kinds)
    try:
        yield
    except InkpropError as error:
        raise InkpropError(f"{source}: {error}") from error
    except faults as error:
        reason = getattr(error, "strerror", None) or f"{fault} ({error})"
        raise InkpropError(f"{source}: {' '.join(reason.split())}") from error
