import random

import pytest

from assistant.text.numbers import Mark, Quantity, number_text, read_number, read_quantity


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("20,000,000", 2e7), ("1,000", 1000), ("0,500", 0.5), ("12,50", 12.5), ("1.234", 1.234),
        ("1.215.405", 1215405), ("1.234,5", 1234.5), ("12,34,567", 1234567), ("1\u202f100", 1100),
        ("1'250.5", 1250.5), ("−3", -3), ("–3.5", -3.5), ("(4.0)", -4), ("\n 12 \n", 12),
        ("2.5 million", 2.5e6), ("5k", 5000), ("2.02M", 2020000), ("1.2 × 10^3", 1200),
        ("3x10⁻²", 0.03), ("1e-3", 0.001), ("11.0 ± 3", 11), ("11 +/- 3", 11), (".5", 0.5),
    ],
)  # fmt: skip
def test_numbers_are_read_as_written(text, value):
    assert read_number(text) == value


@pytest.mark.parametrize(
    "text", ["", "nan", "inf", "1e999", "2020-01-05", "1,2,3", "1.2.3", "5 kg", "<3", "3-5", "٣"]
)
def test_other_texts_are_no_numbers(text):
    assert read_number(text) is None


@pytest.mark.parametrize(
    ("text", "quantity"),
    [
        ("$550K", (550_000, "$")), ("-$4.00", (-4, "$")), ("$-4", (-4, "$")), ("($4)", (-4, "$")),
        ("£1.5m", (1.5e6, "£")), ("3 M€", (3e6, "€")), ("US$26 million", (26e6, "US$")),
        ("1.5 m", (1.5, "m")), ("300 K", (300, "K")), ("12 ± 3 mg", (12, "mg")),
        ("5 g/m2/h", (5, "g/m2/h")), ("40%", (40, "%")), ("< 0.5 µg/L", (0.5, "µg/L", "<")),
        ("≥90", (90, "", ">")), ("5 MXN", (5, "MXN")), ("36.1°S", (-36.1, "°")),
        ("less than 10", (10, "", "<")), ("5.5*", (5.5,)),
    ],
)  # fmt: skip
def test_a_quantity_keeps_its_unit_and_bound(text, quantity):
    assert read_quantity(text) == Quantity(*quantity)


def test_what_python_formats_is_read_back_under_either_mark():
    chance = random.Random(1)
    for _ in range(300):
        value = round(chance.uniform(-1, 1) * 10 ** chance.randrange(9), 3)
        text = f"{value:,.3f}"
        assert read_quantity(text, Mark.POINT).value == value
        assert read_quantity(text.translate(str.maketrans(".,", ",.")), Mark.COMMA).value == value
        assert read_number(number_text(value)) == value
