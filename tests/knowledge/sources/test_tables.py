"""A table as people save it gives the values that were put in, in the order of the file."""

import datetime
import gzip
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

from assistant.knowledge.sources import load
from assistant.model.errors import InputError
from assistant.model.source import InlineTable, NoHeadings, NotRead, RowsPassedOver, Unread
from assistant.wording import sentence
from tests.knowledge.sources.graphs import PREFIXES, everything, write
from tests.knowledge.sources.tables import (
    COUNT,
    DOSES,
    FIELD,
    PLOTS,
    SOILS,
    YIELDS,
    as_text,
    cells,
    rows_of,
    survey,
)

TEXT = as_text(FIELD)
HEADINGS, BODY = TEXT.split("\n", 1)
SAVED_AS = {
    "plain.csv": TEXT,
    "tabs.tsv": as_text(FIELD, "\t"),
    "spaces.dat": as_text(FIELD, "   "),
    "padded.txt": as_text(FIELD, " | "),
    "continental.csv": as_text(FIELD, ";").replace(".", ","),
    "stated.csv": "sep=:\n" + as_text(FIELD, ":"),
    "windows.csv": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "old mac.csv": TEXT.replace("\n", "\r"),
    "not really.xls": as_text(FIELD, "\t"),
    "packed.csv.gz": gzip.compress(TEXT.encode()),
    "titled.csv": f"Field trial 2021\nOperator:,Ann\n\n{TEXT}",
    "commented.csv": f"# plots, soils, doses, and so on\n{TEXT}",
    "described.csv": f"Site:,North,of,town\nYear,2021,week,3\n\n{TEXT}",
    "logger.csv": f"TOA5,north,CR1000,v2\n{HEADINGS}\nID,TXT,kg,t/ha\n,,Avg,Avg\n{BODY}",
    "summary below.csv": f"{TEXT}\nBy soil\nsoil,plots,mean dose,mean yield\nclay,10,3.1,25.2\n",
    "margins.csv": ",,,,,\n" + "".join(f",{line},\n" for line in TEXT.splitlines()),
    "units.csv": f"{HEADINGS}\n,,kg,-\n{BODY}",
    "totals.csv": f"{TEXT}Total,,99,999\nMean,,3,33\n\nWeighed wet\n",
    "pasted.csv": TEXT.replace("p9,", f"{HEADINGS}\np9,"),
    "pandas.csv": pd.DataFrame(FIELD).to_csv(),
    "r.csv": f"{HEADINGS}\n" + "".join(f'"{n}",{e}\n' for n, e in enumerate(BODY.splitlines())),
}


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return str(path)


@pytest.mark.parametrize("name", SAVED_AS)
def test_text_as_people_save_it(tmp_path, name):
    assert list(cells(write(tmp_path, name, SAVED_AS[name])).items()) == list(FIELD.items())


def test_workbooks_parquet_and_data_frames(tmp_path):
    frame = pd.DataFrame(FIELD).astype({"soil": "category", "dose": "float32"})
    frame.to_parquet(tmp_path / "a.parquet")
    book = workbook(tmp_path / "a.xlsx", Notes=[["Sown"], ["by"], ["Ann"]], Data=rows_of(FIELD))
    assert cells(book) == cells(str(tmp_path / "a.parquet")) == FIELD
    assert cells(InlineTable("frame", frame.set_index("plot"))) == FIELD
    assert load([book]).remarks == (NotRead(("a.xlsx, sheet Notes",), Unread.NO_TABLE),)


def test_an_open_document_workbook(tmp_path):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    rows = (f"<table:table-row>{''.join(map(cell, e))}</table:table-row>" for e in rows_of(FIELD))
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<table:table table:name="a">{"".join(rows)}</table:table>')
    assert cells(str(path)) == FIELD


def test_cells_of_every_type(tmp_path):
    columns = {
        "day": [datetime.datetime(2021, 3, 1), datetime.datetime(2021, 3, 2)],
        "moment": [datetime.datetime(2021, 3, 1, 8, 30), None],
        "wait": [datetime.timedelta(hours=36), None],
        "watered": [True, False],
        "mass": [0.1 + 0.2 - 0.05, None],
        "note": ['a "b"\nc\\', 7],
    }
    expected = {"2021-03-01", "2021-03-02", "2021-03-01T08:30:00", "PT129600S", "true", "false"}
    expected |= {"7", r"a \"b\"\nc\\"}
    book = workbook(tmp_path / "a.xlsx", Data=rows_of(columns))
    for source in (book, InlineTable("frame", pd.DataFrame(columns))):
        objects = [o for s, p, o in everything(load([source]).store) if ":column:" in p]
        assert {each[1:-1] for each in objects if "^^" not in each} == expected
        assert [float(e.split('"')[1]) for e in objects if "^^" in e] == [pytest.approx(0.25)]


def test_headings_on_two_rows_and_cells_merged_downwards(tmp_path):
    rows = [["block", "before", None, "after", None], [None, "mass", "ph", "mass", "ph"]]
    rows += [[None if n % 10 else f"b{n}", DOSES[n], n % 4, YIELDS[n], n % 7] for n in range(COUNT)]
    book = openpyxl.load_workbook(path := workbook(tmp_path / "a.xlsx", Data=rows))
    for top in (3, 13, 23):
        book.active.merge_cells(f"A{top}:A{top + 9}")
    book.save(path)
    table = cells(path)
    assert (table["before mass"], table["after mass"]) == (DOSES, YIELDS)
    assert table["block"] == [f"b{n // 10 * 10}" for n in range(COUNT)]


def test_a_table_without_headings_keeps_its_first_row(tmp_path):
    path = write(tmp_path, "a.csv", BODY)
    assert cells(path)["column C"] == DOSES
    assert load([path]).remarks == (NoHeadings("a.csv"),)


def test_years_are_headings_and_a_last_level_is_no_total(tmp_path):
    states = [*(first + second for first in "ABC" for second in "ABCDEFGHIJ"), "SD"][1:]
    path = write(tmp_path, "a.csv", as_text({"state": states, "1990": DOSES, "2000": YIELDS}))
    assert (survey(path).unit.count, load([path]).remarks) == (COUNT, ())


@pytest.mark.parametrize("word", ["NA", "", "died", "<0.5"])
@pytest.mark.parametrize("row", [0, 1])
def test_a_first_case_without_numbers_is_no_heading(tmp_path, word, row):
    columns = {"plot": PLOTS, "soil": SOILS, "yield": [*YIELDS[:row], word, *YIELDS[row + 1 :]]}
    table = cells(write(tmp_path, "a.csv", as_text(columns)))
    assert (table["plot"], table["yield"][2:]) == (PLOTS, YIELDS[2:])


def test_replicates_are_cases_unless_they_are_of_one_subject(tmp_path):
    replicates = {f"OD rep {n + 1}": YIELDS[n::3] for n in range(3)}
    table = cells(write(tmp_path, "a.csv", as_text({"dose": range(10), **replicates})))
    assert (table["dose"], table["OD"]) == ([n // 3 for n in range(COUNT)], YIELDS)
    subjects = {"plot": PLOTS[:10], "soil": SOILS[:10], **replicates}
    assert survey(write(tmp_path, "b.csv", as_text(subjects))).unit.count == 10


def test_rows_that_are_left_out_are_named(tmp_path):
    (remark,) = load([write(tmp_path, "a.csv", SAVED_AS["totals.csv"])]).remarks
    assert remark == RowsPassedOver("a.csv", ("Total", "Mean", "Weighed wet"), 3)
    assert '"Total", "Mean" and "Weighed wet"' in sentence(remark)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.encode("cp1252"), "line 4: its encoding is not UTF-8"),
        (TEXT.encode("utf-16"), "line 1: its encoding is not UTF-8"),
        (TEXT.replace("p4,", "p4,1,"), "line 6: this row has 5 cells"),
        (TEXT.replace(".", ","), "line 2: this row has 6 cells"),
        (TEXT.replace("p4,", '"p4,'), "line 6: a quote is left open"),
        (HEADINGS, "it holds no table"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"a.csv.* {cause}"):
        load([write(tmp_path, "a.csv", content)])


def test_keys_do_not_depend_on_the_file_or_the_order_of_columns(tmp_path):
    def keys(path):
        return {each.name: each.key for each in survey(path).attributes}

    turned = as_text(dict(reversed(FIELD.items())))
    assert keys(write(tmp_path, "a.csv", TEXT)) == keys(write(tmp_path, "x/b.csv", turned))


def test_a_zip_is_a_folder_and_what_is_not_read_is_named(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "data.zip", "w") as archive:
        archive.writestr("trial/field.csv", TEXT)
        archive.writestr("trial/photo.png", b"\x89PNG")
        archive.writestr("__MACOSX/._field.csv", b"\0\0\0")
    loaded = load([str(path)])
    assert cells(str(path)) == FIELD
    assert loaded.remarks == (NotRead(("trial/photo.png",), Unread.OTHER_KIND),)
    assert loaded.files == (path,)


def test_a_zip_that_grows_too_much_is_refused_unopened(tmp_path, monkeypatch):
    monkeypatch.setattr("assistant.knowledge.sources.limits.FREE_GROWTH_BYTES", 1000)
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", "0" * 10**6)
    with pytest.raises(InputError, match="over 200 times"):
        load([str(path)])


def test_stray_tables_do_not_keep_a_folder_of_rdf_from_opening(tmp_path):
    write(tmp_path, "a.ttl.txt", PREFIXES + ":a :p 1 .")
    write(tmp_path, "other.csv", TEXT)
    write(tmp_path, "bad.csv", TEXT.encode("cp1252"))
    loaded = load([str(tmp_path)])
    assert len(everything(loaded.store)) == 1
    assert [each.names for each in loaded.remarks] == [("bad.csv",), ("other.csv",)]


def test_csv_does_not_import_pandas(tmp_path):
    code = "import sys; from assistant.knowledge.sources import load; load(sys.argv[1:]); "
    paths = [write(tmp_path, "a.csv", TEXT), write(tmp_path, "b.csv", "plot,n\np1,1\np2,5\n")]
    subprocess.run(
        [sys.executable, "-c", code + "assert 'pandas' not in sys.modules", *paths], check=True
    )
