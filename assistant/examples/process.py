"""A transformation process in the PO² vocabulary: a reconstruction of the paper's experiment."""

from collections.abc import Iterator

from numpy.random import RandomState

from assistant.examples.example import PREFIXES, Example, fill, graded, pick

_ONTOLOGY = """\
@prefix po2: <http://opendata.inra.fr/PO2/> .
@prefix : <https://example.org/process/> .

po2:process a owl:Class ; rdfs:label "Process" .
po2:step a owl:Class ; rdfs:label "Step" .
po2:participant a owl:Class ; rdfs:label "Participant" .
po2:attribute a owl:Class ; rdfs:label "Attribute" .
po2:observation a owl:Class ; rdfs:label "Observation" .
po2:hasForStep a owl:ObjectProperty ; rdfs:domain po2:process ; rdfs:range po2:step .
po2:hasForParticipant a owl:ObjectProperty ; rdfs:domain po2:step ; rdfs:range po2:participant .
po2:hasForAttribute a owl:ObjectProperty ; rdfs:domain po2:participant ; rdfs:range po2:attribute .
po2:hasForObservation a owl:ObjectProperty ; rdfs:domain po2:step ; rdfs:range po2:observation .
po2:hasForValue a owl:DatatypeProperty .
po2:hasForUnit a owl:DatatypeProperty .
"""
_SUBCLASSES = {
    "step": ("step1", "step2"),
    "participant": ("p1", "p2"),
    "attribute": ("a1", "a2", "a3"),
    "observation": ("o1", "o2", "o3", "o4", "o5"),
}
_RUN = """
:run{n} a po2:process ; po2:hasForStep :s1_{n}, :s2_{n} .
:s1_{n} a :step1 ; time:intervalBefore :s2_{n} ;
  po2:hasForParticipant :p1_{n} ; po2:hasForObservation :o1_{n}, :o2_{n} .
:s2_{n} a :step2 ;
  po2:hasForParticipant :p2_{n} ; po2:hasForObservation :o3_{n}, :o4_{n}, :o5_{n} .
:p1_{n} a :p1 ; po2:hasForAttribute :a1_{n}, :a2_{n} .
:p2_{n} a :p2 ; po2:hasForAttribute :a3_{n} .
:a1_{n} a :a1 ; po2:hasForValue {a1:.1f} ; po2:hasForUnit "g" .
:a2_{n} a :a2 ; po2:hasForValue "{a2}" .
:a3_{n} a :a3 ; po2:hasForValue "{a3}" .
:o1_{n} a :o1 ; po2:hasForValue "{o1}" .
:o2_{n} a :o2 ; po2:hasForValue "{o2}" .
:o3_{n} a :o3 ; po2:hasForValue {o3:.2f} .
:o4_{n} a :o4 ; po2:hasForValue "{o4}" .
:o5_{n} a :o5 ; po2:hasForValue {o5:.2f} .
"""
_LEVELS = ("low", "medium", "high")
_THIRDS = (-0.55, 0.55)


def _write(random: RandomState, size: int) -> Iterator[str]:
    # Whatever lies between two others is a category, so that the paper's own method, which bins
    # numbers, is not led to false edges on the paper's own example.
    a1 = random.normal(size=size)
    a2 = graded(random, 0.9 * a1, _THIRDS)
    o1 = random.randint(3, size=size)
    o2 = graded(random, 0.9 * (a2 - 1) + 0.8 * (o1 - 1), _THIRDS)
    a3 = graded(random, 0.8 * (o1 - 1), _THIRDS)
    o4 = graded(random, 1.0 * (o1 - 1), _THIRDS)
    numbers = {
        "a1": 50 + 8 * a1,
        "o3": random.normal(10 + 1.5 * o2 + 1.2 * a3, 1.5),
        "o5": random.normal(6 - 0.8 * o4, 0.7),
    }
    categories = {"a2": a2, "a3": a3, "o1": o1, "o2": o2, "o4": o4}

    yield PREFIXES + _ONTOLOGY
    for parent, names in _SUBCLASSES.items():
        for name in names:
            yield f':{name} a owl:Class ; rdfs:subClassOf po2:{parent} ; rdfs:label "{name}" .\n'
    yield from fill(
        _RUN, numbers | {name: pick(_LEVELS, codes) for name, codes in categories.items()}
    )


PROCESS = Example(
    _write,
    size=5_000,
    tiers=(("a1", "a2", "o1", "o2"), ("a3", "o3", "o4", "o5")),
    arcs=frozenset(
        {
            ("a1", "a2"),
            ("a2", "o2"),
            ("o1", "o2"),
            ("o1", "a3"),
            ("o1", "o4"),
            ("o2", "o3"),
            ("a3", "o3"),
            ("o4", "o5"),
        }
    ),
)
