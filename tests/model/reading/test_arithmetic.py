from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkprop.model.errors import InkpropError
from inkprop.model.formats import SYMBOLS
from inkprop.model.reading.arithmetic import result_of, value_of


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("12+30=", "42"),
        ("2 + 3 × 4 =", "14"),
        ("10-4-3=", "3"),
        ("100÷10÷5=", "2"),
        ("(2+3)×4=", "20"),
        ("2(3+4)=", "14"),
        ("(1+2)(3+4)2=", "42"),
        ("-5--8=", "3"),
        ("0.1+0.2=", "0.3"),
        ("0,1+0,2=", "0,3"),
        ("0,250×2=", "0,5"),
        (".5+5.=", "5.5"),
        ("1.250×2=", "2.5"),
        ("1,250.5+1=", "1251.5"),
        ("1.250,5+1=", "1251,5"),
        ("1,000,000÷8=", "125000"),
        ("3/4÷1/2=", "1.5"),
        ("12:4=", "3"),
        ("1/3=", "1/3 ≈ 0.333333"),
        ("-22÷7=", "-22/7 ≈ -3.14286"),
        ("1/3×3=", "1"),
        ("80×25%=", "20"),
        ("10%+5%=", "0.15"),
        ("$3.50+$1.25=", "4.75"),
        ("1+2=3×4=", "12"),
        ("99999999999999999999999999999999×10+9=", "9" * 33),
        ("1+2", None),
        ("1+2=3", None),
        ("=", None),
    ],
)
def test_results_are_exact(line, result):
    assert result_of(line) == result


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("1÷0=", "zero"),
        ("1/(2-2)=", "zero"),
        ("1,250+1=", "1,250 could be"),
        ("1.250+0,5=", "1.250 could be"),
        ("12:30+1=", "time"),
        ("50+10%=", "could be 55"),
        ("1?+2=", "could not be read"),
        ("1 2+3=", "“2” is out of place"),
        ("1.2.3+1=", "not a number"),
        ("(1+2=", "not closed"),
        ("1+2)=", "out of place"),
        ("1+=", "missing"),
        ("(" * 500 + "=", "limit"),
        ("(" * 150 + "=", "missing"),
    ],
)
def test_what_is_unclear_gets_a_reason_and_no_result(line, reason):
    with pytest.raises(InkpropError, match=reason):
        result_of(line)


def _joined(parts):
    (left, a), sign, (right, b) = parts
    if sign == "÷" and not b:
        return left, a
    value = a + b if sign == "+" else a - b if sign == "-" else a * b if sign == "×" else a / b
    return f"({left}{sign}{right})", value


_NUMBERS = st.integers(0, 9999).map(lambda n: (f"{n // 100}.{n % 100:02}", Fraction(n, 100)))
_SUMS = st.recursive(
    _NUMBERS, lambda s: st.tuples(s, st.sampled_from("+-×÷"), s).map(_joined), max_leaves=10
)


@given(_SUMS)
def test_any_sum_has_its_value_with_either_decimal_mark(sum_):
    text, value = sum_
    assert value_of(text) == value_of(text.replace(".", ",")) == value
    assert Fraction(result_of(text + "=").split()[0]) == value


@given(st.text([*SYMBOLS, " "], max_size=12))
def test_any_line_gets_a_result_or_a_reason(line):
    try:
        result = result_of(line + "=")
    except InkpropError as error:
        result = str(error)
    assert result or not line.rpartition("=")[2].strip()
