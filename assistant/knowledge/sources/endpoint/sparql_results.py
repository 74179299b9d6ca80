"""Spells the terms of a SPARQL JSON answer as the parser of files does."""

import re
from typing import Any

import numpy as np
from pyoxigraph import Literal

Row = tuple[str, ...]

_XSD = "http://www.w3.org/2001/XMLSchema#"
EXACT_OBJECT = "exact"
"""The variable that holds STR(?o), which is asked of Virtuoso."""


def read_rows(answer: Any, variables: Row, scope: str) -> list[Row]:
    """`scope` goes before the label of each blank node."""
    bindings = answer["results"]["bindings"]
    for binding in bindings:
        if EXACT_OBJECT in binding and "datatype" in binding["o"]:
            _restore(binding["o"], binding[EXACT_OBJECT]["value"])
    return [tuple([_spell(binding[name], scope) for name in variables]) for binding in bindings]


def whole_number(spelling: str) -> int:
    return int(spelling.split('"')[1])


def quoted(text: str) -> str:
    return str(Literal(text))


def _spell(term: dict[str, Any], scope: str) -> str:
    kind, value = term["type"], term["value"]
    if kind == "uri":
        return f"<{value}>"
    if kind == "bnode":
        return f"_:{scope}{value}"
    if kind == "triple":
        parts = (_spell(value[part], scope) for part in ("subject", "predicate", "object"))
        return f"<<( {' '.join(parts)} )>>"
    if language := term.get("xml:lang"):
        return f"{quoted(value)}@{language.lower()}"
    datatype = term.get("datatype", _XSD + "string")
    return quoted(value) if datatype == _XSD + "string" else f"{quoted(value)}^^<{datatype}>"


def _restore(literal: dict[str, str], exact: str) -> None:
    """Virtuoso rounds numbers to six digits, and sends durations and booleans as numbers."""
    datatype, sent = literal["datatype"].removeprefix(_XSD), literal["value"]
    is_number = re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", exact)
    if datatype in ("double", "boolean"):
        literal["value"] = exact
    elif datatype == "float" and is_number:
        literal["value"] = str(np.float32(exact))
    elif datatype.lower().endswith("duration") and is_number:
        sign, size = "-" if exact.startswith("-") else "", exact.removeprefix("-")
        in_months = sent.removeprefix("-").isdecimal()
        literal["value"] = f"{sign}P{size}M" if in_months else f"{sign}PT{size}S"
    elif datatype in ("date", "dateTime", "gYear"):
        literal["value"] = re.sub(r"^-(\d+)", lambda year: f"-{year[1]:0>4}", sent)
