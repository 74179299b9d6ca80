"""Studies put together by hand, so that a test chooses their names, edges and bases."""

from dataclasses import replace
from itertools import product

import numpy as np

from assistant.model.acts import Act, Verb
from assistant.model.constraints import Basis, Constraints
from assistant.model.graph import Edge, EssentialGraph, Resampling
from assistant.model.replies.findings import EffectSize, Finding, Verdict
from assistant.model.schema import Role, Schema, SchemaClass
from assistant.model.source import Fingerprint
from assistant.model.study import Evidence, Hypothesis, Study
from assistant.model.survey import Attribute, Survey, Unit
from assistant.model.table import Column, Kind, Table

ORDINARY = ("flour", "dose", "salt", "dough pH", "volume", "crust")
AWKWARD = (
    '<script>alert("x")</script> & ]]>',
    "=1+1 [kg] | *a* `b` \\",
    "class",
    "温度 é\x1b]0;title\x07\n\u202eevil",
    "} ; DROP 'x' #1 {{ 7*7 }} &lt;",
    "graph",
)
AWKWARD_LEVELS = ("=cmd()", "a\nb", "a b", '"<&', "-1")


def study_of(classes, edges, columns=None, constraints=None):
    """`classes` are tuples of names, the earliest first; `edges` are (cause, effect, basis)."""
    names = [name for each in classes for name in each]
    random = np.random.default_rng(0)
    columns = columns or [Column(name, Kind.NUMBER, random.normal(size=40)) for name in names]
    table = Table(tuple(columns), len(columns[0].values))
    graph = EssentialGraph(tuple(names), tuple(Edge(*edge, cases=table.rows) for edge in edges))
    shares = {edge.arc: 0.96 for edge in graph.edges}
    unit = Unit("Batch", table.rows, tuple(f"https://example.org/{n}" for n in range(table.rows)))
    roles = list(Role)
    return Study(
        Survey(unit, tuple(_attribute(n, each) for n, each in enumerate(columns)), (), table),
        Evidence(table, constraints or Constraints(), graph, Resampling(shares, shares)),
        Schema(
            tuple(
                SchemaClass(roles[n % 2], tuple(each), f"step {n // 2 + 1}")
                for n, each in enumerate(classes)
            )
        ),
        sources=(Fingerprint("my data.ttl", "sha256:0123"),),
    )


def _attribute(position, column):
    iri = f"https://example.org/property{position}"
    known = column.values[~np.isnan(column.values)]
    levels = tuple((level, int((known == n).sum())) for n, level in enumerate(column.levels))
    mean = float(known.mean()) if column.kind is Kind.NUMBER else None
    path = f"Batch › {column.name}"
    return Attribute(column.name, f"<{iri}>", path, column.kind, len(known), (iri,), mean, levels)


def full_study(names=ORDINARY, levels=("wheat", "rye", "spelt", "oat", "corn")):
    """Every kind of edge, both kinds of attribute, gaps, a finding and decisions."""
    flour, dose, salt, ph, volume, crust = names
    random = np.random.default_rng(1)
    kinds = random.integers(len(levels), size=300).astype(float)
    doses = random.normal(12, 2, 300)
    acidity = 0.4 * kinds - 0.5 * doses + random.normal(size=300)
    volumes = 25 * doses + 20 * acidity - 10 * kinds + random.normal(0, 20, 300)
    columns = [
        Column(flour, Kind.CATEGORY, np.where(np.arange(300) < 5, np.nan, kinds), levels),
        Column(dose, Kind.NUMBER, doses, measure="g"),
        Column(salt, Kind.NUMBER, (doses + random.normal(size=300)).round()),
        Column(ph, Kind.NUMBER, np.where(np.arange(300) > 280, np.nan, acidity)),
        Column(volume, Kind.NUMBER, volumes, measure="mL"),
        Column(crust, Kind.CATEGORY, (volumes > volumes.mean()).astype(float), levels[:2]),
    ]
    edges = [
        (dose, salt, Basis.OPEN),
        (flour, ph, Basis.DATA),
        (dose, ph, Basis.EXPERT),
        (flour, volume, Basis.TIME),
        (dose, volume, Basis.TIME),
        (ph, volume, Basis.TIME),
        (volume, crust, Basis.ASSUMED),
    ]
    constraints = Constraints(
        before=dict.fromkeys(product(names[:4], names[4:]), Basis.TIME),
        forbidden=frozenset({(salt, flour)}),
        required=frozenset({(dose, ph)}),
        confounded=frozenset({tuple(sorted((salt, crust)))}),
    )
    study = study_of([names[:3], [ph], [volume], [crust]], edges, columns, constraints)
    path = (study.evidence.graph.between(dose, volume),)
    size = EffectSize(10.0, 14.0, 60.25, 51.5, 69.125, cause_measure="g", effect_measure="mL")
    return replace(
        study,
        evidence=replace(study.evidence, pairs=((dose, volume),)),
        hypothesis=Hypothesis((dose,), (volume,)),
        findings=(Finding(dose, volume, Verdict.SUPPORTED, path, 300, size),),
        verdict=Verdict.SUPPORTED,
        decisions=(
            Act(Verb.KEEP, (dose,), (ph,)),
            Act(Verb.FORBID, (salt,), (flour,)),
            Act(Verb.CONFOUNDED, names=(salt, crust)),
        ),
    )


def awkward_study():
    return full_study(AWKWARD, AWKWARD_LEVELS)
