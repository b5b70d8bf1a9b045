"""The PostgreSQL extension beside the server's own ways to make a key."""
import contextlib
import time
from functools import partial
from pathlib import Path
from typing import Any

from report import Figures, Row, interleaved, medians, ratio_at_most
from sql.extended import Extended

ROWS = 1_000_000
KEYS = {
    "sleet_next()": "bigint DEFAULT sleet_next()",
    "bigserial": "bigserial",
    "gen_random_uuid()": "uuid DEFAULT gen_random_uuid()",
}
# PostgreSQL's own defaults, where the tests' server has smaller ones.
SETTINGS = ["fsync = on", "shared_buffers = 128MB", "max_wal_size = 1GB", "sleet.worker = 1"]
# In a select list, the series is not stored first.
SERIES = f"(SELECT generate_series(1, {ROWS})) AS series"


def seconds(cursor: Any, statement: str) -> float:
    start = time.perf_counter()
    cursor.execute(statement)
    return time.perf_counter() - start


def calls(cursor: Any) -> list[Row]:
    def ns_each(call: str) -> float:
        return seconds(cursor, f"SELECT count({call}) FROM {SERIES}") / ROWS * 1e9

    cursor.execute("CREATE SEQUENCE s; SET sleet.layout = 'time:41,sequence:22';"
                   "SET sleet.worker = ''")
    ns = interleaved({call: partial(ns_each, call) for call in ("sleet_next()", "nextval('s')")})
    cursor.execute("RESET ALL")
    return [Row("sleet_next() over generate_series, wide layout", ns["sleet_next()"], "ns a row",
                "nextval", ns["nextval('s')"], ratio_at_most(1))]


def insert_with_each_key(cursor: Any) -> Figures:
    measured = {}
    for key, column in KEYS.items():
        cursor.execute(f"DROP TABLE IF EXISTS t; CREATE TABLE t (id {column} PRIMARY KEY)")
        cursor.execute("CHECKPOINT")
        measured[f"{key} time"] = seconds(cursor, f"INSERT INTO t SELECT FROM {SERIES}")
        cursor.execute("SELECT pg_relation_size('t_pkey')")
        measured[f"{key} index"] = cursor.fetchone()[0] / 1e6
    return measured


def inserts(cursor: Any) -> list[Row]:
    measured = medians(partial(insert_with_each_key, cursor), rounds=3)
    return [Row(f"a million inserts with sleet_next(): {what}", measured[f"sleet_next() {what}"],
                unit, other, measured[f"{other} {what}"])
            for what, unit in (("time", "s"), ("index", "MB"))
            for other in ("bigserial", "gen_random_uuid()")]


def run(build: Path) -> list[Row]:
    with Extended(*SETTINGS) as server, contextlib.closing(server.connect()) as connection:
        cursor = connection.cursor()
        cursor.execute("CREATE EXTENSION sleet")
        return calls(cursor) + inserts(cursor)
