import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.language import LONGEST_LINE, Lexicon, complete, spell, understand
from assistant.language.parsing.grammar import grammar
from assistant.model.acts import Act, Reading, Verb
from assistant.model.questions import Asking, Question
from benchmarks.language import DOMAINS, survey_of

BAKERY = Lexicon(survey_of(DOMAINS["bakery"]))
EDGE = Question(Asking.JUDGE, ("yeast dose", "loaf volume"))
CONFIRM = Question(Asking.CONFIRM, ("baker",))


def acts(text, question=None, recent=()):
    return understand(text, BAKERY, question, recent).acts


def test_it_stands_for_the_names_last_spoken_of():
    assert acts("does it affect o4?", recent=("p1",)) == (Act(Verb.HYPOTHESIS, ("p1",), ("o4",)),)
    assert acts("drop them", recent=("p1", "p2")) == (Act(Verb.EXCLUDE, names=("p1", "p2")),)
    assert acts("what causes that one?", CONFIRM) == (Act(Verb.CAUSES_OF, names=("baker",)),)
    assert acts("does it affect o4?") == ()


def test_a_bare_answer_leaves_its_subject_to_the_question():
    assert acts("drop it", CONFIRM, ("p1",)) == (Act(Verb.EXCLUDE),)
    assert acts("drop it", EDGE, ("p1",)) == (Act(Verb.REMOVE),)
    assert acts("add p1 and flip it", EDGE) == (Act(Verb.INCLUDE, names=("p1",)), Act(Verb.REVERSE))


def test_a_name_earlier_in_the_line_comes_before_the_question():
    assert acts("humidity was logged badly, drop it", EDGE) == (
        Act(Verb.EXCLUDE, names=("humidity",)),
    )


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("yeast dose causes loaf volume", Verb.KEEP),
        ("loaf volume causes yeast dose", Verb.REVERSE),
        ("does loaf volume cause yeast dose?", Verb.HYPOTHESIS),
        ("humidity causes o4", Verb.HYPOTHESIS),
    ],
)
def test_a_statement_under_a_question_about_an_edge(text, verb):
    assert [act.verb for act in acts(text, EDGE)] == [verb]


@pytest.mark.parametrize("text", ["2", "the second one", "option 2", "2nd please"])
def test_a_reading_on_offer_is_chosen_by_number(text):
    assert acts(text, Question(Asking.CLARIFY, options=3)) == (Act(Verb.CHOOSE, numbers=(2,)),)


def test_a_doubtful_line_is_offered_and_not_carried_out():
    reading = understand("humidity only muddies things for us", BAKERY, CONFIRM)
    assert not reading.acts
    assert reading.options[0] == (Act(Verb.EXCLUDE, names=("humidity",)),)


def test_names_alone_bring_the_nearest_readings():
    reading = understand("humidity, o4", BAKERY)
    assert not reading.acts
    assert reading.options[0] == (Act(Verb.HYPOTHESIS, ("humidity",), ("o4",)),)


@pytest.mark.parametrize(
    "path", ["Out.HTML", "my results/v1.2 final.md", "../a-b/don't quit.csv", "/tmp/.x/é.ttl"]
)
def test_a_file_name_is_kept_as_typed(path):
    assert acts(f"export to {path}") == (Act(Verb.EXPORT, file=path),)
    assert acts(f"please export to {path}, then quit.") == (
        Act(Verb.EXPORT, file=path),
        Act(Verb.QUIT),
    )


def test_a_line_past_the_limit_is_refused():
    assert understand("undo".ljust(LONGEST_LINE), BAKERY).acts == (Act(Verb.UNDO),)
    assert understand("undo".ljust(LONGEST_LINE + 1), BAKERY) == Reading(too_long=True)


def test_a_list_of_hundreds_of_names_is_read_whole():
    names = tuple(f"x{n}" if n % 7 else f"x, {n}" for n in range(400))
    act = Act(Verb.HYPOTHESIS, names[:300], names[300:])
    assert understand(spell(act), Lexicon(survey_of(names))).acts == (act,)


def test_a_long_line_is_never_read_in_part():
    assert acts("drop humidity. " + "blah " * 200 + "but not really") == ()


@pytest.mark.parametrize("text", ["1e999", "option 1e999", "cut humidity at 1e308 billion"])
def test_a_number_too_large_to_hold_is_no_number(text):
    reading = understand(text, BAKERY, Question(Asking.CLARIFY, options=3))
    assert reading.acts == ()


def test_a_word_may_stand_for_the_zeros_of_a_number():
    (only,) = acts("only rows where p1 is above 1.5 million")
    assert only.values == ("1500000",)


@pytest.mark.parametrize("negation", ["dosn't", "shoudn't", "cannto"])
def test_a_misspelt_negation_still_negates(negation):
    assert acts(f"o4 {negation} cause p1") == (Act(Verb.FORBID, ("o4",), ("p1",)),)


@pytest.mark.parametrize(
    ("text", "question", "act"),
    [
        ("add p1, it might affect o4", CONFIRM, Act(Verb.INCLUDE, names=("p1",))),
        ("remove the edge, both depend on p1", EDGE, Act(Verb.REMOVE)),
        ("stop, go back", EDGE, Act(Verb.UNDO)),
        ("no, don't delete it", EDGE, Act(Verb.KEEP)),
    ],
)
def test_a_reason_is_no_act_of_its_own(text, question, act):
    assert acts(text, question) == (act,)


@pytest.mark.parametrize("question", [EDGE, CONFIRM])
@pytest.mark.parametrize("text", ["no, don't export it", "no, don't quit", "never undo that"])
def test_a_negated_command_answers_no_question(text, question):
    assert acts(text, question) == ()


@pytest.mark.parametrize("question", [None, *(Question(kind, EDGE.names) for kind in Asking)])
@pytest.mark.parametrize("verb", [Verb.YES, Verb.NO, Verb.KEEP, Verb.REVERSE, Verb.REMOVE])
def test_a_bare_answer_is_the_same_under_any_question(verb, question):
    assert acts(verb.value, question) == (Act(verb),)


pieces = [*sorted(grammar().vocabulary.words), *DOMAINS["bakery"] * 40, *',.?"(1' * 30]
lines = st.text() | st.lists(st.sampled_from(pieces), max_size=12).map(" ".join)


@settings(max_examples=100, deadline=None)
@given(lines, st.sampled_from([None, EDGE, CONFIRM]))
def test_any_string_is_read_or_declined(text, question):
    reading = understand(text, BAKERY, question, ("p1",))
    assert len(reading.options) <= 6
    for option in reading.options:
        assert all(spell(act) for act in option)
    for act in reading.acts:
        assert set(act.mentioned) <= {*BAKERY.entities, *reading.unknown}
    assert all(line.startswith(text) and line != text for line in complete(text, BAKERY, question))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Does ye", "Does yeast dose"),
        ("does YEAST D", "does YEAST Dose"),
        ("Does yeast dose c", "Does yeast dose cause "),
        ("Does yeast dose cause lo", "Does yeast dose cause loaf volume"),
        ("exclude p1, hu", "exclude p1, humidity"),
        ("humidity ca", "humidity can't cause "),
        ("use the d", "use the defaults"),
        ("rev", "reverse"),
    ],
)
def test_completion(text, line):
    assert complete(text, BAKERY, EDGE)[0] == line
