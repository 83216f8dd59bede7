import random
from fractions import Fraction as F

import pytest

from core.base.errors import UserError
from core.timing.durations import (
    LONGEST,
    SHORTEST,
    Unit,
    duration_text,
    parse_duration,
    parse_rate,
    rate_text,
    real_length_text,
)
from core.timing.ticks import PC_TIMER, USUAL_RATES


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("100ms", F(1, 10)),
        (" 100\u00a0MS ", F(1, 10)),
        ("100", F(1, 10)),
        ("6t", F(1, 10)),
        ("6 ticks", F(1, 10)),
        ("12fps", F(1, 12)),
        ("12,5 fps", F(2, 25)),
        ("16,5ms", F(33, 2000)),
        ("1,250s", F(5, 4)),
        (".25s", F(1, 4)),
        ("1/60 s", F(1, 60)),
    ],
)
def test_reads(text, seconds):
    assert parse_duration(text, F(60)) == seconds


def test_a_bare_number_is_in_the_unit_on_show():
    assert parse_duration("3", F(50), Unit.TICKS) == F(3, 50)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[(text, "more than zero") for text in ("0", "0fps", "-5ms", "−2t")],
        *[(text, "such as") for text in ("", "ms", "fast", "1/0", "1e9", "nan", "1,2,3", "5 min", "9" * 5000)],
        ("4000s", "an hour"),
        ("0.01ms", "0.1 ms"),
        ("1,500ms", "1500 or 1.500"),
    ],
)
def test_refuses(text, cause):
    with pytest.raises(UserError, match=cause):
        parse_duration(text, F(60))


def test_rates():
    assert [parse_rate(text) for text in ("60", "59,94 Hz", "60000/1001")] == [60, F(5994, 100), F(60000, 1001)]
    assert [rate_text(rate) for rate in (PC_TIMER, F(120), F(60000, 1001))] == ["18.2 Hz", "120 Hz", "59.94 Hz"]
    for text in ("0", "-60", "1001", "60ms"):
        with pytest.raises(UserError):
            parse_rate(text)


def test_an_uneven_step_never_reads_as_whole():
    assert duration_text(F(1, 12), F(60)) == "83.3 ms"
    assert duration_text(F(1, 12), F(60), Unit.TICKS) == "5 t"
    assert duration_text(F(833, 10000), F(60), Unit.TICKS) == "5.00 t"


def test_fuzz_gives_a_duration_in_range_or_a_refusal():
    rng = random.Random(8)
    pieces = [*"0011569..,,/ -+e_\n\0٣²½İ", "ms", "t", "fps", "s", "Hz", "inf", "9" * 12, "0" * 12]
    read = 0
    for _ in range(20_000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 6)))
        try:
            assert SHORTEST <= parse_duration(text, PC_TIMER) <= LONGEST
            read += 1
            assert 1 <= parse_rate(text) <= 1000
        except UserError as error:
            assert len(str(error)) < 100
    assert read > 300


@pytest.mark.parametrize("unit", ["t", "tick", "ticks"])
def test_every_spelling_of_a_tick(unit):
    assert parse_duration(f"1 {unit}", F(50)) == F(20, 1000)


def test_the_limits_themselves_are_allowed():
    assert [parse_duration(text, F(60)) for text in ("0.1ms", "3600s")] == [F(1, 10_000), 3600]
    assert [parse_rate(text) for text in ("1", "1000")] == [1, 1000]


def test_a_rate_from_20_up_has_two_decimals():
    rates = F(1999, 100) - F(1, 10), F(2001, 100), F(24000, 1001)
    assert [rate_text(rate) for rate in rates] == ["19.9 Hz", "20.01 Hz", "23.98 Hz"]


def test_how_long_a_step_is_really_on_screen():
    assert real_length_text(4, 5, F(60), Unit.TICKS) == "4–5 t"
    assert real_length_text(4, 5, F(60), Unit.MS) == "67–83 ms"
    assert real_length_text(120, 120, F(60), Unit.MS) == "2000 ms"


def test_the_usual_rates_are_those_in_the_manual():
    assert " ".join(map(rate_text, USUAL_RATES)) == "18.2 Hz 20 Hz 30 Hz 50 Hz 60 Hz 120 Hz"
