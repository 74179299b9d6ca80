import pytest

from assistant.text.identifiers import run_together_words, spaced, words


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("loafVolume", "loaf volume"), ("shed_temp", "shed temp"), ("GDPGrowth", "GDP growth"),
        ("rate2019", "rate 2019"), ("BMI2019", "BMI 2019"), ("PM10", "PM10"), ("pH", "pH"),
    ],
)  # fmt: skip
def test_identifiers_fall_into_words(name, expected):
    assert " ".join(words(name)) == expected


def test_spacing_leaves_the_rest_alone():
    assert spaced("loafVolume (mL)") == "loaf Volume (mL)"


def test_words_that_run_together_are_parted_but_not_into_scraps():
    assert run_together_words("particlesize") == ("particle", "size")
    assert run_together_words("qzxv") == ("qzxv",)
