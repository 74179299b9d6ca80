"""All that the walker knows of particular vocabularies. The rest it learns from the data."""

import re
from enum import Flag, auto
from fnmatch import translate
from functools import lru_cache

from assistant.knowledge.store.rdf_terms import Term, local_name, without_verb
from assistant.text.identifiers import words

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
    "wikiprop": "http://www.wikidata.org/prop/",
    "dbo": "http://dbpedia.org/ontology/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "dcat": "http://www.w3.org/ns/dcat#",
    "dct": "http://purl.org/dc/terms/",
    "qudt": "http://qudt.org/schema/qudt/",
    "om": "http://www.ontology-of-units-of-measure.org/resource/om-2/",
    "qb4o": "http://purl.org/qb4olap/cubes#",
    "cube": "https://cube.link/",
    "fhir": "http://hl7.org/fhir/",
    "oboe": "http://ecoinformatics.org/oboe/",
    "oa": "http://www.w3.org/ns/oa#",
    "source": "urn:ontocause:source:",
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
    DATA_SET = auto()  # links a record to the table or the cube that it is in
    CODE_LIST = auto()  # a class of codes or units of measure, or what places a code in its list
    RAW = auto()  # an uncleaned twin of another property
    VALUE = auto()  # carries a value without saying of what
    SHARED_VALUE = auto()  # and all who have that value link to the same node
    CONTAINER = auto()  # links to a part without saying which
    PART_OF = auto()
    KEY = auto()  # says which variable a value belongs to
    MAYBE_KEY = auto()
    MEASURE = auto()  # gives the unit of measure
    MULTIPLIER = auto()  # gives the power of ten by which a value is to be multiplied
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
    REFERENCE_PERIOD = auto()  # the time that a value is of, whenever it was recorded
    ORDER = BEFORE | AFTER
    FLOW = INPUT | OUTPUT | INPUT_OF | OUTPUT_OF


FLOW_TO_STEP = {False: Hint.INPUT_OF | Hint.OUTPUT_OF, True: Hint.INPUT | Hint.OUTPUT}
"""The links that lead from a material to a step, by whether they are followed backwards."""

# Each row: a hint, the terms that have it (* stands for any text, and ! excepts), and a pattern for
# the words of any term's label or local name, without a leading "has" or "is". SCHEMA and NO_UNIT
# hide a term, so they have no pattern: anybody's data may have a "page" or a "unit".
_TABLE = (
    (Hint.TYPE, "rdf:type wdt:P31", ""),
    (Hint.SUBCLASS, "rdfs:subClassOf wdt:P279", ""),
    (Hint.LABEL, "rdfs:label skos:prefLabel", ""),
    (Hint.NAME, "", r"(\w+ )?name|titles?|display|nom|nombre"),
    (Hint.SYNONYM, "skos:altLabel skos:hiddenLabel oio:hasExactSynonym obo:IAO_0000118",
     "symbol|alternate name|ucum code"),
    (Hint.SCHEMA,
     "rdfs:* owl:* !owl:annotated* sh:* swrl:* void:* oio:* rdf:Property rdf:List rdf:Seq rdf:Bag "
     "rdf:Alt rdf:first rdf:rest skos:*Label skos:definition skos:example skos:inScheme skos:*Note "
     "skos:*Match qb:*tructure qb:component* qb:dimension qb:measure qb:attribute qb:order "
     "qb:DataStructureDefinition qb:*Property qb:ComponentSpecification csvw:rownum csvw:url "
     "sdmx:attribute#decimals obo:IAO_000011* fhir:index fhir:nodeRole wdt:P279 wikibase:* "
     "!wikibase:quantityAmount !wikibase:quantityUnit wikiprop:*normalized/* wikiprop:reference/* "
     "wikiprop:qualifier/value/* wikiprop:novalue/* dbo:wikiPage* dbp:wikiPage* dbp:wordnet_type "
     "dbo:thumbnail dbp:image dbp:imageSize foaf:depiction foaf:thumbnail foaf:page foaf:homepage "
     "foaf:primaryTopic foaf:isPrimaryTopicOf source:file", ""),
    (Hint.UPPER,
     "obo:BFO_* obo:IAO_0000109 obo:IAO_0000030 obo:IAO_0000032 obo:IAO_0000027 obo:OBI_0001931 "
     "obo:OBI_0001933 prov:Entity prov:Activity prov:Agent skos:Concept rdf:Statement "
     "oa:* time:*Duration* wikibase:BestRank",
     r"thing|entity|resource|object|node|(quantity|property|quantitative|scalar|data) value|"
     r"(scalar |physical )?quantity|(value )?spec(ification)?|"
     r"decimal|string|integer|boolean|float"),
    (Hint.NO_UNIT,
     "time:* csvw:* skos:* obo:IAO_0000003 obo:UO_* qudt:*Unit om:*Unit om:Unit* qb:Data[Ss]et "
     "qb:Slice* qb4o:* cube:Cube cube:ObservationSet dcat:*", ""),
    (Hint.DATA_SET, "qb:observation csvw:describes cube:observation", "data ?set|slice|catalog"),
    (Hint.CODE_LIST, "skos:* qb4o:*",
     "broader|narrower|member of|(in|hierarchy) level|notation|symbol|code list|"
     "units? of measure(ment)?|measurement unit"),
    (Hint.RAW, "dbp:*", ""),
    (Hint.VALUE, "obo:OBI_0001937 obo:OBI_0001938 obo:OBI_0002135 obo:IAO_0000004 "
     "obo:STATO_0000129 sio:SIO_000300 pmd:PMD_0000006 rdf:object rdf:_* owl:annotatedTarget "
     "oa:hasBody oboe:*#hasCode time:numericDuration wikibase:quantityAmount "
     "wikiprop:statement/*",
     r"((simple|numeric|numerical|obs|observed|measured|measurement|quantity|data|specified|"
     r"result|observation|specified numeric|literal|string|text|number|decimal|float|double|"
     r"num|str|int|bool|integer|boolean|categorical|nominal|raw|property|attribute|parameter|"
     r"scalar|trait) )?(value|result|literal)|val|valeur|valor|valore|(mess)?wert|waarde|"
     r"reading|readout|answer|v|"
     r"value (quantity|specification|decimal|integer|string|boolean|coding|codeable concept|"
     r"date( time)?|as \w+)"),
    (Hint.SHARED_VALUE, "wikibase:quantityAmount", ""),
    (Hint.CONTAINER, "obo:RO_0000057 obo:RO_0000086 obo:RO_0000052 obo:RO_0000053 obo:RO_0000080 "
     "obo:BFO_0000051 obo:IAO_0000136 obo:IAO_0000221 obo:IAO_0000219 obo:OBI_0000417 "
     "sio:SIO_000008 sio:SIO_000216 csvw:describes rdf:subject owl:annotatedSource",
     r"(\w+ )?(attribute|property|parameter|measurement|observation|result|participant|"
     r"characteristic|component|datum|output|input)s?|step|part|quality|member|entry|item|data|"
     r"feature|measure|mixture|(composed|consists) of|contains|use[sd]|generated( by)?|about|"
     r"subject of|denote[sd]( by)?|measurement or fact"),
    (Hint.PART_OF, "obo:BFO_0000050 obo:BFO_0000132", "(occurrent )?(part|step|stage) of"),
    (Hint.KEY, "qb:measureType rdf:predicate owl:annotatedProperty",
     r"(observed|measured|of) (property|characteristic|variable|parameter)|property (id|name)|"
     r"(measurement|observation|measure) type|variable( name| measured)?|indic(ator)?( code)?|key|"
     r"parameter( name)?|trait( name)?|(attr(ibute)?|test) name|quantity kind|metric|analyte|"
     r"relates to property|pollutant|determinand"),
    (Hint.MAYBE_KEY, "rdfs:label skos:prefLabel",
     "name|label|type|kind|code|observation code|property|attribute|characteristic|test|measure|"
     "assay|series|(to )?question|text|link id"),
    (Hint.MEASURE, "obo:IAO_0000039 sio:SIO_000221 time:unitType",
     r"(?!(.* )?(obs|observation(al)?|experimental|sampling|study|housing|care) unit)"
     r"(\w+ )*(units?|currency)( (of measure(ment)?|measure|code|text|label))?|uom|unidad|unit[eé]|"
     r"measurement scale|einheit|uses standard|(measured|expressed) in"),
    (Hint.MULTIPLIER, "", "unit mult(iplier)?"),
    (Hint.SUBJECT, "", "feature of interest|ref area|(observation |observed )?subject|of entity|"
     "(observation|experimental) unit|patient|participant|(made by )?sensor|station|site|location|"
     "country|sample|specimen"),
    (Hint.HOSTS, "", "hosts|sensor|attached system|sub system"),
    (Hint.HOSTED_BY, "", "hosted by|on platform|(located|installed|deployed) (at|in|on)|station"),
    (Hint.OBSERVATION, "obo:OBI_0000299 obo:IAO_0000109",
     r"(\w+ )*(observation|result|outcome|output|measurement)s?|generated"),
    (Hint.GROUP, "",
     r"(?!num|count|total|n )(\w+ )?(batch|lot|site|project|campaign|cohort|cluster|block|"
     r"plot|centre|center|hospital|school|farm|lab|laboratory|station|sensor|herd|household|patient|"
     r"subject|participant|study|trial|experiment|plate|operator|family|litter|village|"
     r"replicate|rep|plant|animal|tree|cage|pen|tank|pair|clinic|classroom|session|"
     r"dish|well|flask|pot|coverslip|mouse|donor)"
     r"( (id|number|no|code|name))?|run( (id|number|no))?"),
    (Hint.IDENTIFIER, "",
     r"(.* )?(id|identifier|[ug]uid|serial number|accession|checksum|md5)|id \w+"),
    (Hint.CODE, "", r"(?!.* of )(.* )?(code|zip|postcode)"),
    (Hint.METHOD, "dct:issued dct:created dct:modified dct:publisher dct:contributor dct:creator",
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
    (Hint.REFERENCE_PERIOD, "", "(ref(erence)?|time) (period|year)|year"),
    (Hint.WHEN, "wikiprop:*/P58[025]",
     r"(?!.*(birth|death|found))((.* )?(date|timestamp|year)|(date|year|time) .*|in xsd .*|"
     r"((result|phenomenon|date|.* at|start|end|observation|sampling) )?time|(ref|time) period|"
     r"(start|end|begin|beginning|started|ended|finished|performed|recorded|measured)( at| on)?|"
     r"(begun|began|completed|observed|sampled|collected|occurred|taken) (at|on)|time ?stamp|ts|"
     r"day|hour|fecha|effective (date time|instant))"),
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
    expand("obo:IAO_0000136"): ("about",),
    expand("obo:STATO_0000129"): ("value",),
    expand("obo:OBI_0000070"): ("assay",),
    expand("obo:OBI_0000293"): ("input",),
    expand("obo:OBI_0000299"): ("output",),
    expand("obo:RO_0001000"): ("derives from",),
    expand("obo:RO_0001025"): ("located in",),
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
    "len": "length", "grp": "group", "avg": "average", "indiv": "individual",
    "qty": "quantity", "amt": "amount", "percapita": "per capita",
}  # fmt: skip


def _matcher(names: list[str]) -> re.Pattern[str]:
    exceptions = "".join(f"(?!{translate(expand(each[1:]))})" for each in names if each[0] == "!")
    terms = "|".join(translate(expand(each)) for each in names if each[0] != "!")
    return re.compile(f"{exceptions}(?:{terms})")


_TERMS = [(hint, _matcher(names.split())) for hint, names, _ in _TABLE if names]
_PATTERNS = [(hint, re.compile(pattern)) for hint, _, pattern in _TABLE if pattern]


def phrase_of(name: str) -> str:
    return without_verb(" ".join(words(name)).lower())


@lru_cache(maxsize=20_000)
def hints_of_name(name: str) -> Hint:
    phrase = phrase_of(re.sub(r" *[(\[].*[)\]]$", "", name[:80]))  # without a unit in brackets
    found = Hint.NONE
    for hint, pattern in _PATTERNS:
        if pattern.fullmatch(phrase):
            found |= hint
    return found


@lru_cache(maxsize=20_000)
def hints_of_term(term: Term) -> Hint:
    if not term.startswith("<"):
        return Hint.NONE
    found = hints_of_name(local_name(term))
    for hint, terms in _TERMS:
        if terms.match(term):
            # What a vocabulary says carries the value does, though it be called "code".
            found = hint if hint is Hint.VALUE and found & Hint.CODE else found | hint
    return found
