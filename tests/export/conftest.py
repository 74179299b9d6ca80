import pytest

from assistant import export


@pytest.fixture
def exported(tmp_path):
    """Writes a study in the format of a suffix, and gives the file."""

    def write(study, suffix, stem="study"):
        path = tmp_path / f"{stem}{suffix}"
        export.write(study, path)
        return path

    return write
