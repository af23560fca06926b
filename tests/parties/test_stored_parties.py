"""Parties as earlier releases stored them."""

import shutil

import pytest

from tests.clients import sql
from tests.harness.servers import Site

PARTY = """INSERT INTO games_party
  (code, host, language, strict, stage, finished, draw, host_seen_at, last_active, locked, offered_only, waiting)
  VALUES (?, 'host', 'en', 1, 0, 0, '', datetime(), datetime(), 0, 0, 0)"""
MEMBER = """INSERT INTO games_member (party_id, player, name, removed, "left", claimed_by, late, keeps_place)
  VALUES ('first', ?, ?, ?, ?, ?, 0, 0)"""


@pytest.mark.slow
def test_removals_claims_and_a_typed_dash_survive_and_each_big_screen_gets_its_own_key(request):
    site = Site().without_database()
    request.addfinalizer(lambda: shutil.rmtree(site.folder))
    site.run("migrate", "games", "0018", "--skip-checks").check_returncode()
    for code in ("first", "second"):
        sql(site, PARTY, code)
    sql(site, MEMBER, "a" * 64, "—", False, False, "c" * 64)
    sql(site, MEMBER, "forgotten", "—", True, True, "")
    sql(site, MEMBER, "b" * 64, "Rude", True, False, "")
    site.run("migrate", "--skip-checks").check_returncode()

    members = sql(site, "SELECT name, expelled_at IS NOT NULL FROM games_member ORDER BY id")
    assert members == [("—", False), ("", False), ("Rude", True)]
    assert sql(site, "SELECT player, member_id FROM games_claim") == [("c" * 64, 1)]
    assert sql(site, "SELECT count(DISTINCT screen_key) FROM games_party") == [(2,)]
