"""The experiment of `graphs`, as particular communities and tools would write it."""

from tests.knowledge.graphs import COLOUR, FIELDS, MASS, each, keyed

TOWNS = [f"{a}{b}" for a in ("Ash", "Elm", "Oak", "Fir", "Yew", "Box") for b in "bcdfghjklm"]
WIKIDATA_LABELS = "".join(
    f'wd:P{i} rdfs:label "{name}"@en .' for i, name in enumerate(FIELDS, 901)
) + "".join(f"wd:Q8{len(name)} rdfs:label '{name}'@en ." for name in set(COLOUR))

COMMUNITY_STYLES = {
    "a class called unit": each(
        ":s{n} a :ExperimentalUnit ; :mass {mass} ; :height {height} ; :colour :{colour} ."
    ),
    "miappe": keyed(
        ":u{n} :hasObservation :o{key}{n} . :o{key}{n} a :observation ; :hasVariable :v{key} ;"
        " :hasValue {value} . :v{key} a :observed_variable ; :hasName '{key}' ;"
        " :hasScale [ :hasName 'scale of {key}' ] .",
        ":u{n} a :observation_unit . :study :hasPart :u{n} .",
    )
    .replace("[ :hasName 'scale of mass' ]", ":g")
    .replace("[ :hasName 'scale of height' ]", ":cm")
    .replace("[ :hasName 'scale of colour' ]", ":names"),
    "records that name their unit": keyed(
        ":o{key}{n} a :Record ; :onUnit :u{n} ; :trait :{key} ; :value {value} ."
    ),
    "records listed by a file": keyed(
        ":file :hasObservation :o{key}{n} . :o{key}{n} a :observation ; :takenFrom :u{n} ;"
        " :hasVariable :TRIAL_2020_{key} ; :hasValue {value} ."
    ),
    "darwin core": keyed(
        ":m{key}{n} a dwc:MeasurementOrFact ; dwc:occurrenceID 'occ-{n}' ;"
        " dwc:measurementID 'm-{key}-{n}' ; dwc:measurementType '{key}' ;"
        " dwc:measurementValue {value} ; dwc:measurementDeterminedBy 'AB' .",
        ":s{n} a dwc:Occurrence ; dwc:occurrenceID 'occ-{n}' ; dwc:basisOfRecord 'Specimen' .",
    ),
    "darwin core without types": keyed(
        ":m{key}{n} dwc:occurrenceID 'occ-{n}' ; dwc:measurementType '{key}' ;"
        " dwc:measurementValue {value} ."
    ),
    "oboe with coded values": each(
        ":o{n} a oboe:Observation ; oboe:ofEntity [ a :Tree ] ; oboe:hasMeasurement"
        " [ a oboe:Measurement ; oboe:ofCharacteristic [ a :Mass ] ; oboe:usesStandard :Gram ;"
        "   oboe:hasValue [ a oboe:Decimal ; oboe:hasCode {mass} ] ],"
        " [ a oboe:Measurement ; oboe:ofCharacteristic [ a :Height ] ; oboe:usesStandard :Metre ;"
        "   oboe:hasValue [ a oboe:Decimal ; oboe:hasCode {height} ] ],"
        " [ a oboe:Measurement ; oboe:ofCharacteristic [ a :Colour ] ;"
        "   oboe:hasValue [ a oboe:String ; oboe:hasCode '{colour}' ] ] ."
    ),
    "oboe with an observation for each value": keyed(
        ":o{key}{n} a oboe:Observation ; oboe:ofEntity :s{n} ; oboe:hasMeasurement"
        " [ a oboe:Measurement ; oboe:ofCharacteristic :{key} ; oboe:hasValue {value} ] .",
        ":s{n} a :Tree .",
    ),
    "sio": keyed(
        ":s{n} sio:SIO_000008 [ a :{Key} ; sio:SIO_000216 [ sio:SIO_000300 {value} ] ] .",
        ":s{n} a :Sample .",
    ),
    "sosa collections": keyed(
        ":c{n} sosa:hasMember [ a sosa:Observation ; sosa:observedProperty :{key} ;"
        " sosa:hasSimpleResult {value} ] .",
        ":c{n} a sosa:ObservationCollection ; sosa:hasFeatureOfInterest :s{n} .",
    ),
    "blank keys": "".join(f"_:{name} a :Property ; rdfs:label '{name}' ." for name in FIELDS)
    + keyed("[] a :Observation ; :observedProperty _:{key} ; :subject :s{n} ; :hasValue {value} ."),
    "fhir with lists": keyed(
        ":o{key}{n} a fhir:Observation ; fhir:nodeRole fhir:treeRoot ;"
        " fhir:id [ fhir:v 'o{key}{n}' ] ; fhir:status [ fhir:v 'final' ] ;"
        " fhir:subject [ fhir:link :s{n} ; fhir:reference [ fhir:v 'Patient/s{n}' ] ] ;"
        " fhir:value [ a fhir:Quantity ; fhir:value [ fhir:v {value} ] ] ;"
        " fhir:code [ fhir:coding ( [ fhir:system [ fhir:v 'http://example.org/codes' ] ;"
        " fhir:code [ fhir:v '7-{Key}' ] ; fhir:display [ fhir:v '{key}' ] ] ) ] .",
        ":s{n} a fhir:Patient ; fhir:id [ fhir:v 's{n}' ] .",
    ),
    "fhir without the patients": keyed(
        ":o{key}{n} a fhir:Observation ;"
        " fhir:Observation.subject [ fhir:Reference.reference [ fhir:value 'Patient/s{n}' ] ] ;"
        " fhir:Observation.valueQuantity [ fhir:Quantity.value [ fhir:value {value} ] ] ;"
        " fhir:Observation.code [ fhir:CodeableConcept.coding [ fhir:index 0 ;"
        " fhir:Coding.display [ fhir:value '{key}' ] ] ] ."
    ),
    "fhir with references as text": keyed(
        ":o{key}{n} a fhir:Observation ;"
        " fhir:subject [ fhir:reference [ fhir:v 'Patient/s{n}' ] ] ;"
        " fhir:value [ fhir:value [ fhir:v {value} ] ] ;"
        " fhir:code [ fhir:text [ fhir:v '{key}' ] ] .",
        ":s{n} a fhir:Patient ; fhir:id [ fhir:v 's{n}' ] .",
    ),
    "fhir components": keyed(
        ":o{n} fhir:Observation.component ["
        " fhir:Observation.component.valueQuantity [ fhir:Quantity.value [ fhir:value {value} ] ] ;"
        " fhir:Observation.component.code [ fhir:CodeableConcept.coding [ fhir:index 0 ;"
        " fhir:Coding.code [ fhir:value '7-{Key}' ] ;"
        " fhir:Coding.display [ fhir:value '{key}' ] ] ] ] .",
        ":o{n} a fhir:Observation .",
    ),
    "boxed keys in other words": keyed(
        ":s{n} :field [ :caption [ :val '{key}' ] ; :entry [ :val {value} ] ] .",
        ":s{n} a :Form .",
    ),
    "a statement for each value": keyed(
        "[] a rdf:Statement ; rdf:subject :s{n} ; rdf:predicate :{key} ; rdf:object {value} ."
    ),
    "statements that repeat the facts": keyed(
        ":s{n} :{key} {value} . [] a rdf:Statement ; rdf:subject :s{n} ; rdf:predicate :{key} ;"
        " rdf:object {value} ; :source :survey .",
        ":s{n} a :Sample .",
    ),
    "annotated axioms": each(
        ":s{n} a :Sample ; :colour :{colour} ; :grownIn :pot . [] a owl:Axiom ;"
        " owl:annotatedSource :s{n} ; owl:annotatedProperty :grownIn ; owl:annotatedTarget :pot ;"
        " :mass {mass} ; :height {height} ."
    ),
    "wikidata statements": WIKIDATA_LABELS
    + each(
        "wd:Q1{n} wdt:P31 wd:Q7 ; wdt:P901 {mass} ; wdt:P903 wd:Q8{code} ;"
        " p:P901 :a{n}, :old{n} ; p:P902 :b{n} ; p:P903 :c{n} ."
        " :a{n} a wikibase:Statement, wikibase:BestRank ; ps:P901 {mass} ; psv:P901 :v{gram} ."
        " :v{gram} wikibase:quantityAmount {mass} ; wikibase:quantityUnit wd:Q41803 ."
        " :old{n} a wikibase:Statement ; wikibase:rank wikibase:DeprecatedRank ; ps:P901 {n} ;"
        " psv:P901 [ wikibase:quantityAmount {n} ; wikibase:quantityUnit wd:Q41803 ] ."
        " :b{n} a wikibase:Statement, wikibase:BestRank ; ps:P902 {height} ."
        " :c{n} a wikibase:Statement, wikibase:BestRank ; ps:P903 wd:Q8{code} .",
        code=[len(colour) for colour in COLOUR],
        gram=[round(100 * mass) for mass in MASS],
    ),
    "variables after the case's name": each(
        ":{town} a :Town ; :colour :{colour} ; :has :Mass_of_{town}, :Height_of_{town} ."
        " :Mass_of_{town} :value {mass} . :Height_of_{town} :value {height} .",
        town=TOWNS,
    ),
    "variables in the path of an IRI": keyed(
        ":s{n} :measurement <http://example.org/{key}/{n}> ."
        " <http://example.org/{key}/{n}> a :Measurement ; :value {value} .",
        ":s{n} a :Sample .",
    ),
    "variables in the IRIs of records": keyed(
        ":obs-{n}-{key} a sosa:Observation ; sosa:hasFeatureOfInterest :s{n} ;"
        " sosa:hasSimpleResult {value} ."
    ),
    "variables in labels": keyed(
        ":s{n} :hasQuantity [ rdfs:label '{Key} of sample {n}' ; :value {value} ] .",
        ":s{n} a :Sample .",
    ),
    "literals by their datatype": each(
        ":s{n} a :Sample ; :hasQuality :m{n}, :h{n}, :c{n} . :m{n} a :Mass ;"
        " :hasDoubleLiteral {mass} . :h{n} a :Height ; :hasDoubleLiteral {height} ."
        " :c{n} a :Colour ; :hasStringLiteral '{colour}' ."
    ),
    "a list of measurements": each(
        ":s{n} a :Sample ; :results ( [ :name 'mass' ; :value {mass} ]"
        " [ :name 'height' ; :value {height} ] [ :name 'colour' ; :value '{colour}' ] ) ."
    ),
    "lists and containers of equal readings": each(
        ":s{n} a :Sample ; :mass ( {low} {low} {high} ) ; :colour ( :{colour} ) ;"
        " :height [ a rdf:Bag ; rdf:_1 {height} ; rdf:_2 {height} ] .",
        low=[f"{mass - 1:.2f}" for mass in MASS],
        high=[f"{mass + 2:.2f}" for mass in MASS],
    ),
    "a list of cases": ":all :rows ("
    + each("[ :mass {mass} ; :height {height} ; :colour '{colour}' ]")
    + ") .",
    "slices": keyed(
        ":slice{key} a qb:Slice ; :indicator :{key} ; qb:observation :o{key}{n} ."
        " :o{key}{n} a qb:Observation ; :refArea :s{n} ; :obsValue {value} ."
    ),
    "a cube for each variable": keyed(
        ":o{key}{n} a qb:Observation ; qb:dataSet :{key} ; :refArea :s{n} ; :obsValue {value} ."
    ),
    "a long table with a column of the subject's": each(
        ":a{n} :plot 'p{n}' ; :colour '{colour}' ; :variable 'mass' ; :value {mass} ."
        " :b{n} :plot 'p{n}' ; :colour '{colour}' ; :variable 'height' ; :value {height} ."
    ),
    "individuals of no class": each(
        ":s{n} a owl:NamedIndividual ; :mass {mass} ; :height {height} ; :colour :{colour} ."
    ),
    "numbered columns": each(
        ":s{n} :q1_mass {mass} ; :q2_height {height} ; :q3_colour '{colour}' ;"
        " :q4_site 'north' ; :q5_team 'a' ."
    ),
}
