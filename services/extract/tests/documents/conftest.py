import pytest

from shoutan_testing.documents import Site


@pytest.fixture
def site(monkeypatch):
    """A loopback server that the fetcher is allowed to read."""
    with Site().running() as running:
        running.allow(monkeypatch)
        yield running
