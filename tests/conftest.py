import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.chatting"]

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keeps transcripts and cached graphs out of the home folder of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        patch.setenv("ONTOCAUSE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ONTOCAUSE_DEBUG", "1")
        yield


@pytest.fixture(scope="session")
def public_data():
    """The folder of public knowledge bases, networks and tables that ONTOCAUSE_DATA names."""
    folder = os.environ.get("ONTOCAUSE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("ONTOCAUSE_DATA does not name the folder of public data")
    return Path(folder)
