import csv
import errno
import json
import os
import stat
import unicodedata
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from assistant import export
from assistant.export.summary import study_object
from assistant.model.errors import InputError
from tests.export.studies import AWKWARD, ORDINARY, awkward_study, full_study


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def page_of(path):
    text = path.read_text(encoding="utf-8")
    markdown = MarkdownIt().enable(["table", "strikethrough"])
    return Page(markdown.render(text) if path.suffix == ".md" else text)


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_a_report_holds_the_whole_study(exported, suffix):
    text = page_of(exported(full_study(), suffix)).text
    for expected in (
        "Does dose cause volume?",
        "Verdict: supported",
        "+60.2 mL",
        "95% interval +51.5 to +69.1",
        "from 10 to 14 g",
        "dose — salt",
        "Batch › dough pH",
        "94%",
        "salt can't cause flour",
        "unmeasured",
        "ontocause ask 'my data.ttl'",
        "sha256:0123",
    ):
        assert expected in text


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_awkward_names_stay_text_in_a_report(exported, suffix):
    page = page_of(exported(awkward_study(), suffix))
    assert set(page.tags) == set(page_of(exported(full_study(), suffix)).tags)
    assert page.tags.count("td") == page_of(exported(full_study(), suffix)).tags.count("td")
    assert all(f"Batch › {name}" in page.text for name in AWKWARD if name.isprintable())


@pytest.mark.parametrize(
    "name", ["1. a", "12) b", "- c", "---", "> d", "_e_ a_b", "~~f~~", "&#60;", "![g](h)", "# i"]
)
def test_no_name_becomes_markdown_at_the_start_of_a_line(exported, name):
    study = full_study(("flour", name, *ORDINARY[2:]))
    page = page_of(exported(study, ".md"))
    assert page.tags == page_of(exported(full_study(), ".md")).tags
    assert f"\n{name} → volume" in page.text


def test_the_html_report_draws_by_itself_and_fetches_nothing():
    html = export.report_html(full_study())
    page = Page(html)
    assert page.tags.count("svg") == len(["graph", "data", *ORDINARY])
    assert not page.attributes & {"src", "href"}
    assert "url(" not in html
    assert "@import" not in html


@pytest.mark.parametrize("suffix", [".html", ".md", ".json"])
def test_a_findings_file_whose_statements_count_is_named(exported, suffix):
    study = replace(full_study(), findings_files=("data/monday.ttl",))
    assert "monday.ttl" in exported(study, suffix).read_text(encoding="utf-8")


def test_a_report_names_its_transcript_but_not_the_folder():
    html = export.report_html(full_study(), Path("/home/someone/chats/monday.chat"))
    assert "ontocause replay monday.chat" in html
    assert "someone" not in html


def test_pandas_reads_the_same_table_from_the_csv(exported):
    study = full_study()
    read = pd.read_csv(exported(study, ".csv"), index_col=0)
    frame = export.table_frame(study)
    assert frame["dose"].tolist() == study.evidence.table["dose"].values.tolist()
    assert frame["flour"].isna().sum() == 5
    pd.testing.assert_frame_equal(read, frame.astype(read.dtypes.to_dict()), rtol=1e-13)


def test_a_cell_that_starts_like_a_formula_stays_text(exported):
    with exported(awkward_study(), ".csv").open(encoding="utf-8-sig", newline="") as file:
        headings, *rows = csv.reader(file)
    assert headings[2] == f"'{AWKWARD[1]}"
    assert {row[1] for row in rows} == {"", "'=cmd()", "a b", "a b_2", '"<&', "-1"}
    assert min(float(row[4] or 0) for row in rows) < 0


def test_the_json_is_the_study(exported):
    assert json.loads(exported(full_study(), ".json").read_text()) == study_object(full_study())


@pytest.mark.parametrize("suffix", export.SUFFIXES)
def test_an_export_is_repeatable_and_cannot_steer_a_terminal(exported, suffix):
    text = exported(awkward_study(), suffix).read_text(encoding="utf-8-sig")
    assert {each for each in text if unicodedata.category(each) in ("Cc", "Cf")} == {"\n"}
    assert exported(awkward_study(), suffix).read_text(encoding="utf-8-sig") == text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "study.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match=r"study\.json: No space left"):
        export.write(full_study(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_overwriting_keeps_a_link_and_private_permissions(tmp_path):
    target, link = tmp_path / "private.json", tmp_path / "link.JSON"
    target.touch(mode=0o600)
    link.symlink_to(target)
    export.write(full_study(), link)
    assert link.is_symlink()
    assert json.loads(target.read_text())["verdict"] == "supported"
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("study.pdf", r"study\.html.*prints to PDF"),
        ("study.xyz", r"one of \.html"),
        ("missing/study.json", "No such file"),
        ("folder.json", "not an ordinary file"),
    ],
)
def test_a_file_that_cannot_be_written_is_refused_with_the_cause(tmp_path, name, cause):
    (tmp_path / "folder.json").mkdir()
    with pytest.raises(InputError, match=cause):
        export.write(full_study(), tmp_path / name)
