#!/bin/bash
# Three PostgreSQL shards, each with a worker of its own, make keys at the same time.
#
# Usage: examples/shards.sh [BUILD]
#
# The servers are temporary and listen only on private sockets. With BUILD they use the extension
# in that build tree; without it, the installed one.
set -euo pipefail

shards=(0 1 2)
events=20000 # that each shard makes at full speed
orders=300   # that each shard makes slowly

work=$(mktemp -d)
bin=$(pg_config --bindir)
server=$bin/postgres
owner=()

stop_shards() {
    for shard in "${shards[@]}"; do
        "${owner[@]}" "$bin/pg_ctl" stop -D "$work/$shard" -m immediate &>/dev/null || true
    done
    rm -rf "$work"
}
trap stop_shards EXIT

if [ $# -gt 0 ]; then
    server=$("$(dirname "$0")/../bindings/postgres/relocate" "$1" "$work")
fi
if [ "$(id -u)" -eq 0 ]; then # PostgreSQL refuses to run as root
    owner=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
    chown nobody "$work"
fi
cd "$work"

sql() {
    "$bin/psql" -XAtq -v ON_ERROR_STOP=1 -h "$work/$1" -p 5432 -U postgres -d postgres "${@:2}"
}

# Runs a function for each shard, all at once.
on_all_shards() {
    local jobs=()
    for shard in "${shards[@]}"; do
        "$1" "$shard" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job"
    done
}

start_shard() {
    "${owner[@]}" cp -r template "$1"
    cat >>"$1/postgresql.conf" <<CONF
sleet.worker = $1
listen_addresses = ''
port = 5432
unix_socket_directories = '$work/$1'
CONF
    "${owner[@]}" "$bin/pg_ctl" start -s -p "$server" -D "$work/$1" -l "$work/$1.log"
    sql "$1" <<'SQL'
CREATE EXTENSION sleet;
CREATE TABLE events (id bigint PRIMARY KEY DEFAULT sleet_next(), number integer);
CREATE TABLE orders (id bigint PRIMARY KEY);
SQL
}

# The row's shard is known, so its key is a column default.
fill_events() {
    sql "$1" -c "INSERT INTO events (number) SELECT generate_series(1, $events)"
}

# The key decides the shard, so it is taken first, from any of them. Keys come 2 ms apart here,
# the low rate at which a plain Snowflake's sequence is always 0.
route_orders() {
    local ids
    ids=$(sql "$1" -c "SELECT sleet_next() FROM generate_series(1, $orders)
                       WHERE pg_sleep(0.002) IS NOT NULL")
    for home in "${shards[@]}"; do
        for id in $ids; do
            if ((id % 3 == home)); then echo "$id"; fi
        done | sql "$home" -c "COPY orders FROM STDIN"
    done
}

list_keys() {
    sql "$1" -c "SELECT id FROM events UNION ALL SELECT id FROM orders" >"$1.keys"
}

"${owner[@]}" "$bin/initdb" --no-sync --no-locale --auth=trust -U postgres template >/dev/null
on_all_shards start_shard
on_all_shards fill_events
on_all_shards route_orders
on_all_shards list_keys

repeats=$(sort ./*.keys | uniq -d | wc -l)
echo "$(cat ./*.keys | wc -l) keys on 3 shards, $repeats repeats"
for shard in "${shards[@]}"; do
    sql "$shard" -c "SELECT format('shard $shard: %s orders in the last 10 minutes', count(*))
                     FROM orders WHERE id >= sleet_min_id(now() - interval '10 minutes')"
done
[ "$repeats" -eq 0 ]
