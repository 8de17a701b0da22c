import pytest

from shoutan_testing.documents import Site


@pytest.fixture
def site(monkeypatch):
    """A loopback server that the fetcher is allowed to read."""
    with Site().running() as running:
        running.allow(monkeypatch)
        yield running


@pytest.fixture
async def admin_with_no_model(system):
    await system.start("gateway", "extract")
    return await system.admin()
