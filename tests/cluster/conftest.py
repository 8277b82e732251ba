import pytest

from algorithms.work import use_cluster
from app.cluster import census, client
from tests.cluster_support import Loopback


@pytest.fixture(scope="package")
def loopback(tmp_path_factory):
    with Loopback(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture
def cluster(loopback, monkeypatch):
    # The machine may be busy.
    monkeypatch.setattr(census, "SECONDS_TO_ANSWER", 60)
    monkeypatch.setattr(client, "SECONDS_TO_DELIVER", 60)
    yield loopback.with_workers(2)
    use_cluster(None)
