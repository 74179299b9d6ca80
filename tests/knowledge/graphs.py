"""One small experiment, written in many modelling styles, and the means to survey any graph."""

import numpy as np
import pyoxigraph

from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.model.source import InlineSource
from assistant.model.survey import Recipe
from assistant.model.table import Kind

PREFIXES = """
@prefix : <http://example.org/> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix time: <http://www.w3.org/2006/time#> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix sosa: <http://www.w3.org/ns/sosa/> .
@prefix qb: <http://purl.org/linked-data/cube#> .
@prefix qudt: <http://qudt.org/schema/qudt/> .
@prefix unit: <http://qudt.org/vocab/unit/> .
@prefix schema: <http://schema.org/> .
@prefix fhir: <http://hl7.org/fhir/> .
@prefix oboe: <http://ecoinformatics.org/oboe/oboe.1.2/oboe-core.owl#> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
@prefix csvw: <http://www.w3.org/ns/csvw#> .
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> .
@prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> .
@prefix dwc: <http://rs.tdwg.org/dwc/terms/> .
@prefix sio: <http://semanticscience.org/resource/> .
@prefix wikibase: <http://wikiba.se/ontology#> .
"""
SIZE = 60
_random = np.random.RandomState(7)
MASS = _random.normal(50, 8, SIZE).round(2)
HEIGHT = _random.normal(120, 15, SIZE).round(1)
COLOUR = _random.choice(["red", "green", "blue"], SIZE)
FIELDS = {"mass": MASS, "height": HEIGHT, "colour": COLOUR}


def each(template, size=SIZE, **columns):
    """The template once for each case. It may use n, mass, height, colour and any `columns`."""
    columns = FIELDS | columns
    return "\n".join(
        template.format(n=f"{n:03}", **{k: v[n % len(v)] for k, v in columns.items()})
        for n in range(size)
    )


def keyed(template, head=""):
    """The template once for each case and variable. It may use n, key, Key and value."""
    values = {"mass": "{mass}", "height": "{height}", "colour": '"{colour}"'}
    bodies = (template.format(n="{n}", key=k, Key=k.title(), value=v) for k, v in values.items())
    return each(head + "\n".join(bodies))


def open_graph(turtle):
    return KnowledgeBase(load([InlineSource("test", (PREFIXES + turtle).encode())]).store)


def survey_of(turtle, *edits, focus=(), wanted=()):
    return open_graph(turtle).survey(Recipe(tuple(focus), tuple(wanted), edits))


def cells(survey, name):
    """A column as plain values, None for a gap."""
    column = survey.table[name]
    return [
        None
        if np.isnan(value)
        else value
        if column.kind is Kind.NUMBER
        else column.levels[int(value)]
        for value in column.values.tolist()
    ]


def entity(survey, typed):
    """The entity that has this name or alias, in any case."""
    (found,) = (e for e in survey.entities if typed.lower() in map(str.lower, (e.name, *e.aliases)))
    return found


def oracle(turtle):
    store = pyoxigraph.Store()
    store.load((PREFIXES + turtle).encode(), pyoxigraph.RdfFormat.TURTLE)
    return store


def check_query(base, survey, name, store):
    """Oxigraph gives the column's values for the attribute's query."""
    found = [row["value"].value for row in store.query(base.query(survey, name))]
    expected = [each for each in cells(survey, name) if each is not None]
    try:
        numbers = sorted(map(float, expected)), sorted(map(float, found))
    except ValueError:
        assert sorted(found) == sorted(expected), name
    else:
        np.testing.assert_allclose(*numbers, rtol=1e-6, atol=1e-9, err_msg=name)


STYLES = {
    "literals": each(
        ':s{n} a :Sample ; :hasMass {mass} ; :height "{height}" ; :colour "{colour}" .'
    ),
    "no types": each(":s{n} :mass {mass} ; :height {height} ; :colour :{colour} ."),
    "blank units": each("[] a :Sample ; :mass {mass} ; :height {height} ; :colour :{colour} ."),
    "value nodes by class": keyed(
        ":s{n} :hasForAttribute :{key}{n} . :{key}{n} a :{Key} ; :hasForValue {value} .",
        ":s{n} a :Sample .",
    ),
    "class of a side node": keyed(
        ":s{n} obo:OBI_0000299 :d{key}{n} . :d{key}{n} a obo:IAO_0000109 ;"
        " obo:IAO_0000136 [ a :{Key} ] ; obo:OBI_0001938 [ obo:OBI_0001937 {value} ] .",
        ":s{n} a :Sample .",
    ),
    "schema.org property values": keyed(
        ":s{n} schema:additionalProperty"
        ' [ a schema:PropertyValue ; schema:name "{key}" ; schema:value {value} ] .',
        ":s{n} a schema:Product .",
    ),
    "unhinted keys": keyed(
        ':s{n} :fiche [ :grandeur "{key}" ; :valeur {value} ] .', ":s{n} a :Sample ."
    ),
    "sosa": keyed(
        "[] a sosa:Observation ; sosa:hasFeatureOfInterest :s{n} ;"
        " sosa:observedProperty :{key} ; sosa:hasSimpleResult {value} .",
        ":s{n} a :Sample .",
    ),
    "sosa about untyped things": keyed(
        ":o{key}{n} a sosa:Observation ; sosa:hasFeatureOfInterest :s{n} ;"
        " sosa:madeBySensor :m{key} ;"
        " sosa:observedProperty :{key} ; sosa:hasResult [ qudt:numericValue {value} ] ."
    ),
    "long table without types": keyed(
        ':r{key}{n} :specimen "s{n}" ; :variable "{key}" ; :value {value} .'
    ),
    "long table with its own words": keyed(
        ':r{key}{n} a :Zeile ; :probe :s{n} ; :merkmal "{key}" ; :wert {value} .'
    ),
    "qudt quantities": each(
        ":s{n} a :Sample ; :colour :{colour} ;"
        " :mass [ a qudt:QuantityValue ; qudt:value {mass} ; qudt:unit unit:KiloGM ] ;"
        " :height [ a qudt:Quantity ; qudt:quantityValue [ qudt:numericValue {height} ] ] ."
    ),
    "fhir": keyed(
        ":o{key}{n} a fhir:Observation ; fhir:status [ fhir:v 'final' ] ;"
        " fhir:subject [ fhir:reference :s{n} ] ; fhir:value [ fhir:value [ fhir:v {value} ] ] ;"
        " fhir:code [ fhir:coding [ fhir:code [ fhir:v '7-{Key}' ] ;"
        " fhir:display [ fhir:v '{key}' ] ] ] .",
        ":s{n} a fhir:Patient .",
    ),
    "fhir with dotted names": keyed(
        ":o{key}{n} a fhir:Observation ; fhir:Observation.subject :s{n} ;"
        " fhir:Observation.valueQuantity [ fhir:Quantity.value [ fhir:value {value} ] ] ;"
        " fhir:Observation.code [ fhir:CodeableConcept.text [ fhir:value '{key}' ] ] .",
        ":s{n} a fhir:Patient .",
    ),
    "oboe": keyed(
        ":o{n} oboe:hasMeasurement [ a oboe:Measurement ;"
        " oboe:ofCharacteristic [ a :{Key} ] ; oboe:hasValue {value} ] .",
        ":o{n} a oboe:Observation ; oboe:ofEntity [ a :Tree ] .",
    ),
    "lifted csv": ":table a csvw:Table ."
    + each(
        ":table csvw:row [ a csvw:Row ; csvw:rownum {n} ; csvw:describes"
        ' [ :sample_id "S{n}" ; :mass_kg "{mass}" ; :height_cm "{height}" ;'
        ' :colour "{colour}" ] ] .'
    ),
    "cubes": keyed(
        ":o{key}{n} a qb:Observation ; qb:dataSet :{key}Data ; :refArea :s{n} ; :{key} {value} ."
    ),
    "cube with a measure type": keyed(
        ":o{key}{n} a qb:Observation ; :refArea :s{n} ; qb:measureType :{key} ; :{key} {value} ."
    ),
    "records linked one to one": each(
        ":s{n} a :Sample ; :weighing :w{n} . :w{n} a :Weighing ; :mass {mass} ."
        " :v{n} a :Inspection ; :of :s{n} ; :height {height} ; :colour :{colour} ."
    ),
    "tables joined by an identifier": each(
        ':s{n} a :Sample ; :sampleId "S{n}" ; :mass {mass} .'
        ' :v{n} a :Inspection ; :sample "S{n}" ; :height {height} ; :colour :{colour} .'
    ),
    "same as": each(
        ":s{n} a :Sample ; :mass {mass} ; owl:sameAs :t{n} ."
        " :t{n} :height {height} . :u{n} owl:sameAs :t{n} ; :colour :{colour} ."
    ),
    "inverse properties": ":hasPart owl:inverseOf :partOf ."
    + each(
        ":s{n} a :Sample ; :mass {mass} ; :colour :{colour} . :p{n} :height {height} . {link}",
        link=[
            f":s{n:03} :hasPart :p{n:03} ." if n % 2 else f":p{n:03} :partOf :s{n:03} ."
            for n in range(SIZE)
        ],
    ),
    "sub-properties": ":dryMass rdfs:subPropertyOf :mass ."
    " :stature owl:equivalentProperty :height ."
    + each(
        ":s{n} a :Sample ; :{first} {mass} ; :{second} {height} ; :colour :{colour} .",
        first=["mass", "dryMass"],
        second=["height", "height", "stature"],
    ),
    "wikidata": "".join(
        f'wd:P{i} rdfs:label "{name}"@en, "x{name}"@de ; wikibase:directClaim wdt:P{i} .'
        for i, name in enumerate(FIELDS, 901)
    )
    + each(
        'wd:Q1{n} wdt:P31 wd:Q7 ; wdt:P901 "+{mass}"^^xsd:decimal ; wdt:P902 {height} ;'
        " wdt:P903 wd:Q8{code} . wd:Q8{code} rdfs:label '{colour}'@en .",
        code=[len(colour) for colour in COLOUR],
    ),
    "long table in unknown words": keyed(
        ":r{key}{n} a :Ligne ; :parcelle :s{n} ; :grandeur :{key} ; :quantite {value} ."
    ),
    "a property node for each case": keyed(
        ":p{key}{n} a :{Key} . :s{n} :hasMeasurement"
        " [ :relatesToProperty :p{key}{n} ; :hasValue {value} ] .",
        ":s{n} a :Sample .",
    ),
    "qualities that are measured": keyed(
        ":q{key}{n} a :{Key} ; obo:RO_0000052 :s{n} ."
        " [] a obo:IAO_0000032 ; obo:IAO_0000221 :q{key}{n} ; obo:IAO_0000004 {value} .",
        ":s{n} a :Sample .",
    ),
    "a class as the value": each(
        ":s{n} a :Sample ; :hasQuality [ a :Mass ; :hasValue {mass} ],"
        " [ a :Height ; :hasValue {height} ], [ a :Colour, :{colour} ] ."
    ),
    "a label as the value": each(
        ":s{n} a :Sample ; :mass {mass} ; :height {height} ; :colour [ rdfs:label '{colour}' ] ."
    ),
    "cubes without types": keyed(
        ":o{key}{n} qb:dataSet :{key}Data ; :refArea :s{n} ; :{key} {value} ."
    ),
    "wikidata without claims": "".join(
        f'wd:P{i} rdfs:label "{name}"@en .' for i, name in enumerate(FIELDS, 901)
    )
    + each("wd:Q1{n} wdt:P31 wd:Q7 ; wdt:P901 {mass} ; wdt:P902 {height} ; wdt:P903 '{colour}' ."),
    "names only in the IRIs": keyed(
        ":s{n} :hasAttribute :s{n}_{key} . :s{n}_{key} :hasValue {value} .", ":s{n} a :Sample ."
    ),
}
