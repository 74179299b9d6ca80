import pytest

from assistant.knowledge.values.units_of_measure import (
    conversions,
    named_measure,
    written_measure,
)
from tests.knowledge.graphs import cells, check_query, each, open_graph, oracle


def measure(text):
    if text.startswith("unit:"):
        return named_measure(f"<http://qudt.org/vocab/unit/{text[5:]}>", [])
    return written_measure(text)


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [
        ("unit:GM-PER-M2-HR", "unit:GM-PER-M2-DAY", 24),
        ("unit:MegaGM-PER-HA", "unit:KiloGM-PER-HA", 1000),
        ("unit:PER-MIN", "unit:PER-HR", 60),
        ("unit:MilliGM-PER-DeciL", "unit:GM-PER-L", 0.01),
        ("unit:MilliM_HG", "kPa", 0.133322),
        ("mg/kg/d", "µg·kg⁻¹·h⁻¹", 1000 / 24),
        ("g/(m² h)", "g.m-2.d-1", 24),
        ("Hz", "rpm", 60),
        ("Kg", "LBS", 2.20462),
        ("square metres", "ha", 1e-4),
        ("miles per hour", "km/h", 1.609344),
        ("ppm", "mg/kg", 1),
        ("years", "months", 12),
    ],
)
def test_sure_conversions(source, target, factor):
    assert conversions(measure(source), measure(target))[0].factor == pytest.approx(factor, 1e-5)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("unit:DeciB_M", "unit:MilliW"), ("dBm", "mW"), ("dB", "%"), ("Gy", "Sv"), ("Bq", "Hz"),
        ("°", "%"), ("mg/kg", "mL/L"), ("gal", "L"), ("ton", "kg"), ("USD", "EUR"), ("kg", "m"),
    ],
)  # fmt: skip
def test_what_is_not_sure_is_not_converted(source, target):
    assert conversions(measure(source), measure(target)) == []


SDMX = "http://purl.org/linked-data/sdmx/2009/attribute#"


@pytest.mark.parametrize(
    ("template", "large", "small"),
    [
        (":dose '{v} {u}'", "Mg", "kg"),
        (":dose {v} ; :doseUnit '{u}'", "L", "ML"),
        (":dose {v} ; :unit '{u}'", "g", "mg"),
        (
            ":dose [ :hasValue {v} ; <https://saref.etsi.org/core/isMeasuredIn> :{u} ]",
            "km",
            "metre",
        ),
        (f":dose [ :value {{v}} ; <{SDMX}unitMult> {{u}} ]", "3", "0"),
        (f":dose [ :value {{v}} ; <{SDMX}unitMult> :unitMult-{{u}} ; :unit 'kg' ]", "3", "0"),
    ],
)
def test_values_in_different_units_are_put_on_one_scale(template, large, small):
    values, units = [2, 3000, 4000, 5, 6000], [large, small, small, large, small]
    graph = each(f":s{{n}} a :Plot ; :mass {{mass}} ; {template} .", v=values, u=units)
    base = open_graph(graph)
    survey = base.survey()

    assert cells(survey, "dose")[:5] == pytest.approx([2000, 3000, 4000, 5000, 6000])
    assert survey.attribute["mass"].count == 60
    check_query(base, survey, "dose", oracle(graph))
