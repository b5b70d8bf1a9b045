"""A PostgreSQL that loses what it has confirmed, while IDs flow and new generators start."""

import pytest

from crowd import Crowd, each_kind
from harness import Postgres
from stores import on


@pytest.mark.parametrize("kind, loss", [
    ("snowflake", "DROP TABLE sleet.leases"),
    ("snowflake", "TRUNCATE sleet.leases"),
    ("snowflake", "DELETE FROM sleet.spaces"),
    ("snowflake", "DROP SCHEMA sleet CASCADE"),
    ("stamp", "DROP TABLE sleet.stamps"),
    ("stamp", "DELETE FROM sleet.stamps"),
])
@on(["postgres"])
def test_losing_a_postgresql_table_repeats_nothing(store, kind, loss):
    crowd = Crowd(store, kind)
    crowd.grow()
    store.server.sql(loss)
    crowd.grow()
    crowd.check()


@each_kind
@on(["postgres"])
def test_failing_over_to_a_stale_standby_repeats_nothing(store, proxy, kind):
    crowd = Crowd(store, kind)
    crowd.options["store"] = proxy.url(store.address)
    with Postgres(standby_of=store.server) as standby:
        standby.promote()
        crowd.grow()
        proxy.redirect(standby.port)
        crowd.grow()
        crowd.check()
