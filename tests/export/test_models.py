import gc
import re

import numpy as np
import pyagrum
import pyagrum.prm
import pytest

from assistant import export
from assistant.learning import fit_network
from assistant.model.constraints import Basis
from assistant.model.table import Column, Kind
from tests.export.studies import AWKWARD, ORDINARY, awkward_study, full_study, study_of

STUDIES = pytest.mark.parametrize("build", [full_study, awkward_study])


def joint(net, names):
    """The whole distribution, with an axis for each of `names` in that order."""
    product = pyagrum.Tensor()
    for name in names:
        product = product * net.cpt(name)
    axes = product.names[::-1]
    return product.toarray().transpose([axes.index(name) for name in names]).copy()


def fitted_joint(study):
    network = fit_network(study.evidence.table, study.evidence.graph)
    return joint(network.net, [network.variables[name] for name in study.evidence.graph.nodes])


@STUDIES
def test_the_network_has_the_experts_names_and_the_fitted_numbers(build):
    study = build()
    net = export.bayes_net(study)
    gc.collect()
    assert joint(net, study.evidence.graph.nodes) == pytest.approx(fitted_joint(study), abs=1e-15)


def test_the_network_has_the_experts_labels():
    net = export.bayes_net(full_study())
    assert net.variable("flour").labels() == ("wheat", "rye", "spelt", "oat", "corn")


def test_pyagrum_loads_the_bifxml_with_the_same_numbers(exported):
    study = full_study()
    net = pyagrum.loadBN(str(exported(study, ".bifxml")))
    assert joint(net, ORDINARY) == pytest.approx(fitted_joint(study), abs=1e-15)


def test_the_bifxml_keeps_awkward_names_and_keeps_levels_apart(exported):
    net = pyagrum.loadBN(str(exported(awkward_study(), ".bifxml")))
    assert net.names() > set(AWKWARD) - {AWKWARD[3]}
    assert net.variable(AWKWARD[0]).labels() == ("=cmd()", "a b", "a b_2", '"<&', "-1")


@pytest.mark.parametrize(
    ("build", "attributes"),
    [
        (full_study, ["flour", "dose", "salt", "dough_pH", "volume", "crust"]),
        (
            awkward_study,
            [
                "script_alert_x_script",
                "x_1_1_kg_a_b",
                "class_2",
                "e_0_title_evil",
                "DROP_x_1_7_7_lt",
                "graph",
            ],
        ),
    ],
)
def test_the_prm_grounds_to_the_same_distribution(exported, build, attributes):
    study = build()
    net = pyagrum.loadBN(str(exported(study, ".o3prm")))
    grounded = {name.split(".")[1]: name for name in net.names()}
    in_order = [grounded[name] for name in attributes]
    assert joint(net, in_order) == pytest.approx(fitted_joint(study), abs=1e-6)


def test_the_prm_has_the_schemas_classes_and_reference_slots(exported):
    explorer = pyagrum.prm.PRMexplorer()
    explorer.load(str(exported(full_study(), ".o3prm")))
    assert len(explorer.classes()) == 4
    slots = {slot for _, slot, _ in explorer.classReferences("Step_2_explaining")}
    assert slots == {"step_1_explaining", "step_1_consequence"}


@pytest.mark.parametrize("stem", ["my model.v2", "system", "2027", "Step_1_explaining"])
def test_any_file_name_gives_a_system_that_loads(exported, stem):
    path = exported(full_study(), ".o3prm", stem)
    system = re.search(r"^system (\w+)", path.read_text(), re.MULTILINE)[1]
    assert pyagrum.loadBN(str(path), system=system).size() == 6


@pytest.mark.parametrize("suffix", [".o3prm", ".bifxml"])
def test_a_model_names_the_arcs_that_are_not_findings(exported, suffix):
    text = exported(full_study(), suffix).read_text().replace("&gt;", ">")
    assert "partly directed" in text
    assert re.findall(r"(\w+) -> (\w+)", text) == [("dose", "salt"), ("volume", "crust")]


@pytest.mark.parametrize("suffix", [".o3prm", ".bifxml"])
def test_an_attribute_with_a_single_value_still_loads(exported, suffix):
    columns = [
        Column("same", Kind.CATEGORY, np.zeros(3), ("only",)),
        Column("other", Kind.NUMBER, np.array([-1.5, 2.0, np.nan])),
    ]
    study = study_of([["same"], ["other"]], [("same", "other", Basis.EXPERT)], columns)
    assert pyagrum.loadBN(str(exported(study, suffix))).size() == 2
