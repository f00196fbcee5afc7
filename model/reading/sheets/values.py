"""Which texts are plain numbers, and how to keep a spreadsheet from changing the others."""

import re

UNSURE_COLOUR = "#ffd98a"
_MOST_DIGITS = 15  # spreadsheets round a longer number
_NUMBERS = tuple(
    re.compile(f"(?P<sign>[-+]?){form}", re.ASCII)
    for form in (
        r"(?P<whole>0|[1-9]\d*)(?P<decimals>)",
        r"(?P<whole>0|[1-9]\d*|)[.,](?P<decimals>\d+)",
        r"(?P<whole>[1-9]\d{0,2}(,\d{3}){2,})(?P<decimals>)",  # 1,250,000
        r"(?P<whole>[1-9]\d{0,2}(,\d{3})+)\.(?P<decimals>\d{1,2})",  # 1,250.50
        r"(?P<whole>[1-9]\d{0,2}(\.\d{3})+),(?P<decimals>\d{1,2})",  # 1.250,50
        r"(?P<whole>[1-9]\d{0,2}( \d{3})+)[.,](?P<decimals>\d{1,2})",  # 1 250,50
    )
)
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # 1,250 may mean 1250 or 1.25
_FORMULA = re.compile(r"\s*(=|[-+@].)", re.DOTALL)
_CONVERTED = re.compile(r"(?=.*\d)\+?[-\d\s.,/:()$%eE]+")  # into a date, a time or another number
_AMOUNT = re.compile(
    r"\$(0|[1-9]\d*)(\.\d+)?|(0|[1-9]\d*)(\.\d+)?%"
)  # converted to the right value


def plain_number(text: str) -> str | None:
    """The number with a decimal point and no other separator, or None if it must stay text."""
    match = next(filter(None, (form.fullmatch(text) for form in _NUMBERS)), None)
    if not match or _AMBIGUOUS.fullmatch(text):
        return None
    whole, decimals = re.sub("[., ]", "", match["whole"]) or "0", match["decimals"]
    if len(whole + decimals) > _MOST_DIGITS:
        return None
    return match["sign"] + whole + (f".{decimals}" if decimals else "")


def number_format(number: str) -> str:
    """The spreadsheet format that shows a plain number as it was written, such as +2.50."""
    decimals = "0" * len(number.partition(".")[2])
    return "+" * number.startswith("+") + (f"0.{decimals}" if decimals else "0")


def looks_like_formula(text: str) -> bool:
    return bool(_FORMULA.match(text))


def escaped(text: str) -> str:
    """For formats that have no types. After an apostrophe, a spreadsheet does not convert text."""
    converted = _CONVERTED.fullmatch(text) and not _AMOUNT.fullmatch(text)
    return f"'{text}" if converted or looks_like_formula(text) else text
