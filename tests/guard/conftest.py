import pytest

from tests.guard.probes import Models


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    return Models(tmp_path_factory.mktemp("probes"))


@pytest.fixture(scope="session", autouse=True)
def own_graphs(tmp_path_factory):
    """Graphs are built by today's code, also when the guard runs without the conftest above it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STYLESEAM_CACHE", str(tmp_path_factory.mktemp("graphs")))
        yield
