"""What generated lines say: numbers, sums, dates, prices and words."""

import string
from collections.abc import Callable
from random import Random

from inkprop.model.formats import SYMBOLS, UNKNOWN

_LETTERS = "eeeeeettttaaaaooooiiiinnnnsssshhhrrrddllccuumm" + string.ascii_lowercase
# A short word has some other letter too, or it could as well be a number.
_LIKE_DIGITS, _LIKE_SYMBOLS = set("bgloqszBDGIOQSZ"), set("bgijloqstxyzBCDGIJLOQSTXZ")
_CLEAR_LETTERS = [letter for letter in string.ascii_letters if letter not in _LIKE_SYMBOLS]
_OTHER_WRITING = "#&@?€£題号分合計点名年月日得数★→✓"
_ENDINGS = {"": 9, ".": 3, ",": 2, ".-": 2, "-": 2, "=": 2, ",-": 1, ".00": 1, ".=": 1}
_LONGEST = 20  # characters


def random_text(random: Random, is_printed: bool = False) -> str:
    """A space in the text becomes a wider gap."""
    words, single = (0.28, 0.3) if is_printed else (0.08, 0.0)  # chances, on top of `_KINDS`
    if (draw := random.random()) < words + single:
        return _phrase(random, is_printed) if draw < words else random.choice(string.digits)
    return number_text(random)


def number_text(random: Random) -> str:
    [kind] = random.choices(list(_KINDS), list(_KINDS.values()))
    text = kind(random)[:_LONGEST].strip()
    return text + random.choice("..,") * (text.isdigit() and random.random() < 0.06)


def turned_text(random: Random) -> str:
    """Digits that don't look like other digits when they are turned."""
    more = random.choices("23457", k=random.choice((0, 0, 1, 2)))
    return "".join(random.sample([random.choice("347"), *more], 1 + len(more)))


def labelled(text: str) -> list[tuple[str, int, int]]:
    """What a text is read as: each symbol, with its first and last place among the non-spaces."""
    symbols, start = [], 0
    for part in text.split():
        if set(part) <= set(SYMBOLS) - {UNKNOWN}:
            symbols += [(symbol, place, place) for place, symbol in enumerate(part, start)]
        else:
            symbols.append((UNKNOWN, start, start + len(part) - 1))
        start += len(part)
    return symbols


def _digits(random: Random, fewest: int, most: int) -> str:
    digits = random.choices("00111223344556677889901", k=random.randint(fewest, most))
    for place in range(1, len(digits)):
        if random.random() < (0.3 if digits[place - 1] == "0" else 0.05):
            digits[place] = digits[place - 1]
    return "".join(digits)


def _decimal(random: Random) -> str:
    whole = _digits(random, 1, random.choice((1, 2, 2, 3))) * (random.random() < 0.96)
    return whole + random.choice("...,,") + _digits(random, 1, random.choice((1, 1, 2, 3)))


def _number(random: Random) -> str:
    return _decimal(random) if random.random() < 0.15 else _digits(random, 1, 3)


def _signed(random: Random) -> str:
    return random.choice(("-", "-", "-", "- ", "+")) + _number(random)


def _amount(random: Random) -> str:
    groups = [_digits(random, 1, 3)]
    for _ in range(random.choice((1, 1, 1, 1, 2))):
        groups.append(
            (_digits(random, 0, 3) + "000")[:3] if random.random() < 0.5 else _digits(random, 3, 3)
        )
    [ending] = random.choices(list(_ENDINGS), list(_ENDINGS.values()))
    return random.choice((".", ".", ",", ",", "")).join(groups) + ending


def _term(random: Random, depth: int) -> str:
    if not depth or random.random() < 0.4:
        return _number(random)
    return f"({_sum(random, depth - 1)})"


def _sum(random: Random, depth: int) -> str:
    gap = random.choice(("", " "))
    return gap.join([_term(random, depth), random.choice("+++---×××÷÷÷//"), _term(random, depth)])


def _equation(random: Random) -> str:
    gap = random.choice(("", " "))
    left = _sum(random, random.choice((0, 0, 1, 2))) if random.random() < 0.85 else _signed(random)
    result = random.choice(("", _number(random), _number(random), _signed(random)))
    text = gap.join([left, "=", result]) if random.random() < 0.45 else left
    return text[-_LONGEST:] if random.random() < 0.5 else text


def _date(random: Random) -> str:
    parts = [
        _digits(random, 1, 2),
        _digits(random, 1, 2),
        _digits(random, 2, random.choice((2, 4))),
    ]
    return random.choice("////-.").join(parts[: random.choice((2, 3, 3))])


def _everyday(random: Random) -> str:
    return random.choice(
        (
            f"{_digits(random, 1, 2)}:{_digits(random, 2, 2)}",
            f"{_digits(random, 1, 2)}:{_digits(random, 2, 2)}{random.choice(('', '', '=', ':00'))}",
            random.choice((_number, _equation))(random)[-8:]
            + random.choice(("%", "%", "%=", "%+", "%)")),
            f"${random.choice((_number, _decimal, _amount))(random)}",
            f"{_number(random)}{random.choice('%%%$')}",
            f"${random.choice((_number, _amount))(random)}",
            f"({_digits(random, 3, 3)})",
            f"({_digits(random, 1, 3)})",
            f"({_digits(random, 3, 3)}) {_digits(random, 3, 3)}-{_digits(random, 2, 4)}",
            f"({_number(random)},{_number(random)})",
            f"{_digits(random, 1, random.choice((1, 1, 2)))}/{_digits(random, 1, 2)}",
        )
    )


def _word(random: Random, is_printed: bool) -> str:
    letters = random.choices(_LETTERS, k=random.choice((1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8)))
    case = random.choice((str.lower, str.lower, str.capitalize, str.capitalize, str.upper))
    word = case("".join(letters))
    alike = set("OoXx") if is_printed else _LIKE_DIGITS if len(word) > 1 else _LIKE_SYMBOLS
    if set(word) <= alike and len(word) < 4:
        word = word[:-1] + random.choice(_CLEAR_LETTERS)
    if random.random() < 0.06:
        return "".join(random.choices(_OTHER_WRITING, k=random.choice((1, 1, 2))))
    return word + random.choice(".,:") * (random.random() < 0.15)


def _phrase(random: Random, is_printed: bool) -> str:
    parts = [
        _number(random) if k and random.random() < 0.25 else _word(random, is_printed)
        for k in range(random.choice((1, 1, 1, 2, 2, 3)))
    ]
    return " ".join(random.sample(parts, len(parts)))


_KINDS: dict[Callable[[Random], str], float] = {
    lambda random: _digits(random, 1, 1): 8,
    lambda random: _digits(random, 2, 3): 18,
    lambda random: _digits(random, 4, 7): 13,
    lambda random: " ".join(_number(random) for _ in range(random.randint(2, 3))): 2,
    lambda random: "".join(random.choices(SYMBOLS[:-1], k=random.randint(2, 6))): 2,
    lambda random: random.choice("----+×=/%$÷"): 1,
    _decimal: 19,
    _signed: 5,
    _amount: 13,
    _equation: 14,
    _date: 4,
    _everyday: 10,
}
