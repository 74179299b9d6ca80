import logging

import lark
import pytest

from assistant.language import Lexicon, understand
from assistant.language.grammar import compile_rules, grammar
from assistant.model.acts import Act, Verb


def test_the_rules_have_no_conflicts(caplog):
    """Lark settles a shift/reduce conflict by itself, and some sentence is then lost."""
    with caplog.at_level(logging.DEBUG, lark.logger.name):
        compile_rules(grammar().vocabulary)
    assert "conflict" not in caplog.text


@pytest.fixture
def undo_with_cache(monkeypatch):
    def read(folder):
        monkeypatch.setenv("ONTOCAUSE_CACHE", str(folder))
        grammar.cache_clear()
        return understand("undo", Lexicon(None)).acts

    return read


def test_a_damaged_cache_is_replaced(undo_with_cache, tmp_path):
    undo_with_cache(tmp_path)
    (kept,) = tmp_path.iterdir()
    assert kept.stat().st_mode & 0o077 == 0
    kept.write_bytes(kept.read_bytes()[:100])
    assert undo_with_cache(tmp_path) == (Act(Verb.UNDO),)
    assert kept.stat().st_size > 100


def test_a_cache_that_cannot_be_written_is_done_without(undo_with_cache, tmp_path):
    (tmp_path / "file").touch()
    assert undo_with_cache(tmp_path / "file" / "cache") == (Act(Verb.UNDO),)
