import os

import pytest

from assistant.knowledge.sources import load
from assistant.knowledge.sources.files import graph_cache as cache_module
from assistant.knowledge.sources.files.document_reader import Reader
from assistant.model.errors import InputError
from tests.knowledge.sources.graphs import SAMPLE, everything, loaves, write


def triples_of(path):
    return everything(load([path]).store)


def test_the_same_content_is_not_parsed_again_under_any_name(tmp_path, monkeypatch):
    cold = triples_of(write(tmp_path, "a.ttl", SAMPLE))
    monkeypatch.delattr(Reader, "read")
    assert triples_of(write(tmp_path, "elsewhere/b.ttl", SAMPLE)) == cold


def test_a_change_that_keeps_size_and_date_is_seen(tmp_path):
    path = write(tmp_path, "a.ttl", SAMPLE)
    os.utime(path, (0, 0))
    before = triples_of(path)
    os.utime(write(tmp_path, "a.ttl", SAMPLE.replace("812", "813")), (0, 0))
    assert triples_of(path) != before


def test_the_name_counts_where_iris_are_relative_to_it(tmp_path):
    for name in ("a.ttl", "b.ttl", "a.ttl"):
        assert triples_of(write(tmp_path, name, "<#x> <p> 1 ."))[0][0] == f"<file:///{name}#x>"


def test_a_file_that_changes_while_it_is_read_is_refused(tmp_path, cache):
    def append(activity, *_):
        if activity.startswith("Reading"):
            write(tmp_path, "a.ttl", SAMPLE + ":a :p 1 .")

    with pytest.raises(InputError, match="changed while I was reading"):
        load([write(tmp_path, "a.ttl", SAMPLE)], append)
    assert not cache.exists()


@pytest.mark.parametrize(
    "damage",
    [lambda saved: b"", lambda saved: saved[:-99], lambda saved: saved.replace(b"812", b"999")],
)
def test_a_damaged_entry_is_replaced(tmp_path, cache, damage):
    path = write(tmp_path, "a.ttl", SAMPLE)
    cold = triples_of(path)
    (entry,) = cache.iterdir()
    damaged = damage(entry.read_bytes())
    entry.write_bytes(damaged)
    assert triples_of(path) == cold
    assert entry.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_does_no_harm(tmp_path, monkeypatch):
    path = write(tmp_path, "a.ttl", SAMPLE)
    monkeypatch.setenv("ONTOCAUSE_CACHE", f"{path}/cache")
    assert len(triples_of(path)) == 15


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_cache_is_private(tmp_path, cache):
    load([write(tmp_path, "a.ttl", SAMPLE)])
    assert [path.stat().st_mode & 0o777 for path in (cache, *cache.iterdir())] == [0o700, 0o600]


def test_the_least_used_entries_make_room_and_other_files_stay(tmp_path, cache, monkeypatch):
    first, second, third = (write(tmp_path, f"{n}.ttl", loaves(n)) for n in (100, 101, 102))
    load([first])
    (kept,) = cache.iterdir()
    monkeypatch.setattr(cache_module, "MAX_BYTES", 2.5 * kept.stat().st_size)
    load([second])
    (dropped,) = set(cache.iterdir()) - {kept}
    os.utime(kept, (0, 0))
    os.utime(dropped, (1, 1))
    write(cache, "graph-of-mine.npz", "x" * 10**6)
    load([first])
    load([third])
    assert kept.exists()
    assert not dropped.exists()
    assert len(list(cache.iterdir())) == 3


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_an_entry_that_others_could_have_written_is_not_loaded(tmp_path, cache, monkeypatch):
    cache.mkdir()
    cache.chmod(0o777)
    path = write(tmp_path, "a.ttl", SAMPLE)
    load([path])
    assert not cache.stat().st_mode & 0o077
    (entry,) = cache.iterdir()
    entry.chmod(0o664)
    monkeypatch.delattr(Reader, "read")
    with pytest.raises(AttributeError, match="read"):
        load([path])
