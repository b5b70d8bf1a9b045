SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA sleet;

CREATE FUNCTION sleet.best_node(space_key text, choices bigint[], ranks bigint[], now_tick bigint, wanted_tick bigint, OUT node bigint, OUT held boolean, OUT late boolean, OUT start_tick bigint, OUT mark_tick bigint, OUT holder text) RETURNS record
    LANGUAGE plpgsql
    AS $$
BEGIN
    SELECT candidate.node,
           lease.token IS NOT NULL AND lease.mark_tick > now_tick,
           coalesce(lease.mark_tick > wanted_tick, false),
           lease.start_tick, lease.mark_tick, lease.holder
    INTO node, held, late, start_tick, mark_tick, holder
    FROM (SELECT sleet.node_at(choices, rank) FROM unnest(ranks) AS rank OFFSET 0) candidate (node)
    -- OFFSET 0 keeps this one index probe for each candidate, whatever the statistics say.
    LEFT JOIN LATERAL (
        SELECT * FROM sleet.leases AS l WHERE l.space = space_key AND l.node = candidate.node
        OFFSET 0
    ) AS lease ON true
    ORDER BY 2,
             CASE WHEN lease.mark_tick > wanted_tick
                    OR lease.token IS NOT NULL AND lease.mark_tick > now_tick
                  THEN lease.mark_tick END NULLS FIRST,
             1
    LIMIT 1;
END
$$;

CREATE FUNCTION sleet.check_version(version integer, key text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF version > 1 THEN
        RAISE '% has format version %, and this release reads version 1; upgrade Sleet',
            key, version USING ERRCODE = 'SL008';
    ELSIF version < 1 THEN
        RAISE '% has format version %, which no release writes', key, version
            USING ERRCODE = 'SL007';
    END IF;
END
$$;

CREATE FUNCTION sleet.define(new_name text, new_definition text, kind text, new_offset_s integer, first_value bigint) RETURNS text
    LANGUAGE plpgsql
    AS $$
DECLARE
    stored record;
BEGIN
    INSERT INTO sleet.definitions (name, version, definition) VALUES (new_name, 1, new_definition)
    ON CONFLICT (name) DO NOTHING;
    IF NOT FOUND THEN
        SELECT * INTO STRICT stored FROM sleet.definitions WHERE name = new_name;
        PERFORM sleet.check_version(stored.version, new_name);
        RETURN stored.definition;
    END IF;

    -- A counter that has outlived its definition goes on from where it stands.
    IF kind = 'sequence' THEN
        INSERT INTO sleet.sequences (name, version, next_value, turn)
        VALUES (new_name, 1, first_value, 0) ON CONFLICT (name) DO NOTHING;
    ELSIF kind = 'stamp' THEN
        INSERT INTO sleet.stamps (key, version, description, incarnation, offset_s, period, taken)
        VALUES (new_name, 1, new_definition, '', new_offset_s, 0, 0) ON CONFLICT (key) DO NOTHING;
    END IF;
    RETURN new_definition;
END
$$;

CREATE FUNCTION sleet.doubt_spaces() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE sleet.spaces SET incarnation = '';
    RETURN NULL;
END
$$;

CREATE FUNCTION sleet.horizon(space_key text, floor_tick bigint) RETURNS bigint
    LANGUAGE sql
    AS $$
    SELECT greatest(floor_tick, max(mark_tick)) FROM sleet.leases WHERE space = space_key
$$;

CREATE FUNCTION sleet.incarnation(kept_in oid) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    SELECT format('%s/%s', (extract(epoch FROM pg_postmaster_start_time()) * 1000000)::bigint,
                  kept_in)
$$;

CREATE FUNCTION sleet.lease(operation text, space_key text, described text, epoch_ms bigint, tick_ms bigint, asked_lease_ms bigint, old_token text, new_token text, asked_node bigint, asked_tick bigint, asker text, choices bigint[], OUT outcome text, OUT now_ms bigint, OUT floor_tick bigint, OUT lease_ms bigint, OUT node bigint, OUT start_tick bigint, OUT mark_tick bigint, OUT holder text) RETURNS record
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    locked record := sleet.lock_space(space_key, described, asked_lease_ms);
    running text := sleet.incarnation('sleet.leases'::regclass);
    now_tick bigint;
    limit_tick bigint;
    best record;
BEGIN
    now_ms := sleet.now_ms();
    now_tick := floor((now_ms - epoch_ms)::numeric / tick_ms);
    limit_tick := now_tick + asked_lease_ms / tick_ms;

    IF locked.incarnation <> running THEN
        locked.floor_tick := greatest(sleet.horizon(space_key, locked.floor_tick), limit_tick,
                                      now_tick + locked.lease_ms / tick_ms);
        UPDATE sleet.spaces SET incarnation = running, floor_tick = locked.floor_tick
        WHERE key = space_key;
        UPDATE sleet.leases SET token = NULL, holder = NULL
        WHERE space = space_key AND token IS NOT NULL;
    END IF;
    floor_tick := locked.floor_tick;
    lease_ms := locked.lease_ms;

    IF operation <> 'release' AND asked_lease_ms <> locked.lease_ms THEN
        IF sleet.horizon(space_key, floor_tick) > now_tick THEN
            outcome := 'differs';
            RETURN;
        END IF;
        UPDATE sleet.spaces SET lease_ms = asked_lease_ms WHERE key = space_key;
        lease_ms := asked_lease_ms;
    END IF;

    IF operation = 'release' THEN
        UPDATE sleet.leases AS l
        SET token = NULL, holder = NULL,
            mark_tick = least(l.mark_tick, greatest(asked_tick, l.start_tick))
        WHERE l.space = space_key AND l.node = asked_node AND l.token IN (old_token, new_token)
        RETURNING l.node, l.start_tick, l.mark_tick INTO node, start_tick, mark_tick;
        outcome := CASE WHEN FOUND THEN 'released' ELSE 'lost' END;
        RETURN;
    ELSIF operation = 'renew' THEN
        UPDATE sleet.leases AS l
        SET token = new_token, mark_tick = greatest(l.mark_tick, limit_tick)
        WHERE l.space = space_key AND l.node = asked_node AND l.token IN (old_token, new_token)
        RETURNING l.node, l.start_tick, l.mark_tick INTO node, start_tick, mark_tick;
        outcome := CASE WHEN FOUND THEN 'granted' ELSE 'lost' END;
        RETURN;
    END IF;

    -- An acquire whose token holds a node is a retry.
    outcome := 'granted';
    UPDATE sleet.leases AS l SET mark_tick = greatest(l.mark_tick, limit_tick)
    WHERE l.space = space_key AND l.token = old_token
    RETURNING l.node, l.start_tick, l.mark_tick INTO node, start_tick, mark_tick;
    IF FOUND THEN
        RETURN;
    END IF;

    best := sleet.pick_node(space_key, choices, old_token, now_tick,
                            greatest(asked_tick, floor_tick));
    node := best.node;
    IF best.held THEN
        outcome := 'taken';
        start_tick := best.start_tick;
        mark_tick := best.mark_tick;
        holder := best.holder;
        RETURN;
    END IF;

    start_tick := greatest(asked_tick, best.mark_tick, floor_tick);
    mark_tick := limit_tick;
    IF start_tick >= mark_tick THEN
        outcome := 'empty';
        RETURN;
    END IF;
    INSERT INTO sleet.leases (space, node, token, holder, start_tick, mark_tick)
    VALUES (space_key, node, old_token, asker, start_tick, mark_tick)
    ON CONFLICT ON CONSTRAINT leases_pkey DO UPDATE
    SET token = excluded.token, holder = excluded.holder,
        start_tick = excluded.start_tick, mark_tick = excluded.mark_tick;
END
$$;

CREATE FUNCTION sleet.lock_space(space_key text, described text, asked_lease_ms bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    locked record;
BEGIN
    -- Keeps the table from being replaced between the incarnation check and the grant.
    LOCK TABLE sleet.leases IN ROW EXCLUSIVE MODE;
    LOOP
        SELECT * INTO locked FROM sleet.spaces WHERE key = space_key FOR UPDATE;
        EXIT WHEN FOUND;
        INSERT INTO sleet.spaces (key, version, description, incarnation, lease_ms, floor_tick)
        VALUES (space_key, 1, described, '', asked_lease_ms, -9223372036854775807)
        ON CONFLICT (key) DO NOTHING;
    END LOOP;
    PERFORM sleet.check_version(locked.version, space_key);
    RETURN locked;
END
$$;

CREATE FUNCTION sleet.node_at(choices bigint[], rank bigint) RETURNS bigint
    LANGUAGE plpgsql IMMUTABLE
    AS $$
DECLARE
    node bigint := 0;
    width bigint;
BEGIN
    FOR field IN REVERSE coalesce(array_length(choices, 1), 0)..1 LOOP
        width := choices[field][3] - choices[field][2] + 1;
        node := node + ((choices[field][2] + rank % width) << choices[field][1]::integer);
        rank := rank / width;
    END LOOP;
    RETURN node;
END
$$;

CREATE FUNCTION sleet.now_ms() RETURNS bigint
    LANGUAGE sql
    AS $$
    SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint
$$;

CREATE FUNCTION sleet.period_at(unit text, seconds bigint) RETURNS bigint
    LANGUAGE plpgsql IMMUTABLE
    AS $$
DECLARE
    civil timestamp := to_timestamp(seconds) AT TIME ZONE 'UTC';
    years bigint := extract(year FROM civil) - 1970;
BEGIN
    RETURN CASE unit
        WHEN 'year' THEN years
        WHEN 'month' THEN years * 12 + extract(month FROM civil)::bigint - 1
        WHEN 'day' THEN seconds / 86400
        WHEN 'hour' THEN seconds / 3600
        WHEN 'minute' THEN seconds / 60
        WHEN 'second' THEN seconds
    END;
END
$$;

CREATE FUNCTION sleet.pick_node(space_key text, choices bigint[], token text, now_tick bigint, wanted_tick bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    total bigint := 1;
    span bigint := 1;
    ranks bigint[] := '{0}';
    best record;
BEGIN
    FOR field IN 1..coalesce(array_length(choices, 1), 0) LOOP
        total := total * (choices[field][3] - choices[field][2] + 1);
    END LOOP;
    WHILE span < total LOOP
        span := least(span * 2, total);
        ranks := ranks || abs(hashtextextended(token, span) % span)
                       || abs(hashtextextended(token, -span) % span);
    END LOOP;
    best := sleet.best_node(space_key, choices, ranks, now_tick, wanted_tick);
    IF best.held OR best.late THEN
        -- One rank more than there are rows takes in a node without a row, if any is left.
        span := least(total, (SELECT count(*) + 1 FROM sleet.leases WHERE space = space_key));
        ranks := ARRAY(SELECT generate_series(0, span - 1));
        best := sleet.best_node(space_key, choices, ranks, now_tick, wanted_tick);
    END IF;
    RETURN best;
END
$$;

CREATE FUNCTION sleet.reserve(sequence_name text, wanted bigint, OUT first_value bigint, OUT granted bigint, OUT turn bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    counter record;
BEGIN
    SELECT * INTO counter FROM sleet.sequences WHERE name = sequence_name FOR UPDATE;
    IF NOT FOUND THEN
        RAISE 'the counter of sequence % is missing', sequence_name USING ERRCODE = 'SL003';
    END IF;
    PERFORM sleet.check_version(counter.version, sequence_name);
    first_value := counter.next_value;
    granted := least(wanted, 9223372036854775807 - first_value);
    turn := counter.turn;
    IF granted > 0 THEN
        turn := turn + 1;
        UPDATE sleet.sequences SET next_value = first_value + granted, turn = reserve.turn
        WHERE name = sequence_name;
    END IF;
END
$$;

CREATE FUNCTION sleet.stamp(stamp_key text, named boolean, described text, unit text, asked_offset_s integer, capacity bigint, fewest bigint, most bigint, OUT outcome text, OUT now_ms bigint, OUT offset_s integer, OUT period bigint, OUT forgot boolean, OUT first_count bigint, OUT granted bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    counter record;
    running text;
    used bigint;
    now_period bigint;
BEGIN
    LOOP
        SELECT * INTO counter FROM sleet.stamps WHERE key = stamp_key FOR UPDATE;
        EXIT WHEN FOUND;
        IF named AND unit <> 'second' THEN
            RAISE 'the counter of stamp % is missing', stamp_key USING ERRCODE = 'SL003';
        END IF;
        INSERT INTO sleet.stamps (key, version, description, incarnation, offset_s, period, taken)
        VALUES (stamp_key, 1, described, '', asked_offset_s, 0, 0) ON CONFLICT (key) DO NOTHING;
    END LOOP;
    PERFORM sleet.check_version(counter.version, stamp_key);
    now_ms := sleet.now_ms();
    offset_s := counter.offset_s;
    period := counter.period;
    IF offset_s <> asked_offset_s THEN
        outcome := 'offset differs';
        RETURN;
    END IF;

    running := sleet.incarnation('sleet.stamps'::regclass);
    forgot := unit = 'second' AND counter.incarnation <> running;
    now_period := sleet.period_at(unit, now_ms / 1000 + offset_s);
    used := CASE WHEN forgot THEN capacity WHEN now_period > period THEN 0 ELSE counter.taken END;
    period := greatest(period, now_period);
    IF greatest(capacity - used, 0) < fewest THEN
        outcome := 'full';
    ELSE
        outcome := 'taken';
        first_count := used + 1;
        granted := least(most, greatest(capacity - used, 0));
        used := used + granted;
    END IF;

    IF forgot OR (period, used) <> (counter.period, counter.taken) THEN
        UPDATE sleet.stamps SET incarnation = running, period = stamp.period, taken = used
        WHERE key = stamp_key;
    END IF;
END
$$;

CREATE FUNCTION sleet.survey() RETURNS TABLE(type text, version integer, key text, about text, tick bigint, start_tick bigint, node bigint, count bigint)
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    IF to_regclass('sleet.definitions') IS NOT NULL THEN
        RETURN QUERY SELECT 'definition', d.version, d.name, d.definition,
                            NULL::bigint, NULL::bigint, NULL::bigint, NULL::bigint
                     FROM sleet.definitions AS d ORDER BY d.name;
    END IF;
    IF to_regclass('sleet.spaces') IS NOT NULL THEN
        FOR version, key, about, tick IN
            SELECT s.version, s.key, s.description, s.floor_tick FROM sleet.spaces AS s ORDER BY 2
        LOOP
            type := 'space';
            RETURN NEXT;
            CONTINUE WHEN to_regclass('sleet.leases') IS NULL;
            RETURN QUERY SELECT 'node', version, key, l.holder,
                                l.mark_tick, l.start_tick, l.node, NULL::bigint
                         FROM sleet.leases AS l
                         WHERE l.space = key COLLATE "C" AND l.token IS NOT NULL ORDER BY l.node;
        END LOOP;
    END IF;
    IF to_regclass('sleet.stamps') IS NOT NULL THEN
        RETURN QUERY SELECT 'stamp', s.version, s.key, s.description,
                            s.period, NULL::bigint, NULL::bigint, s.taken
                     FROM sleet.stamps AS s ORDER BY s.key;
    END IF;
    IF to_regclass('sleet.sequences') IS NOT NULL THEN
        RETURN QUERY SELECT 'sequence', s.version, s.name, NULL::text,
                            NULL::bigint, NULL::bigint, NULL::bigint, s.next_value
                     FROM sleet.sequences AS s ORDER BY s.name;
    END IF;
END
$$;

CREATE FUNCTION sleet.unreserve(sequence_name text, first_unused bigint, unused bigint, reserved_turn bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM sleet.check_version(version, name) FROM sleet.sequences WHERE name = sequence_name;
    UPDATE sleet.sequences SET next_value = first_unused, turn = turn + 1
    WHERE name = sequence_name AND next_value - unused = first_unused AND turn = reserved_turn;
END
$$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE sleet.definitions (
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    definition text NOT NULL
);

CREATE TABLE sleet.leases (
    space text NOT NULL COLLATE pg_catalog."C",
    node bigint NOT NULL,
    token text COLLATE pg_catalog."C",
    holder text,
    start_tick bigint NOT NULL,
    mark_tick bigint NOT NULL
);

CREATE TABLE sleet.sequences (
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    next_value bigint NOT NULL,
    turn bigint NOT NULL
);

CREATE TABLE sleet.spaces (
    key text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    description text NOT NULL,
    incarnation text NOT NULL,
    lease_ms bigint NOT NULL,
    floor_tick bigint NOT NULL
);

CREATE TABLE sleet.stamps (
    key text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    description text NOT NULL,
    incarnation text NOT NULL,
    offset_s integer NOT NULL,
    period bigint NOT NULL,
    taken bigint NOT NULL
);

INSERT INTO sleet.definitions VALUES ('events', 1, 'kind=snowflake layout=twitter epoch=2020-01-01T00:00:00.000Z tick=1ms');
INSERT INTO sleet.definitions VALUES ('tickets', 1, 'kind=stamp prefix=T- date-format=%Y%m%d%H%M%S digits=4 utc-offset=-03:30');
INSERT INTO sleet.definitions VALUES ('orders', 1, 'kind=stamp prefix=SO date-format=%Y%m%d digits=6 utc-offset=+08:00');
INSERT INTO sleet.definitions VALUES ('invoices', 1, 'kind=sequence start=1001');

INSERT INTO sleet.leases VALUES ('e1288834974657.k1.s0+12.t22', 7, '2b25efa663c90373373987ef2689c785', 'host-1 pid 26480', 509396997807, 509396997830);
INSERT INTO sleet.leases VALUES ('e1409529600000.k10.s16+8.t24', 0, NULL, NULL, 38870237252, 38870237253);
INSERT INTO sleet.leases VALUES ('e1409529600000.k10.s16+8.t24', 1, 'ca8e70ad468425129de5df2bed3fc881', 'host-1 pid 26485', 38870237252, 38870237255);
INSERT INTO sleet.leases VALUES ('e1577836800000.k1.s0+12.t22', 34, 'b72dd81fd2e4a700451e03c3b898de44', 'host-1 pid 26490', 220395172626, 220395172664);

INSERT INTO sleet.sequences VALUES ('invoices', 1, 1394, 13);

INSERT INTO sleet.spaces VALUES ('e1288834974657.k1.s0+12.t22', 1, 'kind=snowflake layout=snowflake epoch=2010-11-04T01:42:54.657Z tick=1ms', '1798231971365672/16414', 1000, 509396997806);
INSERT INTO sleet.spaces VALUES ('e1409529600000.k10.s16+8.t24', 1, 'kind=snowflake layout=sonyflake epoch=2014-09-01T00:00:00.000Z tick=10ms', '1798231971365672/16414', 1000, 38870237252);
INSERT INTO sleet.spaces VALUES ('e1577836800000.k1.s0+12.t22', 1, 'kind=snowflake layout=twitter epoch=2020-01-01T00:00:00.000Z tick=1ms', '1798231971365672/16414', 1000, 220395172625);

INSERT INTO sleet.stamps VALUES ('=%Y%m%d%H%M%S,6', 1, 'kind=stamp date-format=%Y%m%d%H%M%S digits=6 utc-offset=+00:00', '1798231971365672/16399', 0, 1798231972, 300);
INSERT INTO sleet.stamps VALUES ('orders', 1, 'kind=stamp prefix=SO date-format=%Y%m%d digits=6 utc-offset=+08:00', '1798231971365672/16399', 28800, 20813, 300);
INSERT INTO sleet.stamps VALUES ('tickets', 1, 'kind=stamp prefix=T- date-format=%Y%m%d%H%M%S digits=4 utc-offset=-03:30', '1798231971365672/16399', -12600, 1798219373, 300);

ALTER TABLE ONLY sleet.definitions
    ADD CONSTRAINT definitions_pkey PRIMARY KEY (name);

ALTER TABLE ONLY sleet.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (space, node);

ALTER TABLE ONLY sleet.sequences
    ADD CONSTRAINT sequences_pkey PRIMARY KEY (name);

ALTER TABLE ONLY sleet.spaces
    ADD CONSTRAINT spaces_pkey PRIMARY KEY (key);

ALTER TABLE ONLY sleet.stamps
    ADD CONSTRAINT stamps_pkey PRIMARY KEY (key);

CREATE INDEX leases_token_idx ON sleet.leases USING btree (token);

CREATE TRIGGER doubt_spaces AFTER DELETE OR TRUNCATE ON sleet.leases FOR EACH STATEMENT EXECUTE FUNCTION sleet.doubt_spaces();
