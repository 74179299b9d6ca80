import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

QUESTION = "Does rain cause crop?"


@pytest.fixture
def typing(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines) + "\n"))


def test_json_chat_writes_an_object_for_each_line_and_agrees_with_ask(
    command, ask, orchard, typing
):
    typing("crop can't cause rain", "nice day", "", QUESTION, "keep", "use the defaults", "redo")
    status, output, _ = command("chat", orchard, "--json")
    opening, ban, chatter, empty, asked, _, done, redo = map(json.loads, output.splitlines())
    assert status == 0
    assert (opening["understood"], opening["question"], opening["study"]) == ([], None, None)
    assert ban["understood"] == [{"act": "forbid", "causes": ["crop"], "effects": ["rain"]}]
    assert chatter["understood"] == empty["understood"] == []
    assert asked["question"] == {"kind": "confirm", "names": ["rain", "crop"]}
    assert done["question"] is None
    assert done["study"] == ask(orchard, "crop can't cause rain", QUESTION)
    assert "nothing to redo" in redo["understood"][0]["refused"]


def test_a_pipe_gets_the_plain_chat_with_the_verdict_so_far(command, orchard, typing):
    typing(QUESTION, *"ydyyyyk", "use the defaults", "quit", "help")
    status, output, errors = command("chat", orchard)
    assert status == 0
    assert "Verdict so far: supported" in output
    assert "Verdict: supported" in output
    assert "> help" not in output
    assert ".chat" in errors


def test_escape_sequences_reach_neither_the_screen_nor_the_transcript(command, typing, tmp_path):
    label = r"rain\u001b]0;title\u0007 [b]\u202e\n> quit"
    rows = (f"<t:{n}> a <t:Tree> ; <t:rain> {n % 17}.5 ; <t:crop> {n % 13}.5 ." for n in range(99))
    labelled = f'<t:rain> <http://www.w3.org/2000/01/rdf-schema#label> "{label}" .'
    (tmp_path / "odd.ttl").write_text("\n".join([labelled, *rows]))
    typing("show the attributes", "Does \x1b[2J cause crop?", "find all causal relations", "yes")
    _, output, _ = command("chat", "odd.ttl", "--transcript", "odd.chat")
    assert "title" in output
    assert not {"\x1b", "\x07", "\u202e"} & set(output + (tmp_path / "odd.chat").read_text("utf-8"))
    assert command("replay", "odd.chat")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ask", "missing.ttl", "--say", QUESTION], "missing.ttl"),
        (["ask", "example:brewery"], "bakery"),
        (["ask", "{}", "--say", "purple monkey dishwasher"], "purple monkey"),
        (["ask", "{}", "--say", "exclude moonlight"], "moonlight"),
        (["ask", "{}", "--say", "export to report.xyz"], ".xyz"),
        (["ask", "{}", "--export", "{}"], "never overwritten"),
        (["ask", "{}", "--say", "only rows where rain is above 99", "--say", QUESTION], "rain"),
        (["ask", "{}", "--say", "we set rain", "--say", "crop must cause rain"], "contradicts"),
        (["resume"], "no chat to resume"),
        (["replay", "missing.chat"], "missing.chat"),
    ],
)
def test_unusable_input_gives_status_2_and_says_why(command, orchard, arguments, message):
    status, output, errors = command(*(each.format(orchard) for each in arguments))
    assert (status, output) == (2, "")
    assert message in errors


def test_ask_with_no_hypothesis_studies_everything(ask, orchard):
    study = ask(orchard)
    assert (study["verdict"], study["findings"], len(study["edges"])) == (None, [], 4)


def test_a_study_exports_the_same_from_ask_and_from_its_transcript(command, orchard, tmp_path):
    command("ask", orchard, "--say", QUESTION, "--export", "a.json", "--transcript", "a.chat")
    assert command("export", "a.chat", "b.json")[0] == 0
    assert (tmp_path / "a.json").read_text("utf-8") == (tmp_path / "b.json").read_text("utf-8")


def test_an_example_written_to_a_file_gives_the_same_study(command, ask):
    assert command("example", "bakery", "-o", "bakery.ttl")[0] == 0
    question = "Does yeast dose cause loaf volume?"
    assert ask("bakery.ttl", question) == ask("example:bakery", question)


def test_help_imports_nothing_heavy():
    script = "import sys, assistant.cli; print({'numpy', 'rich', 'textual'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_on_standard_output_is_named(orchard):
    with Path("/dev/full").open("w") as full:
        arguments = [sys.executable, "-m", "assistant", "ask", orchard, "--json"]
        done = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr == "ontocause: cannot write the output: No space left on device\n"


def test_ask_prints_the_answer_first_and_names_the_findings_that_count(command, orchard):
    command("ask", orchard, "--say", "crop comes before rain", "--export", "earlier.ttl")
    status, output, _ = command("ask", orchard, "earlier.ttl", "--say", QUESTION)
    assert status == 0
    assert output.startswith("Verdict: ")
    assert "earlier.ttl" in output
