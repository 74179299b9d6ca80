"""The fitted model under the expert's own names: as a pyAgrum network, and as XMLBIF."""

from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, indent

from assistant.export.latent_nodes import hidden_cause_notes
from assistant.export.markup import add, serialised
from assistant.export.safe_names import distinct, label, respelt
from assistant.model.errors import InputError
from assistant.model.study import Study
from assistant.model.table import Floats
from assistant.wording.legends import model_kind

if TYPE_CHECKING:
    import pyagrum


@dataclass(frozen=True, eq=False)
class Family:
    """An attribute's table, copied out of pyAgrum so that it outlives the fitted network."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Floats
    """A row for each combination of the parents' states, the last parent changing fastest."""


def families(study: Study) -> list[Family]:
    """Parents come before their children."""
    from assistant.learning import fit_network

    graph = study.evidence.graph
    if not graph.nodes:
        raise InputError("This study has no attributes, so there is no model to export.")
    network = fit_network(study.evidence.table, graph)
    name_of = {code: name for name, code in network.variables.items()}
    found = []
    for name in TopologicalSorter(
        {each: graph.parents(each) for each in graph.nodes}
    ).static_order():
        tensor = network.net.cpt(network.variables[name])
        table = tensor.toarray().copy()
        # pyAgrum names a tensor's axes from the last to the first.
        parents = tuple(name_of[code] for code in tensor.names[:0:-1])
        states = tuple(network.bins[name].labels) or ("",)
        found.append(Family(name, states, parents, table.reshape(-1, len(states))))
    return found


def model_notes(study: Study) -> list[str]:
    """What in the model must not be read as a finding."""
    return [*hidden_cause_notes(study), *model_kind(study.evidence.graph)]


def bayes_net(study: Study) -> "pyagrum.BayesNet":
    """A new network that shares nothing with the study. Numbers are binned."""
    import pyagrum

    net = pyagrum.BayesNet(label(study.survey.unit.name))
    for family in families(study):
        states = distinct(family.states, label)
        net.add(pyagrum.LabelizedVariable(family.name, family.name, states))
        for parent in reversed(family.parents):
            net.addArc(parent, family.name)
        net.cpt(family.name).fillWith(family.table.ravel().tolist())
    return net


def model_bifxml(study: Study) -> str:
    """pyAgrum's own writer keeps six digits, and does not escape names."""
    fitted = families(study)
    spelt = respelt((family.name for family in fitted), label)
    root = Element("BIF", VERSION="0.3")
    network = add(root, "NETWORK")
    add(network, "NAME", label(study.survey.unit.name))
    for remark in model_notes(study):
        add(network, "PROPERTY", remark)
    for family in fitted:
        variable = add(network, "VARIABLE", TYPE="nature")
        add(variable, "NAME", spelt[family.name])
        for state in distinct(family.states, label):
            add(variable, "OUTCOME", state)
    for family in fitted:
        definition = add(network, "DEFINITION")
        add(definition, "FOR", spelt[family.name])
        for parent in family.parents:
            add(definition, "GIVEN", spelt[parent])
        add(definition, "TABLE", " ".join(map(repr, family.table.ravel().tolist())))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{serialised(root)}\n'
