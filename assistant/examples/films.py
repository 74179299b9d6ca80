"""Invented films in DBpedia's shape: flat literals, gaps, and directors shared between films."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from assistant.examples.example import PREFIXES, Example, fill, pick

_ONTOLOGY = """\
@prefix dbo: <http://dbpedia.org/ontology/> .
@prefix dbr: <http://dbpedia.org/resource/> .
@prefix dbt: <http://dbpedia.org/datatype/> .
@prefix : <https://example.org/films/> .
"""
_DIRECTOR = """
:director{n} a dbo:Person ; rdfs:label "Director {n}"@en ;
  dbo:birthYear "{birth}"^^xsd:gYear ; dbo:height "{height:.2f}"^^xsd:double .
"""
_FILM = """
:film{n} a dbo:Film ; rdfs:label "Film {n}"@en ;
{country}{genre}{release}{budget}{runtime}{gross}  dbo:director :director{director} .
"""
_COUNTRIES = ("United_States", "United_Kingdom", "France", "India")
_GENRES = ("Drama", "Comedy", "Action_film", "Documentary_film")
_FILMS_PER_DIRECTOR = 6


def _sometimes(random: RandomState, share: float, pair: str, values: NDArray[Any]) -> NDArray[Any]:
    """A line of Turtle for that share of the films, and a gap for the rest."""
    lines = np.array([f"  {pair.format(value)} ;\n" for value in values.tolist()], dtype=object)
    return np.where(random.random(len(values)) < share, lines, "")


def _write(random: RandomState, size: int) -> Iterator[str]:
    directors = max(1, size // _FILMS_PER_DIRECTOR)
    birth = random.normal(1950, 11, directors).clip(1915, 1980).astype(int)
    height = random.normal(1.75, 0.08, directors)

    director = random.randint(directors, size=size)
    country = random.choice(4, size=size, p=(0.45, 0.2, 0.2, 0.15))
    genre = random.choice(4, size=size, p=(0.35, 0.3, 0.25, 0.1))
    year = birth[director] + random.normal(36, 5, size).clip(20, 45).astype(int)
    release = (year - 1970).astype("datetime64[Y]") + random.randint(365, size=size).astype("m8[D]")
    log_budget = random.normal(pick((16.8, 16.3, 16.0, 15.6), country) + 0.03 * (year - 1986), 0.6)
    minutes = random.normal(pick((116, 98, 110, 88), genre) + 8 * (log_budget - 16.4), 11)
    log_gross = random.normal(pick((2.0, 2.3, 2.7, 1.5), genre) + 0.9 * log_budget, 0.7)
    seconds = 60 * minutes.round()
    budget, gross = np.exp(log_budget).round(-4), np.exp(log_gross).round()

    yield PREFIXES + _ONTOLOGY
    yield from fill(_DIRECTOR, {"birth": birth, "height": height})
    yield from fill(
        _FILM,
        {
            "director": director + 1,
            "country": _sometimes(random, 0.95, "dbo:country dbr:{}", pick(_COUNTRIES, country)),
            "genre": _sometimes(random, 0.9, "dbo:genre dbr:{}", pick(_GENRES, genre)),
            "release": _sometimes(random, 0.95, 'dbo:releaseDate "{}"^^xsd:date', release),
            "budget": _sometimes(random, 0.8, 'dbo:budget "{}"^^dbt:usDollar', budget),
            "runtime": _sometimes(random, 0.95, 'dbo:runtime "{}"^^xsd:double', seconds),
            "gross": _sometimes(random, 0.78, 'dbo:gross "{}"^^dbt:usDollar', gross),
        },
    )


FILMS = Example(
    _write,
    size=10_000,
    tiers=(
        (
            "director birth year",
            "director height",
            "country",
            "genre",
            "release date",
            "budget",
            "runtime",
            "gross",
        ),
    ),
    arcs=frozenset(
        {
            ("director birth year", "release date"),
            ("release date", "budget"),
            ("country", "budget"),
            ("budget", "runtime"),
            ("genre", "runtime"),
            ("budget", "gross"),
            ("genre", "gross"),
        }
    ),
)
