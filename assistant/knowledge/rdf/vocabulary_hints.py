"""All that the walker knows of particular vocabularies. The rest it learns from the data."""

import re
from enum import Flag, auto
from functools import lru_cache

from assistant.knowledge.store.rdf_terms import Term, local_name, text_of, without_verb, words

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "time": "http://www.w3.org/2006/time#",
    "prov": "http://www.w3.org/ns/prov#",
    "csvw": "http://www.w3.org/ns/csvw#",
    "sh": "http://www.w3.org/ns/shacl#",
    "swrl": "http://www.w3.org/2003/11/swrl#",
    "void": "http://rdfs.org/ns/void#",
    "qb": "http://purl.org/linked-data/cube#",
    "sdmx": "http://purl.org/linked-data/sdmx/2009/",
    "obo": "http://purl.obolibrary.org/obo/",
    "oio": "http://www.geneontology.org/formats/oboInOwl#",
    "sio": "http://semanticscience.org/resource/",
    "pmd": "https://w3id.org/pmd/co/",
    "dbp": "http://dbpedia.org/property/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "wikibase": "http://wikiba.se/ontology#",
}


def expand(name: str) -> Term:
    prefix, local = name.split(":")
    return f"<{PREFIXES[prefix]}{local}>"


class Hint(Flag):
    NONE = 0
    TYPE = auto()
    SUBCLASS = auto()
    LABEL = auto()
    NAME = auto()
    SYNONYM = auto()
    SCHEMA = auto()  # describes the vocabulary or the publication, not the data
    UPPER = auto()  # a class too wide to say what its members are
    NO_UNIT = auto()  # a class whose members are never the cases of a study
    RAW = auto()  # an uncleaned twin of another property
    VALUE = auto()  # carries a value without saying of what
    CONTAINER = auto()  # links to a part without saying which
    PART_OF = auto()
    KEY = auto()  # says which variable a value belongs to
    MAYBE_KEY = auto()
    MEASURE = auto()  # gives the unit of measure
    SUBJECT = auto()  # what a record is about
    HOSTS = auto()  # from a station to its sensors
    HOSTED_BY = auto()
    OBSERVATION = auto()
    GROUP = auto()
    IDENTIFIER = auto()
    CODE = auto()  # its numbers only name things
    NOTE = auto()
    METHOD = auto()  # how, or by whom, a value was obtained
    STEP = auto()
    POSITION = auto()  # a step's number
    BEFORE = auto()  # the subject comes before the object
    AFTER = auto()
    INPUT = auto()  # the subject, a step, takes the object in
    OUTPUT = auto()
    INPUT_OF = auto()
    OUTPUT_OF = auto()
    PERIOD = auto()  # the interval or instant at which something happens, or the link to it
    WHEN = auto()  # the date of an event
    ORDER = BEFORE | AFTER
    FLOW = INPUT | OUTPUT | INPUT_OF | OUTPUT_OF


FLOW_TO_STEP = {False: Hint.INPUT_OF | Hint.OUTPUT_OF, True: Hint.INPUT | Hint.OUTPUT}
"""The links that lead from a material to a step, by whether they are followed backwards."""

# Each row: a hint, the terms that have it (a trailing * takes a whole namespace), and a pattern for
# the words of any other term's label or local name, without a leading "has" or "is".
_TABLE = (
    (Hint.TYPE, "rdf:type wdt:P31", ""),
    (Hint.SUBCLASS, "rdfs:subClassOf wdt:P279", ""),
    (Hint.LABEL, "rdfs:label skos:prefLabel", ""),
    (Hint.NAME, "", r"(\w+ )?name|title|display|nom|nombre"),
    (Hint.SYNONYM, "skos:altLabel skos:hiddenLabel oio:hasExactSynonym obo:IAO_0000118",
     "symbol|alternate name|ucum code"),
    (Hint.SCHEMA,
     "rdfs:* owl:* sh:* swrl:* void:* wikibase:* oio:* rdf:Property rdf:List rdf:first rdf:rest "
     "rdf:Statement skos:prefLabel skos:altLabel skos:hiddenLabel skos:definition skos:example "
     "skos:inScheme skos:scopeNote skos:exactMatch skos:closeMatch qb:structure qb:component "
     "qb:dimension qb:measure qb:attribute qb:order qb:DataStructureDefinition qb:MeasureProperty "
     "qb:DimensionProperty qb:AttributeProperty qb:ComponentSpecification csvw:rownum csvw:url "
     "sdmx:attribute#decimals obo:IAO_000011* wdt:P279",
     "wiki page .*|wordnet type|thumbnail|depiction|(home)?page|image( size)?|primary topic of"),
    (Hint.UPPER,
     "obo:BFO_* obo:IAO_0000109 obo:IAO_0000030 obo:OBI_0001931 obo:OBI_0001933 prov:Entity "
     "prov:Activity prov:Agent skos:Concept",
     "thing|entity|resource|object|node|(quantity|property|quantitative) value|quantity"),
    (Hint.NO_UNIT, "time:* csvw:* skos:* obo:IAO_0000003",
     r"(.* )?units?( of measure)?|unit (division|multiple|exponent).*|data ?set|slice|catalog"),
    (Hint.RAW, "dbp:*", ""),
    (Hint.VALUE, "obo:OBI_0001937 obo:OBI_0001938 obo:OBI_0002135 obo:IAO_0000004 "
     "sio:SIO_000300 pmd:PMD_0000006 rdf:object",
     r"((simple|numeric|numerical|obs|observed|measured|measurement|quantity|data|specified|"
     r"result|observation|specified numeric|literal|string|text|number|decimal|float|double|"
     r"num|str|int|bool|integer|boolean|categorical|nominal|raw|property|attribute|parameter) )?"
     r"(value|result)|val|valeur|valor|valore|(mess)?wert|waarde|reading|readout|v|"
     r"value (quantity|specification|decimal|integer|string|boolean|codeable concept|as \w+)"),
    (Hint.CONTAINER, "obo:RO_0000057 obo:RO_0000086 obo:BFO_0000051 sio:SIO_000008 csvw:describes",
     r"(\w+ )?(attribute|property|parameter|measurement|observation|result|participant|"
     r"characteristic|component|datum|output|input)s?|step|part|quality|member|entry|item|data|"
     r"feature|measure|mixture|composed of|used|generated( by)?|about|subject of|"
     r"denote[sd]( by)?"),
    (Hint.PART_OF, "obo:BFO_0000050 obo:BFO_0000132", "(occurrent )?(part|step|stage) of"),
    (Hint.KEY, "qb:measureType rdf:predicate",
     r"(observed|measured|of) (property|characteristic|variable|parameter)|property (id|name)|"
     r"(measurement|observation|measure) type|variable( name| measured)?|indic(ator)?( code)?|key|"
     r"parameter( name)?|trait( name)?|(attr(ibute)?|test) name|quantity kind|metric|analyte|"
     r"relates to property|pollutant|determinand"),
    (Hint.MAYBE_KEY, "rdfs:label skos:prefLabel",
     "name|label|type|kind|code|observation code|property|attribute|characteristic|test|measure|"
     "assay|series|(to )?question"),
    (Hint.MEASURE, "obo:IAO_0000039 sio:SIO_000221",
     r"(\w+ )*(units?|currency)( (of measure(ment)?|measure|code|text|label))?|uom|unidad|unit[eé]|"
     r"measurement scale|einheit|uses standard"),
    (Hint.SUBJECT, "", "feature of interest|ref area|(observation )?subject|of entity|patient|"
     "(made by )?sensor|station|site|location|country|sample|specimen"),
    (Hint.HOSTS, "", "hosts|sensor|attached system|sub system"),
    (Hint.HOSTED_BY, "", "hosted by|on platform|(located|installed|deployed) (at|in|on)|station"),
    (Hint.OBSERVATION, "obo:OBI_0000299 obo:IAO_0000109",
     r"(\w+ )*(observation|result|outcome|output|measurement)s?|generated"),
    (Hint.GROUP, "",
     r"(?!num|count|total|n )(\w+ )?(batch|lot|site|project|campaign|cohort|cluster|block|"
     r"plot|centre|center|hospital|school|farm|lab|laboratory|station|sensor|herd|household|patient|"
     r"subject|participant|study|trial|experiment|plate|operator)"
     r"( (id|number|no|code|name))?"),
    (Hint.IDENTIFIER, "", r"(.* )?(id|identifier|uuid|serial number|accession)"),
    (Hint.CODE, "", r"(?!.* of )(.* )?(code|zip|postcode)"),
    (Hint.METHOD, "",
     r"(\w+ )*(method|procedure|protocol|instrument|device|sensor|status|flag|source|accuracy|"
     r"precision|uncertainty|error|(determined|measured|recorded|observed) by)|observer"),
    (Hint.STEP, "", r"(\w+ )*(step|stage|phase|operation|activity|event)s?"),
    (Hint.POSITION, "",
     r"((step|stage|phase|sequence) )(number|no|nr|index|order|position)|position|sequence|order"),
    (Hint.NOTE, "", r"(\w+ )?(caption|comments?|notes?|remarks?|description|abstract)"),
    (Hint.BEFORE, "time:intervalMeets obo:BFO_0000063 obo:RO_0002090 wdt:P156",
     r"(interval |comes |happens |occurs )?before|(directly |immediately )?(precedes|followed by)|"
     r"(next|following|subsequent)( (step|stage|process|activity|operation|phase))?|successor"),
    (Hint.AFTER, "time:intervalMetBy obo:BFO_0000062 obo:RO_0002087 obo:RO_0001000 wdt:P155",
     r"(interval |comes |happens |occurs )?after|(directly |immediately )?(follows|preceded by)|"
     r"(previous|preceding)( (step|stage|process|activity|operation|phase))?|predecessor|"
     r"informed by|derive[sd] from"),
    (Hint.INPUT, "obo:OBI_0000293 obo:RO_0002233", r"used|consume[sd]|(specified )?input"),
    (Hint.OUTPUT, "obo:OBI_0000299 obo:RO_0002234",
     r"generate[sd]|produce[sd]|(specified )?output"),
    (Hint.INPUT_OF, "obo:OBI_0000295 obo:RO_0002352", r"(used|consumed) (by|in)|input (of|to)"),
    (Hint.OUTPUT_OF, "obo:OBI_0000312 obo:RO_0002353", r"(generated|produced) by|output of"),
    (Hint.PERIOD, "time:Interval time:ProperInterval time:Instant time:TemporalEntity "
     "time:hasBeginning time:hasEnd obo:BFO_0000108",
     r"exists at|(time |temporal )?(interval|period|extent|entity of time)|(phenomenon )?time|"
     r"during|when"),
    (Hint.WHEN, "wdt:P580 wdt:P582 wdt:P585",
     r"(?!.*(birth|death|found))((.* )?(date|timestamp|year)|(date|year|time) .*|in xsd .*|"
     r"((result|phenomenon|date|.* at|start|end|observation|sampling) )?time|(ref|time) period|"
     r"(start|end|begin|beginning|started|ended|finished|performed|recorded|measured)( at| on)?|"
     r"(begun|began|completed|observed|sampled|collected|occurred|taken) (at|on)|time ?stamp|ts|"
     r"day|hour|fecha)"),
)  # fmt: skip

NAMES: dict[Term, tuple[str, ...]] = {
    expand("wd:Q5"): ("human", "person"),
    expand("wd:Q515"): ("city",),
    expand("wd:Q571"): ("book",),
    expand("wd:Q6256"): ("country",),
    expand("wd:Q11424"): ("film",),
    expand("wd:Q16521"): ("taxon",),
    expand("wd:Q4830453"): ("business",),
    expand("wdt:P31"): ("type",),
}
"""Names for terms that extracts often leave without a label."""

EVERYDAY_NAMES: dict[str, tuple[str, ...]] = {
    "made by sensor": ("sensor", "station"),
    "result time": ("time", "hour", "date"),
    "phenomenon time": ("time", "date"),
    "ref area": ("area", "country", "region"),
    "ref period": ("period", "year"),
    "feature of interest": ("feature of interest", "subject"),
    "in xsd date": ("date",),
    "in xsd date time": ("time",),
    "in xsd date time stamp": ("time",),
    "started at time": ("start time",),
    "ended at time": ("end time",),
}
"""What people call the properties whose standard names they would not think of."""

ABBREVIATIONS = {
    "len": "length", "grp": "group", "avg": "average", "num": "number of",
    "percapita": "per capita", "indiv": "individual",
}  # fmt: skip

_TERMS = [(hint, [expand(name) for name in names.split()]) for hint, names, _ in _TABLE]
_PATTERNS = [(hint, re.compile(pattern)) for hint, _, pattern in _TABLE if pattern]


def phrase_of(name: str) -> str:
    return without_verb(" ".join(words(name)).lower())


@lru_cache(maxsize=20_000)
def hints_of_name(name: str) -> Hint:
    phrase = phrase_of(name[:80])
    found = Hint.NONE
    for hint, pattern in _PATTERNS:
        if pattern.fullmatch(phrase):
            found |= hint
    return found


@lru_cache(maxsize=20_000)
def hints_of_term(term: Term) -> Hint:
    if not term.startswith("<"):
        return Hint.NONE
    # FHIR spells a property after its class, as in Observation.code.
    found = hints_of_name(re.sub(r"^([A-Z]\w+\.)+", "", local_name(term)))
    iri = text_of(term)
    for hint, terms in _TERMS:
        if any(iri.startswith(each[1:-2]) if each[-2] == "*" else each == term for each in terms):
            found |= hint
    return found
