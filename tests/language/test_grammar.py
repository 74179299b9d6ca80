import logging

import lark

from assistant.language.parsing.grammar import compile_rules, grammar


def test_the_rules_have_no_conflicts(caplog):
    """Lark settles a shift/reduce conflict by itself, and some sentence is then lost."""
    with caplog.at_level(logging.DEBUG, lark.logger.name):
        compile_rules(grammar().vocabulary)
    assert "conflict" not in caplog.text
