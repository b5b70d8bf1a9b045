"""The PostgreSQL extension through dumps, crashes, standbys and clones."""

import subprocess

import pytest
from psycopg2 import errors

from extended import Extended
from harness import assert_rising, assert_unique, postgres_program

INSERT = "INSERT INTO orders SELECT FROM generate_series(1, 5000) RETURNING id"


@pytest.fixture(scope="module")
def primary():
    with Extended("sleet.worker = 1", "shared_preload_libraries = sleet") as server:
        server.sql("CREATE EXTENSION sleet;"
                   "CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT sleet_next())")
        yield server


def insert(server, database="postgres"):
    return [row[0] for row in server.sql(INSERT, database=database)]


def test_dump_is_restored_by_an_ordinary_owner_with_its_rows_and_defaults(primary):
    before = insert(primary)
    primary.sql("CREATE ROLE owner LOGIN")
    primary.sql("CREATE DATABASE restored OWNER owner")
    dump = subprocess.check_output([postgres_program("pg_dump"), "-Fc", primary.url])
    subprocess.run([postgres_program("pg_restore"), "--exit-on-error", "--no-owner", "-d",
                    primary.url_for("restored", "owner")], input=dump, check=True)
    assert {(one,) for one in before} <= set(primary.sql("TABLE orders", database="restored"))
    assert_rising(before, insert(primary, "restored"))


def test_ids_rise_across_a_crash_though_the_clock_is_behind_them(primary):
    ahead = ("SET sleet.layout = 'time:41,worker:10,sequence:1'; SET sleet.max_lead = '10m';"
             "SELECT max(sleet_next()) FROM generate_series(1, %s)")
    before = primary.sql(ahead, [120_000])
    primary.kill()
    primary.start()
    assert primary.sql(ahead, [1]) > before


def test_standby_reads_ids_but_makes_none_until_it_is_promoted(primary):
    before = insert(primary)
    with Extended("sleet.worker = 2", standby_of=primary) as standby:
        assert list((standby.data / "sleet").iterdir()), "a base backup has the state in it"
        assert standby.sql("SELECT count(sleet_time(id)) >= 5000 FROM orders"
                           " WHERE id >= sleet_min_id(now() - interval '1 hour')") == [(True,)]
        with pytest.raises(errors.ReadOnlySqlTransaction, match="during recovery"):
            standby.sql("SELECT sleet_next()")
        standby.promote()
        after = insert(standby)
        assert {one >> 12 & 1023 for one in after} == {2}
        assert_rising(before, after)
        assert_unique(before, after, insert(primary))


def test_clone_that_shares_a_store_outside_the_data_directory_may_keep_the_worker(primary):
    shared = f"SET sleet.store = '{primary.dir}/ids'; SELECT sleet_next()"
    with Extended("sleet.worker = 1", standby_of=primary) as clone:
        clone.promote()
        assert_rising([server.sql(shared) for _ in range(5) for server in (primary, clone)])
        assert list((primary.dir / "ids").iterdir())
