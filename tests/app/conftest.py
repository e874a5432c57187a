import pytest

from benchmarks.app_client import RunningApp
from tests.app.hub import Hub


@pytest.fixture(scope="session")
def hub():
    with Hub() as server:
        yield server
        server.shutdown()


@pytest.fixture
def slow_hub(hub):
    """With this, a full check runs until it is cancelled, and costs nothing meanwhile."""
    hub.slow = True
    yield
    hub.slow = False


@pytest.fixture(scope="session")
def hub_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("hub")


@pytest.fixture(scope="session")
def start(hub, hub_cache):
    """Returns a function that starts an app, as on a machine that has no backbone yet."""
    variables = {
        "HF_ENDPOINT": hub.url,
        "HF_HOME": str(hub_cache),
        "HF_HUB_CACHE": str(hub_cache),
        "HF_HUB_OFFLINE": "0",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }

    def started(scratch, *options, **more):
        opening = [] if "BROWSER" in more else ["--no-browser"]
        return RunningApp(scratch, [*opening, "--threads", 1, *options], variables | more)

    return started


@pytest.fixture(scope="session")
def app(start, tmp_path_factory):
    with start(tmp_path_factory.mktemp("app")) as running:
        yield running
