"""The result of a line that ends in `=`, in exact fractions, by a recursive descent parser.

    sum      = product {("+" | "-") product}
    product  = fraction {["×" | "÷" | ":"] fraction}     no sign is needed next to a bracket
    fraction = signed {"/" signed}                       so that 3/4÷1/2 divides two fractions
    signed   = {"+" | "-"} ["$"] (number | "(" sum ")") ["%"]

What could have two meanings gets no result, and a message that says why.
"""

import re
from decimal import Decimal, localcontext
from fractions import Fraction

from inkprop.model import limits
from inkprop.model.errors import InkpropError
from inkprop.model.formats import UNKNOWN

_MOST_SYMBOLS = 150  # which also keeps nested brackets within Python's limit on recursion
_EXACT_PLACES = 12  # a result with more decimal places is given as a fraction
_ROUNDED_DIGITS = 6
_TOKEN = re.compile(r"[0-9.,]+|\S")
_TIME = re.compile(r"(?<![\d.,])[012]?\d:[0-5]\d(?![\d.,])")
_FIRST_GROUP = r"[1-9]\d{0,2}"


def result_of(line: str) -> str | None:
    """What follows the final `=`, or None if the line doesn't ask for a result.

    In `1+2=3×4=`, the last step is the one that counts.
    """
    *steps, after = line.split("=")
    if not steps or after.strip() or not steps[-1].strip():
        return None
    sum_ = steps[-1]
    return _as_text(value_of(sum_)).replace(".", "," if _has_decimal_comma(sum_) else ".")


def value_of(text: str) -> Fraction:
    limits.require(len(text), _MOST_SYMBOLS, "symbols in a sum")
    if UNKNOWN in text:
        raise InkpropError("a symbol could not be read")
    if time := _TIME.search(text):
        raise InkpropError(f"{time[0]} could be a time or a division")
    return _Parser(text).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(text)
        self._at = 0
        self._decimal_comma = _has_decimal_comma(text)

    def whole(self) -> Fraction:
        value = self._sum()
        if self._next:
            raise self._unexpected()
        return value

    @property
    def _next(self) -> str:
        return self._tokens[self._at] if self._at < len(self._tokens) else ""

    @property
    def _last(self) -> str:
        return self._tokens[self._at - 1]

    def _take(self, *wanted: str) -> str:
        found = self._next if self._next in wanted else ""
        self._at += bool(found)
        return found

    def _sum(self) -> Fraction:
        value, only_percentages = self._product()
        while sign := self._take("+", "-"):
            term, is_percentage = self._product()
            if is_percentage and not only_percentages:
                raise InkpropError("50+10% could be 55 or 50.1, so write it with ×")
            only_percentages &= is_percentage
            value += term if sign == "+" else -term
        return value

    def _product(self) -> tuple[Fraction, bool]:
        """Its value, and whether it is a percentage alone."""
        value = self._fraction()
        is_percentage = self._last == "%"
        while (sign := self._take("×", "÷", ":")) or self._multiplies_without_sign():
            factor = self._fraction()
            value = _divided(value, factor) if sign in ("÷", ":") else value * factor
            is_percentage = False
        return value, is_percentage

    def _multiplies_without_sign(self) -> bool:
        return self._next == "(" or (self._last == ")" and self._next[:1].isdigit())

    def _fraction(self) -> Fraction:
        value = self._signed()
        while self._take("/"):
            value = _divided(value, self._signed())
        return value

    def _signed(self) -> Fraction:
        sign = 1
        while taken := self._take("+", "-"):
            sign *= 1 if taken == "+" else -1
        self._take("$")
        if self._take("("):
            value = self._sum()
            if not self._take(")"):
                raise self._unexpected() if self._next else InkpropError("a bracket is not closed")
        elif re.search("[0-9]", self._next):
            value = _number(self._take(self._next), self._decimal_comma)
        else:
            raise self._unexpected()
        return sign * value / (100 if self._take("%") else 1)

    def _unexpected(self) -> InkpropError:
        if not self._next:
            return InkpropError("a number is missing at the end")
        return InkpropError(f"“{self._next}” is out of place, or something is missing before it")


def _number(text: str, decimal_comma: bool) -> Fraction:
    """A point or a comma is the decimal mark, or it separates thousands."""
    if re.fullmatch(rf"{_FIRST_GROUP}{'[.,]' if decimal_comma else ','}\d{{3}}", text):
        raise InkpropError(f"{text} could be a decimal or a number of thousands")
    if re.fullmatch(r"\d*[.,]?\d*", text):
        return Fraction(text.replace(",", "."))
    for group, mark in (",.", ".,"):
        if re.fullmatch(rf"{_FIRST_GROUP}([{group}]\d{{3}})+([{mark}]\d*)?", text):
            return Fraction(text.replace(group, "").replace(mark, "."))
    raise InkpropError(f"{text} is not a number")


def _has_decimal_comma(text: str) -> bool:
    return bool(re.search(r"(?<![\d.,])(\d*|[\d.]+\.\d{3}),\d+(?![\d.,])", text))


def _divided(value: Fraction, divisor: Fraction) -> Fraction:
    if not divisor:
        raise InkpropError("it divides by zero")
    return value / divisor


def _as_text(value: Fraction) -> str:
    """A decimal if that is exact, and otherwise a fraction with a rounded decimal after it."""
    is_exact = 10**_EXACT_PLACES % value.denominator == 0
    whole_digits = len(str(abs(int(value))))
    with localcontext(prec=whole_digits + (_EXACT_PLACES if is_exact else _ROUNDED_DIGITS - 1)):
        decimal = f"{Decimal(value.numerator) / value.denominator:f}"
    return decimal if is_exact else f"{value} ≈ {decimal}"
