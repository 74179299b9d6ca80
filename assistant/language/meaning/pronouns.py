"""What "it" stands for, and what an answer without names is about."""

from dataclasses import dataclass

from assistant.language.lexing.tokens import NAME_KINDS, NAME_PRICE, Lattice, any_of
from assistant.language.meaning.rule_families import ANSWERS, JUDGEMENTS
from assistant.language.parsing.clause_search import Clause
from assistant.model.questions import Asking, Question


@dataclass(frozen=True)
class Context:
    lattice: Lattice
    clauses: list[Clause]
    question: Question | None
    recent: tuple[str, ...]

    def referents(self, clause: Clause) -> tuple[str, ...]:
        """Empty for an answer to the open question: the dialogue knows what that is about."""
        asked = self.question.names if self.question else ()
        before = [each for each in self.clauses if each.end <= clause.start][-3:]
        if not is_answer(clause):
            return self._last_names(before) or self.recent or asked
        said = self._last_names([each for each in before if _is_a_statement(each)])
        judging = self.question is not None and self.question.kind is Asking.JUDGE
        linked = any(any_of(each.passed, "LINK") for each in before)
        about_the_edge = clause.rule in JUDGEMENTS or (
            judging and (linked or set(said) <= set(asked))
        )
        if said and not (about_the_edge and len(said) != 2):
            return said
        points = clause.has("PRONOUN", "NAME") or any_of(clause.passed, "PRONOUN")
        return (self._last_names(before) or self.recent) if points and not asked else ()

    def _last_names(self, clauses: list[Clause]) -> tuple[str, ...]:
        for clause in reversed(clauses):
            pieces = self.lattice.between(clause.start, clause.end)
            names = [each.names[0] for each in pieces if each.names and each.price >= NAME_PRICE]
            if names:
                return tuple(dict.fromkeys(names))
        return ()


def is_answer(clause: Clause) -> bool:
    return clause.rule in ANSWERS and not clause.has("CAUSE")


def _is_a_statement(clause: Clause) -> bool:
    """As in "humidity is junk, drop it"; unlike "add humidity and drop it"."""
    if clause.rule in (None, "mention", "spare") or clause.taken[0].terminal in NAME_KINDS:
        return True
    return any(piece.start == clause.start and "DOES" in piece.kinds for piece in clause.passed)
