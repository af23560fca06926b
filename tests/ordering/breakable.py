"""Two processes and a Redis that the tests of one module may break, one after another."""

from types import SimpleNamespace

import pytest

from tests.harness.servers import Redis, Site, wait_for


@pytest.fixture(scope="module")
def shared_pair(postgres):
    with Redis() as redis:
        settings = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": redis.url, "SPEED_SECRET_KEY": "shared"}
        with Site(**settings) as first, Site(**settings) as second:
            yield SimpleNamespace(redis=redis, sites=(first, second), settings=settings)


@pytest.fixture
def hosted(shared_pair):
    """Whatever the last test killed is started again. That is much quicker than a new pair for each."""
    for server in (shared_pair.redis, *shared_pair.sites):
        if server.process.poll() is not None:
            server.start()
    wait_for(lambda: all(site.answers() for site in shared_pair.sites), "the health check")
    yield shared_pair
    for site in shared_pair.sites:
        assert "Traceback" not in site.log, site.log
