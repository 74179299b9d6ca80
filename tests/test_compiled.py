import os

import pytest

from assistant import compiled


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "_BESIDE_THE_CODE", tmp_path / "package" / "__pycache__")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "source").write_text("rules")
    (tmp_path / "package").mkdir()
    versions = iter([b"first", b"second", b"third"])
    return lambda: compiled.compiled_once("code", [tmp_path / "source"], "1", versions.__next__)


def test_it_is_built_again_only_after_a_change_or_damage(build, tmp_path):
    assert [build(), build()] == [b"first", b"first"]
    (tmp_path / "source").write_text("other rules")
    assert [build(), build()] == [b"second", b"second"]
    (kept,) = tmp_path.rglob("code")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert build() == b"third"


def test_the_cache_serves_where_the_package_is_read_only(build, tmp_path):
    # A file in a folder's place stops even root from writing there.
    (tmp_path / "package" / "__pycache__").touch()
    assert [build(), build()] == [b"first", b"first"]


def test_it_works_where_nothing_can_be_written(build, tmp_path):
    (tmp_path / "package" / "__pycache__").touch()
    (tmp_path / "cache").touch()
    assert [build(), build()] == [b"first", b"second"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_nothing_is_loaded_that_another_user_could_have_written(build, tmp_path):
    (tmp_path / "package" / "__pycache__").touch()
    folder = tmp_path / "cache" / "ontocause-compiled"
    folder.mkdir(parents=True)
    folder.chmod(0o775)
    assert build() == b"first"
    assert folder.stat().st_mode & 0o077 == 0

    (folder / "code").chmod(0o664)
    assert [build(), build()] == [b"second", b"second"]
