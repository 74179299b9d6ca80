import io
import shutil
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant.conversation import Conversation, archive, locations, transcript
from assistant.conversation.replay import replay
from assistant.conversation.transcript import Record, Transcript
from assistant.model.acts import Act, Comparison, Lag, TimeUnit, Verb
from assistant.model.errors import InputError
from assistant.model.formula import Operation, Operator
from assistant.model.progress import unwatched
from assistant.model.schema import Role
from assistant.model.source import Fingerprint

ROOT = Path(__file__).parents[2]
HEADER = "ontocause transcript 1\nsource: orchard.ttl\n"


@pytest.fixture
def written(tmp_path, orchard):
    shutil.copy(orchard, tmp_path)

    def write(text):
        (tmp_path / "written.chat").write_text(text)
        return tmp_path / "written.chat"

    return write


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("transcripts/*.chat")), ids=lambda path: path.stem
)
def test_a_shipped_transcript_plays_as_recorded(path):
    assert "\n".join(replay(path).differences()) == ""


def test_the_frozen_transcript_of_format_1_opens_whole(join, tmp_path):
    """Never update this file: it stands for what users have stored."""
    copy = shutil.copy(Path(__file__).with_name("format_1.chat"), tmp_path)
    expert = join(Conversation.resuming(Path(copy)))
    study = expert.conversation.study()
    verbs = "rename cut exclude order forbid randomised place keep"
    assert " ".join(dict.fromkeys(act.verb for act in study.decisions)) == verbs
    assert study.evidence.table["baking time"].cuts == (30, 35)
    assert "damp" in expert.classes
    assert expert.edges["baker", "yeast dose"] == "expert"
    assert (study.verdict, expert.question) == ("supported", None)

    typed = [
        record.typed
        for record in transcript.read(Path(__file__).with_name("format_1.chat")).records
    ]
    expert.say("we set flour type").conversation.close()
    assert Path(copy).read_text(encoding="utf-8").startswith("ontocause transcript 2\n")
    assert [record.typed for record in transcript.read(Path(copy)).records][:-1] == typed


def test_the_frozen_transcript_of_format_2_opens_whole(join, tmp_path):
    """Never update these files either."""
    for path in Path(__file__).parent.glob("format_2*"):
        shutil.copy(path, tmp_path)
    expert = join(Conversation.resuming(tmp_path / "format_2.chat"))
    study = expert.conversation.engine.full_study(unwatched)
    verbs = "read define rescale filter group exclude include set selected"
    assert " ".join(dict.fromkeys(act.verb for act in study.decisions)) == verbs
    assert "do not fit" not in expert.text
    assert {"crumb", "yield"} < set(expert.classes)
    assert study.survey.unit.count == 595
    assert [each.act.verb for each in study.analyses] == ["curve", "subgroups"]


def test_an_act_with_details_that_do_not_belong_to_it_does_no_harm(join, written):
    acts = '= keep {"role": "consequence"}\n= hypothesis {"causes": ["rain"], "effects": ["crop"]}'
    expert = join(Conversation.resuming(written(f"{HEADER}> keep\n{acts}\n| Noted.\n")))
    assert expert.study["verdict"] == "supported"


def test_a_transcript_written_by_a_person_checks_only_its_facts(command, written):
    chat = HEADER + "# why\n> Does rain cause crop?\n> use the defaults\n! verdict: {}\n! {}\n"
    assert command("replay", written(chat.format("supported", "edge: rain -> growth")))[0] == 0
    assert command("replay", written(chat.format("supported", "no edge: rain -- crop")))[0] == 0
    assert command("replay", written(chat.format("supported", "edge: growth -> rain")))[0] == 1
    path = written(chat.format("reversed", "edge: rain -> growth"))
    status, output, _ = command("replay", path)
    assert status == 1
    assert "-! verdict: reversed\n+! verdict: supported" in output
    assert command("replay", path, "--update")[0] == 0
    assert command("replay", path)[0] == 0
    assert "# why\n> Does rain cause crop?\n= hypothesis" in path.read_text("utf-8")


def test_an_answer_keeps_its_subject_when_other_questions_are_asked(written):
    played = replay(
        written(
            HEADER
            + '> Does rain cause crop?\n| Another release.\n? judge ["crop", "revenue"]\n'
            + '> remove\n= remove {"causes": ["crop"], "effects": ["revenue"]}\n| Noted.\n'
        )
    ).played
    assert played.records[-1].acts == [Act(Verb.REMOVE, ("crop",), ("revenue",))]


def test_replay_and_resume_write_no_export(chat, command, tmp_path, monkeypatch):
    expert = chat(transcript=tmp_path / "a.chat")
    expert.say("Does rain cause crop?", "export to graph.dot", "export to graph.dot", "yes")
    expert.say("export to nowhere/graph.dot").conversation.close()
    assert expert.refusal
    (tmp_path / "graph.dot").unlink()
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert command("replay", "a.chat")[0] == 0
    assert command("resume", "a.chat", "--json")[0] == 0
    assert not (tmp_path / "graph.dot").exists()


@pytest.mark.parametrize("url", ["https://sparql.invalid/query", "http://127.0.0.1:9/query"])
def test_a_transcript_reaches_no_endpoint_that_the_user_has_not_named(
    command, written, monkeypatch, url
):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    path = written(HEADER + "> help\n")
    assert command("resume", path, "--json")[0] == 0
    archive.note_endpoints([f"{url}2"])

    monkeypatch.setattr("assistant.conversation.open_sources.load", pytest.fail)
    written(f"ontocause transcript 1\nsource: {url}\n> help\n")
    for arguments in (["replay", path], ["resume", path], ["resume"], ["export", path, "a.md"]):
        status, _, errors = command(*arguments)
        assert status == 2
        assert f"--source {url}" in errors
    archive.note_endpoints([url])
    assert archive.may_contact(url, path)


def test_a_transcript_cannot_read_an_endpoint_in_mid_chat(join, written):
    read = '> read\n= read {"text": "http://127.0.0.1:9/query"}\n| Noted.\n'
    with pytest.raises(InputError, match="takes a file"):
        join(Conversation.resuming(written(HEADER + read)))


@pytest.mark.parametrize(
    "torn", ["> drop é", '> drop it\n= exclude {"names": ["feed"]}\n| Noted →']
)
def test_a_transcript_cut_inside_a_character_keeps_its_whole_turns(chat, join, torn):
    expert = chat().say("Does rain cause crop?", "yes")
    path = expert.conversation.transcript
    expert.conversation.close()
    path.write_bytes(path.read_bytes() + f"\n{torn}".encode()[:-1])
    resumed = join(Conversation.resuming(path))
    assert resumed.question == expert.question
    resumed.say("yes").conversation.close()
    assert replay(path).differences() == []


@pytest.mark.parametrize(
    ("folder", "path", "recorded"),
    [
        (r"C:\Users\a\chats", r"D:\lab\x.csv", r"D:\lab\x.csv"),
        (r"C:\Users\a\chats", r"C:\Users\a\lab\x.csv", "../lab/x.csv"),
    ],
)
def test_a_source_on_another_drive_is_recorded_whole(folder, path, recorded):
    assert locations._seen_from(PureWindowsPath(folder), PureWindowsPath(path)) == recorded


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names no source"),
        ("hello\n", "line 1: not a transcript"),
        ("ontocause transcript 3\nsource: a.ttl\n", "format 3 is newer"),
        (HEADER + "> yes\n= frobnicate\n", "line 4"),
        (HEADER + '> yes\n= yes {"names": 3}\n', "line 4"),
        (HEADER + "Does rain cause crop?\n", "line 3"),
        ("ontocause transcript 1\nsource: gone.ttl\n", "gone.ttl, which is missing"),
    ],
)
def test_a_bad_transcript_is_refused_with_its_place(command, written, text, message):
    status, _, errors = command("replay", written(text))
    assert status == 2
    assert "written.chat" in errors
    assert message in errors


def test_windows_line_ends_and_a_byte_order_mark_make_no_difference(written):
    path = written(HEADER + "> Does rain cause crop?\n! verdict: supported\n")
    clean = transcript.read(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert transcript.read(path) == clean


TEXTS = st.lists(st.text(), max_size=2).map(tuple)
ACTS = st.builds(
    Act,
    st.sampled_from([verb for verb in Verb if verb is not Verb.HYPOTHESIS]),
    *(TEXTS, TEXTS, TEXTS, st.none() | st.sampled_from(Role)),
    st.lists(st.floats(allow_nan=False), max_size=2).map(tuple),
    TEXTS,
    file=st.text(),
    adjustment=st.booleans(),
    comparison=st.none() | st.sampled_from(Comparison),
    lag=st.none() | st.builds(Lag, st.floats(1, 9), st.sampled_from(TimeUnit)),
    formula=st.none() | st.just(Operation(Operator.DIVIDE, ("a", Operation(Operator.LOG, (2.0,))))),
)


@given(st.lists(ACTS, max_size=3), st.text(min_size=1))
def test_any_act_and_any_location_survive_the_round_trip(acts, location):
    chat = Transcript([Fingerprint(location, "sha256:00")], records=[Record("typed", acts)])
    assert transcript.parse(transcript.as_text(chat.lines()), "name") == chat


@given(st.lists(st.tuples(st.sampled_from([*">=|?!#", "source:", "= keep", "alpha:"]), st.text())))
def test_any_text_parses_or_is_declined(lines):
    text = HEADER + "\n".join(" ".join(line) for line in lines)
    try:
        chat = transcript.parse(text, "name")
    except InputError as error:
        assert str(error).startswith("name, line ")
    else:
        assert chat.sources
