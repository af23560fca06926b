import shutil
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from types import SimpleNamespace

import pytest
from django.conf import settings as django_settings
from django.utils import translation
from hypothesis import settings

from speedsite import static_files

from .clients import play_party
from .harness.releases import LATEST_RELEASE, as_program, release_at
from .harness.servers import ROOT, Postgres, Redis, Site

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Whatever needs a browser, or servers of its own, is slow. The quick tests share one embedded site."""
    for item in items:
        own_servers = {"keep", "postgres", "redis", "hosted_pair", "playing", "hasty"} & set(item.fixturenames)
        hosted = "hosted" in getattr(item, "callspec", SimpleNamespace(params={})).params.values()
        if item.path.parent.name in ("browser", "hosting", "commands", "released") or own_servers or hosted:
            item.add_marker("slow")
    yield
    # The files with the most slow tests go first, so that the workers finish together.
    slow = Counter(item.path for item in items if item.get_closest_marker("slow"))
    items.sort(key=lambda item: (-slow[item.path], item.path))


@pytest.fixture(scope="session", autouse=True)
def _prepared_data():
    static_files.collect()
    site = Site(SPEED_DATA_DIR=str(django_settings.SPEED_DATA_DIR))
    site.run("migrate", "--skip-checks").check_returncode()
    site.folder.rmdir()
    Site.prepared = django_settings.SPEED_DATA_DIR


@pytest.fixture(autouse=True)
def _english():
    """A request leaves its language active, and the next test would be worded in it."""
    translation.deactivate()


@pytest.fixture
def keep():
    """Enters a context for the length of the test, and fails it if a site logged a traceback."""
    with ExitStack() as stack:

        def enter(context):
            entered = stack.enter_context(context)
            if isinstance(entered, Site):
                stack.callback(lambda: _assert_quiet(entered))
            return entered

        yield enter


def _assert_quiet(site):
    if (at := site.log.find("Traceback")) >= 0:
        pytest.fail(f"The site logged a traceback:\n{site.log[max(0, at - 500) : at + 8000]}")


@pytest.fixture(scope="session")
def site():
    with Site() as running:
        yield running
        _assert_quiet(running)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def redis():
    with Redis() as running:
        yield running


@pytest.fixture(scope="session")
def hosted_pair(postgres, redis):
    shared = {"DATABASE_URL": postgres.migrated_database(), "REDIS_URL": redis.url, "SPEED_SECRET_KEY": "shared"}
    with Site(**shared) as first, Site(**shared) as second:
        yield first, second
        _assert_quiet(first)
        _assert_quiet(second)


@pytest.fixture(params=["embedded", "hosted"])
def sites(request):
    """Where each of two players connects: one process, or two on Redis and PostgreSQL."""
    if request.param == "hosted":
        return request.getfixturevalue("hosted_pair")
    return (request.getfixturevalue("site"),) * 2


@pytest.fixture
def copy(tmp_path_factory):
    """Of the checkout, with a `run` that is its `speedsite`."""
    root = tmp_path_factory.mktemp("copy")
    for folder in ("games", "speedsite", "static"):
        shutil.copytree(ROOT / folder, root / folder)
    as_program(root)
    return root


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """Gives the program of a released commit."""
    return cache(lambda commit: release_at(commit, tmp_path_factory.mktemp("released")))


@pytest.fixture(scope="session")
def released(release):
    """The program of the latest released commit."""
    return release(LATEST_RELEASE)


@pytest.fixture
def next_release(copy):
    for name in ("css/table.css", "js/dom.js"):
        (copy / "static" / name).write_text((ROOT / "static" / name).read_text() + "/* The next release. */\n")
    return str(copy / "run")


@pytest.fixture
def playing():
    """Has programs play a party for its members, on threads."""
    stop = threading.Event()
    with ThreadPoolExecutor(64) as pool:

        def play(people, path, pause=0.0):
            """Returns once all are there, since whoever is away at the start is not paired."""
            there = [threading.Event() for _ in people]
            running = [pool.submit(play_party, *each, path, stop, pause) for each in zip(people, there, strict=True)]
            assert all(each.wait(60) for each in there)
            return running

        yield play
        stop.set()
