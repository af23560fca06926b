from types import SimpleNamespace

import pytest

from tests.harness.servers import Redis, Site


@pytest.fixture
def hosted(keep, postgres):
    """Two processes and a Redis that a test may break."""
    redis = keep(Redis())
    settings = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": redis.url, "SPEED_SECRET_KEY": "shared"}
    return SimpleNamespace(redis=redis, sites=(keep(Site(**settings)), keep(Site(**settings))), settings=settings)
