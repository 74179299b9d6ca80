"""From RDF to the verdict, where only a group or a trend links two attributes."""

import numpy as np
import pytest

import assistant
from benchmarks import false_links


def as_turtle(table):
    lines = ["@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> ."]
    for row in range(table.rows):
        facts = [f":dose {table['x'].values[row]:.4f}", f":harvest {table['y'].values[row]:.4f}"]
        facts += [f":{each.name} :group{each.members[row]}" for each in table.groupings]
        if table.clock is not None:
            facts.append(f':year "{1800 + table.clock[row]:.0f}"^^xsd:gYear')
        lines.append(f":case{row} a :Case ; {' ; '.join(facts)} .")
    return "\n".join(lines)


def last_reply(table, folder):
    (folder / "cases.ttl").write_text(as_turtle(table))
    chat = assistant.open(folder / "cases.ttl")
    chat.say("dose comes before harvest")
    chat.say("Does dose cause harvest?")
    return chat.say("use the defaults").text


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (false_links.batches(40, common=True), "differences from one batch to another"),
        (false_links.trend, "a shared trend over time"),
        (false_links.panel, "differences from one country to another"),
    ],
    ids=["batches", "trend", "panel"],
)
def test_the_group_or_the_date_is_a_common_cause_and_no_link_in_a_chain(make, reason, tmp_path):
    table = make(np.random.default_rng(0))
    denial = last_reply(table, tmp_path)
    assert "Verdict: not supported" in denial or "Verdict: too little data" in denial
    assert reason in denial
    assert "Verdict: supported" in last_reply(false_links.with_effect(table), tmp_path)
