"""The ORM's connections, which last as long as the process."""

import sqlite3

import pytest
from django.db import connection


@pytest.mark.django_db
def test_sqlite_keeps_no_prepared_statements():
    connection.ensure_connection()
    prepared = []
    # SQLite asks the authorizer only while it prepares a statement.
    connection.connection.set_authorizer(lambda action, *_: prepared.append(action) or sqlite3.SQLITE_OK)
    for _ in range(3):
        connection.connection.execute("SELECT 1").fetchall()
    connection.connection.set_authorizer(None)
    assert prepared == [sqlite3.SQLITE_SELECT] * 3
