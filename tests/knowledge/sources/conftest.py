import pytest

from tests.knowledge.sources import servers


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home") / "cache"
    monkeypatch.setenv("ONTOCAUSE_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory):
    with servers.oxigraph(tmp_path_factory.mktemp("oxigraph")) as server:
        yield server


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    with servers.virtuoso(tmp_path_factory.mktemp("virtuoso")) as server:
        yield server


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request):
    """Each real server in turn, emptied."""
    running = request.getfixturevalue(request.param)
    running.clear()
    return running


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setattr("assistant.knowledge.sources.endpoint.client.RETRY_PAUSES", (0, 0))
    with servers.MockEndpoint() as endpoint:
        yield endpoint
