"""Records what this build writes to each store, as the fixtures of a new format version.

    PYTHONPATH=tests SLEET_BUILD_DIR=build python3 tests/formats/capture.py tests/formats/v2

The fixtures of a released version are never made again, nor edited.
"""

import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Host, Postgres, Redis, postgres_program, state_files

# Each is (the options that open it, its definition if it has a name, whether Redis can hold it).
GENERATORS = [
    (dict(worker=7, lease="1s"), None, True),
    (dict(layout="sonyflake", lease="1s"), None, True),
    (dict(name="events", datacenter=1, worker=2, lease="1s"),
     dict(layout="twitter", epoch="2020-01-01"), True),
    (dict(kind="stamp"), None, True),
    (dict(name="tickets"), dict(kind="stamp", prefix="T-", digits=4, utc_offset="-03:30"), True),
    (dict(name="orders"),
     dict(kind="stamp", prefix="SO", date_format="%Y%m%d", utc_offset="+08:00"), False),
    (dict(name="invoices"), dict(kind="sequence", start=1001), False),
]


def use(host, address, durable=True):
    """Leaves a clean close and a killed holder behind, and returns each generator's last ID."""
    used = []
    for options, definition, on_redis in GENERATORS:
        if not (durable or on_redis):
            continue
        actor = host.actor()
        stored = definition and actor.create(options["name"], store=address, **definition)
        actor.open(store=address, **options).take(150, "text")
        last = actor.open(store=address, **options).take(150, "text")[-1]
        actor.kill()
        used.append(dict(options=options, definition=stored, last=last))
    return used


def anonymous(text):
    return text.replace(f"{socket.gethostname()} pid ", "host-1 pid ")


def capture_local(host, target):
    used = use(host, target / "local")
    for file in (target / "local").iterdir():
        state_files.write_word(file, state_files.BOOT, 1)
    return used


def capture_redis(host, target):
    with Redis() as server:
        used = use(host, server.url, durable=False)
        client = server.client(decode_responses=True)
        records = {key: client.hgetall(key) if client.type(key) == "hash"
                   else sorted(client.smembers(key)) for key in client.keys()}
    text = json.dumps(records, indent=2, sort_keys=True)
    (target / "redis.json").write_text(anonymous(text) + "\n")
    return used


def capture_postgresql(host, target):
    with Postgres() as server:
        used = use(host, server.url)
        dump = subprocess.check_output([postgres_program("pg_dump"), "--schema=sleet", "--no-owner",
                                        "--inserts", server.url], text=True)
    # Without pg_dump's comments and psql's commands, any client can load it.
    dump = re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)^(--|\\).*$", "", dump))
    (target / "postgresql.sql").write_text(anonymous(dump).strip() + "\n")
    return used


def main(target):
    target.mkdir()
    with tempfile.TemporaryDirectory() as scratch, Host(Path(scratch)) as host:
        issued = dict(unix_s=int(time.time()), local=capture_local(host, target),
                      redis=capture_redis(host, target),
                      postgresql=capture_postgresql(host, target))
    (target / "issued.json").write_text(json.dumps(issued, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
