"""A bakery's log of batches: everyday names, numbers with units, and categories."""

from collections.abc import Iterator

from numpy.random import RandomState

from assistant.examples.example import PREFIXES, Example, fill, graded, pick

_ONTOLOGY = """\
@prefix qudt: <http://qudt.org/schema/qudt/> .
@prefix unit: <http://qudt.org/vocab/unit/> .
@prefix : <https://example.org/bakery/> .

:Batch a owl:Class ; rdfs:label "Batch" .
:Step a owl:Class ; rdfs:label "Step" .
:Mixing a owl:Class ; rdfs:subClassOf :Step ; rdfs:label "Mixing" .
:Proofing a owl:Class ; rdfs:subClassOf :Step ; rdfs:label "Proofing" .
:Baking a owl:Class ; rdfs:subClassOf :Step ; rdfs:label "Baking" .
:Cooling a owl:Class ; rdfs:subClassOf :Step ; rdfs:label "Cooling" .
:hasStep a owl:ObjectProperty ; rdfs:domain :Batch ; rdfs:range :Step .

:baker a owl:DatatypeProperty ; rdfs:domain :Mixing ; rdfs:label "baker" .
:flourType a owl:ObjectProperty ; rdfs:domain :Mixing ; rdfs:label "flour type" .
:yeastDose a owl:ObjectProperty ; rdfs:domain :Mixing ; rdfs:label "yeast dose" .
:humidity a owl:ObjectProperty ; rdfs:domain :Proofing ; rdfs:label "humidity" .
:doughPH a owl:DatatypeProperty ; rdfs:domain :Proofing ; rdfs:label "dough pH" .
:ovenTemperature a owl:ObjectProperty ; rdfs:domain :Baking ; rdfs:label "oven temperature" .
:bakingTime a owl:ObjectProperty ; rdfs:domain :Baking ; rdfs:label "baking time" .
:crustColour a owl:DatatypeProperty ; rdfs:domain :Cooling ; rdfs:label "crust colour" .
:loafVolume a owl:ObjectProperty ; rdfs:domain :Cooling ; rdfs:label "loaf volume" .

:wheat rdfs:label "wheat" .
:spelt rdfs:label "spelt" .
:rye rdfs:label "rye" .
unit:GM rdfs:label "gram" ; qudt:symbol "g" .
unit:PERCENT rdfs:label "percent" ; qudt:symbol "%" .
unit:DEG_C rdfs:label "degree Celsius" ; qudt:symbol "°C" .
unit:MIN rdfs:label "minute" ; qudt:symbol "min" .
unit:MilliL rdfs:label "millilitre" ; qudt:symbol "mL" .
"""
_BATCH = """
:batch{n} a :Batch ; :hasStep :mixing{n}, :proofing{n}, :baking{n}, :cooling{n} .
:mixing{n} a :Mixing ; time:intervalBefore :proofing{n} ;
  :baker "{baker}" ; :flourType :{flour} ; :yeastDose :yeast{n} .
:proofing{n} a :Proofing ; time:intervalBefore :baking{n} ;
  :humidity :humidity{n} ; :doughPH {ph:.2f} .
:baking{n} a :Baking ; time:intervalBefore :cooling{n} ;
  :ovenTemperature :oven{n} ; :bakingTime :time{n} .
:cooling{n} a :Cooling ; :crustColour "{crust}" ; :loafVolume :volume{n} .
:yeast{n} qudt:numericValue {yeast:.1f} ; qudt:unit unit:GM .
:humidity{n} qudt:numericValue {humidity:.1f} ; qudt:unit unit:PERCENT .
:oven{n} qudt:numericValue {oven:.1f} ; qudt:unit unit:DEG_C .
:time{n} qudt:numericValue {minutes:.1f} ; qudt:unit unit:MIN .
:volume{n} qudt:numericValue {volume:.0f} ; qudt:unit unit:MilliL .
"""


def _write(random: RandomState, size: int) -> Iterator[str]:
    baker = random.randint(3, size=size)
    flour = random.choice(3, size=size, p=(0.45, 0.25, 0.3))
    yeast = random.normal(pick((10.5, 12.0, 13.5), baker), 2.2).clip(min=1).round(1)
    humidity = random.normal(72, 6, size).clip(max=100).round(1)
    oven = random.normal(pick((226, 238, 218), baker), 10).round(1)
    minutes = random.normal(pick((35, 37, 41), flour) - 0.2 * (oven - 228), 3).round(1)
    crust = graded(random, 0.12 * (oven - 228) + 0.22 * (minutes - 37), (-0.9, 0.9))
    # Yeast and flour each move the pH one way and the volume the other, so the two are strongly
    # correlated though neither acts on the other.
    ph = random.normal(pick((5.3, 5.4, 5.55), flour) - 0.06 * (yeast - 12), 0.14)
    rise = 26 * (yeast - 12) + 6 * (humidity - 72)
    volume = random.normal(pick((1900, 1840, 1750), flour) + rise, 60)

    yield PREFIXES + _ONTOLOGY
    yield from fill(
        _BATCH,
        {
            "baker": pick(("early shift", "day shift", "night shift"), baker),
            "flour": pick(("wheat", "spelt", "rye"), flour),
            "yeast": yeast,
            "humidity": humidity,
            "ph": ph,
            "oven": oven,
            "minutes": minutes,
            "crust": pick(("pale", "golden", "dark"), crust),
            "volume": volume,
        },
    )


BAKERY = Example(
    _write,
    size=600,
    tiers=(
        ("baker", "flour type", "yeast dose"),
        ("humidity", "dough pH"),
        ("oven temperature", "baking time"),
        ("crust colour", "loaf volume"),
    ),
    arcs=frozenset(
        {
            ("baker", "yeast dose"),
            ("baker", "oven temperature"),
            ("flour type", "dough pH"),
            ("flour type", "baking time"),
            ("flour type", "loaf volume"),
            ("yeast dose", "dough pH"),
            ("yeast dose", "loaf volume"),
            ("humidity", "loaf volume"),
            ("oven temperature", "baking time"),
            ("oven temperature", "crust colour"),
            ("baking time", "crust colour"),
        }
    ),
)
