"""The firm knowledge of a study, as a knowledge file for Tetrad."""

import re
from itertools import pairwise, permutations, product

from assistant.export.safe_names import respelt
from assistant.model.constraints import Arc, Basis, Method
from assistant.model.study import Study

# Tetrad takes a line that starts with one of these for the start of a section.
_SECTION = re.compile("^(?=addtemporal|forbiddirect|requiredirect|forbiddengroup|requiredgroup)")


def knowledge_tetrad(study: Study) -> str:
    """Tetrad never breaks a tier, so what was only assumed is left out."""
    names, constraints = study.evidence.table.names, study.evidence.constraints
    before = _hard_order(study)
    tiers = _tiers(names, before)
    tier = {name: index for index, members in enumerate(tiers) for name in members}
    forbidden = [
        (cause, effect)
        for cause, effect in permutations(names, 2)
        if not (cause in tier and effect in tier and tier[effect] < tier[cause])
        and (
            (effect, cause) in before
            or (cause, effect) in constraints.forbidden
            or effect in constraints.randomised | constraints.fixed
        )
    ]
    required = [arc for arc in permutations(names, 2) if arc in constraints.required]

    spelt = respelt(names, _variable)
    lines = ["/knowledge", "addtemporal"]
    lines += [f"{n} {' '.join(spelt[name] for name in each)}" for n, each in enumerate(tiers, 1)]
    for section, arcs in (("forbiddirect", forbidden), ("requiredirect", required)):
        lines += ["", section, *(f"{spelt[cause]} {spelt[effect]}" for cause, effect in arcs)]
    return "\n".join(lines) + "\n"


def _hard_order(study: Study) -> dict[Arc, Basis]:
    evidence, position = study.evidence, study.schema.position
    pairs = list(permutations(evidence.table.names, 2))
    if evidence.method is Method.PAPER:
        return {
            (one, other): Basis.ASSUMED for one, other in pairs if position[one] < position[other]
        }
    return {
        arc: evidence.constraints.before[arc] for arc in pairs if arc in evidence.constraints.before
    }


def _tiers(names: tuple[str, ...], before: dict[Arc, Basis]) -> list[list[str]]:
    """The finest tiers that the order implies. They forbid nothing that it does not."""
    timed = {name for arc, basis in before.items() if basis is Basis.TIME for name in arc}
    ordered = timed or {name for arc in before for name in arc}
    queue = sorted(
        (name for name in names if name in ordered),
        key=lambda name: sum((other, name) in before for other in ordered),
    )
    cuts = [
        cut
        for cut in range(len(queue) + 1)
        if all(pair in before for pair in product(queue[:cut], queue[cut:]))
    ]
    return [queue[start:end] for start, end in pairwise(cuts)]


def _variable(name: str) -> str:
    """Tetrad splits at spaces and commas, and reads * as a wildcard."""
    return _SECTION.sub("_", "_".join(re.findall(r"\w+", name))) or "attribute"
