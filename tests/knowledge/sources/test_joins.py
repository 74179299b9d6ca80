"""Several sources become one set of cases: joined, stacked, or reported as unlinked."""

import numpy as np
import pandas as pd
import pytest

from assistant.knowledge.sources import load
from assistant.model.source import (
    AmbiguousJoinError,
    InlineTable,
    Joined,
    NotRead,
    Stacked,
    Unlinked,
    Unread,
)
from assistant.wording import sentence
from tests.knowledge.sources.graphs import EX, PREFIXES, write
from tests.knowledge.sources.tables import (
    COUNT,
    DOSES,
    FIELD,
    PLOTS,
    SOILS,
    YIELDS,
    as_text,
    cells,
    pairs,
    survey,
)

TRUE_PAIRS = pairs(FIELD, "dose", "yield")
GRAPH = PREFIXES + "".join(
    f':p{n} a :Plot ; <http://www.w3.org/2000/01/rdf-schema#label> "Bed {n}, north" ; '
    f':plotNumber {100 + n} ; :soil "{SOILS[n]}" ; :dose {DOSES[n]} .\n'
    for n in range(COUNT)
)


@pytest.fixture
def table(tmp_path):
    return lambda name, /, **columns: write(tmp_path, f"{name}.tsv", as_text(columns, "\t"))


@pytest.fixture(params=["graph", "table"])
def first(request, tmp_path, table):
    if request.param == "graph":
        return write(tmp_path, "first.ttl", GRAPH)
    return table("first", plot=PLOTS, soil=SOILS, dose=DOSES)


@pytest.mark.parametrize(
    ("heading", "spelling"),
    [("where", "p{n}"), ("where", EX + "p{n}"), ("bed", " BED {n}, north"), ("plot", "0{number}")],
)
def test_a_table_joins_a_graph_by_name_iri_label_or_number(tmp_path, table, heading, spelling):
    keys = [spelling.format(n=n, number=100 + n) for n in range(COUNT)]
    harvest = table("harvest", **{"yield": YIELDS[::-1], heading: keys[::-1]})
    graph = write(tmp_path, "a.ttl", GRAPH)
    for sources in ((graph, harvest), (harvest, graph)):
        assert pairs(cells(*sources), "dose", "yield") == TRUE_PAIRS


def test_the_earlier_source_keeps_its_cases_names_and_keys(first, table):
    columns = {"plot": ["q1", *PLOTS[:4:-1]], "soil": ["clay", *SOILS[:4:-1]]}
    later = table("late", **columns, dose=[9, *YIELDS[:4:-1]], **dict.fromkeys("abc", "x" * 26))
    before, after = survey(first), survey(first, later)
    assert after.unit == before.unit
    keys = [{each.name: each.key for each in one.attributes} for one in (before, after)]
    assert keys[0].items() < keys[1].items()
    assert keys[1].keys() - keys[0].keys() == {"late dose", "a", "b", "c"}
    (remark,) = load([first, later]).remarks
    assert sentence(remark).endswith(
        'on its column "plot": 25 of its 26 rows matched. '
        'The 1 row with no match (such as "q1") is left out.'
    )


def test_long_barcodes_join_though_they_are_held_as_floats(table):
    codes = [4_006_381_333_931 + n for n in range(COUNT)]
    frame = pd.DataFrame({"barcode": np.array(codes, float), "yield": YIELDS})
    found = cells(table("one", barcode=codes, dose=DOSES), InlineTable("two", frame))
    assert pairs(found, "dose", "yield") == TRUE_PAIRS


def test_rows_of_a_table_named_before_the_graph_are_all_kept(tmp_path, table):
    early = table("early", plot=["q1", *PLOTS], height=[9, *YIELDS])
    assert survey(early, write(tmp_path, "a.ttl", GRAPH)).unit.count == COUNT + 1


def test_several_rows_for_each_case(first, table):
    measured = [value + step for value in YIELDS for step in (-1, 1)]
    long = table("long", plot=[e for e in PLOTS for _ in "ab"], height=measured)
    found = cells(first, long)
    dose, height = (next(name for name in found if name.endswith(e)) for e in ("dose", "height"))
    assert {(d, round(h, 2)) for d, h in pairs(found, dose, height)} in (
        set(TRUE_PAIRS),
        {(d, round(y + step, 2)) for d, y in TRUE_PAIRS for step in (-1, 1)},
    )


def test_a_value_that_is_looked_up_remembers_whose_it_is(first, table):
    soils = table("soils", soil=["sand", "clay", "löss", "peat"], porosity=[0.4, 0.55, 0.45, 0.8])
    found = survey(first, soils)
    column = next(each for each in found.table.columns if each.name.endswith("porosity"))
    assert found.unit.count == COUNT
    assert sorted(column.values) == [0.4] * 10 + [0.45] * 10 + [0.55] * 10
    assert len(set(column.owners)) == 3
    assert sorted(cells(first, soils)["soil"]) == sorted(SOILS)


def test_two_columns_can_be_the_key_together(table):
    farms, years = [f"f{n // 5}" for n in range(COUNT)], [2000 + n % 5 for n in range(COUNT)]
    one = table("one", farm=farms, year=years, dose=DOSES)
    two = table("two", Year=years[::-1], Farm=farms[::-1], **{"yield": YIELDS[::-1]})
    assert pairs(cells(one, two), "dose", "yield") == TRUE_PAIRS
    assert load([one, two]).remarks[0].headings == ("Year", "Farm")


def test_a_date_that_is_joined_on_stays_a_date(table):
    days = [f"2021-03-{1 + n // 2:02}" for n in range(COUNT)]
    one = table("one", date=days, dose=DOSES)
    found = cells(one, table("weather", date=days[::2], rain=YIELDS[::2]))
    assert found["date"] == cells(one)["date"]
    assert next(v for name, v in found.items() if name.endswith("rain"))[::2] == YIELDS[::2]


def test_a_table_links_two_that_share_nothing(table):
    soils = table("soils", soil=["sand", "clay", "löss"], porosity=[0.4, 0.55, 0.45])
    remarks = load([soils, table("doses", plot=PLOTS, dose=DOSES), table("all", **FIELD)]).remarks
    assert [(type(each), each.other) for each in remarks] == [
        (Joined, "soils.tsv"),
        (Joined, "doses.tsv"),
    ]


def test_the_expert_is_asked_which_of_two_columns(first, table):
    harvest = table("harvest", left=PLOTS[1:] + PLOTS[:1], right=PLOTS, **{"yield": YIELDS})
    with pytest.raises(AmbiguousJoinError) as doubt:
        load([first, harvest])
    assert (doubt.value.source, doubt.value.headings) == ("harvest.tsv", ("left", "right"))
    joined = cells(first, harvest, join_on={"harvest.tsv": "right"})
    assert pairs(joined, "dose", "yield") == TRUE_PAIRS
    apart = load([first, harvest], join_on={"harvest.tsv": ""})
    assert apart.remarks == (Unlinked(("harvest.tsv",)),)


def test_numbers_that_are_equal_by_chance_join_nothing_unasked(table):
    one = table("one", id=range(COUNT), dose=DOSES)
    assert load([one, table("two", age=[n % 9 for n in range(COUNT)], mass=YIELDS)]).remarks == (
        Unlinked(("two.tsv",)),
    )
    with pytest.raises(AmbiguousJoinError):
        load([one, table("two", rank=range(COUNT), mass=YIELDS)])


def test_tables_of_one_shape_are_stacked_though_their_numbers_restart(table):
    north = table("north", id=range(15), dose=DOSES[:15], height=YIELDS[:15])
    south = table("south", ID=range(15), Height=YIELDS[15:], Dose=DOSES[15:], note="x" * 15)
    found = cells(north, south)
    assert (found["dose"], found["height"]) == (DOSES, YIELDS)
    assert found["file"] == ["north.tsv"] * 15 + ["south.tsv"] * 15
    assert "file" in [each.name for each in survey(north, south).table.groupings]


def test_shared_columns_of_bookkeeping_do_not_make_tables_alike(table):
    one = table("one", plot=PLOTS, day=[1] * COUNT, by="a" * COUNT, dose=DOSES)
    two = table("two", plot=PLOTS, day=[9] * COUNT, by="b" * COUNT, **{"yield": YIELDS})
    assert pairs(cells(one, two), "dose", "yield") == TRUE_PAIRS


def test_a_second_copy_of_a_table_does_not_double_its_cases(table):
    sources = [table("one", **FIELD), table("two", **{k: v[::-1] for k, v in FIELD.items()})]
    assert cells(*sources) == FIELD
    assert load(sources).remarks == (NotRead(("two.tsv",), Unread.DUPLICATE),)


def test_graphs_of_one_shape_are_stacked_and_others_are_unlinked(tmp_path):
    lines = GRAPH.removeprefix(PREFIXES).splitlines(keepends=True)
    write(tmp_path, "north/data.ttl", PREFIXES + "".join(lines[:10]))
    write(tmp_path, "south/data.ttl", PREFIXES + "".join(lines[10:]))
    write(tmp_path, "mill.ttl", PREFIXES + ":mill1 a :Mill ; :speed 100 .")
    write(tmp_path, "terms.ttl", PREFIXES + ":Plot a <http://www.w3.org/2002/07/owl#Class> .")
    for _ in ("parsed", "cached"):
        assert load([str(tmp_path)]).remarks == (
            Stacked(("north/data.ttl", "south/data.ttl")),
            Unlinked(("mill.ttl",)),
        )
    assert cells(str(tmp_path))["file"].count("north/data.ttl") == 10


def test_graphs_that_describe_the_same_cases_are_not_stacked(tmp_path):
    more = PREFIXES + "".join(f":p{n} a :Plot ; :yield {YIELDS[n]} ." for n in range(COUNT))
    assert not load([write(tmp_path, "a.ttl", GRAPH), write(tmp_path, "b.ttl", more)]).remarks


def test_a_table_joins_the_cases_of_an_endpoint(mock, table):
    mock.add(GRAPH)
    harvest = table("harvest", plot=PLOTS, **{"yield": YIELDS})
    assert pairs(cells(mock.url, harvest, unit=EX + "Plot"), "dose", "yield") == TRUE_PAIRS
