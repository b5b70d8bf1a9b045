-- Names, stamps and sequences, by the rules in src/store/store.h.

CREATE OR REPLACE FUNCTION sleet.define(
    new_name text, new_definition text, kind text, new_offset_s integer, first_value bigint
) RETURNS text LANGUAGE plpgsql AS $$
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

-- Whole units since the start of 1970.
CREATE OR REPLACE FUNCTION sleet.period_at(unit text, seconds bigint) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE AS $$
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

CREATE OR REPLACE FUNCTION sleet.stamp(
    stamp_key text, named boolean, described text, unit text, asked_offset_s integer,
    capacity bigint, fewest bigint, most bigint,
    OUT outcome text, OUT now_ms bigint, OUT offset_s integer, OUT period bigint,
    OUT forgot boolean, OUT first_count bigint, OUT granted bigint
) LANGUAGE plpgsql AS $$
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

CREATE OR REPLACE FUNCTION sleet.reserve(
    sequence_name text, wanted bigint, OUT first_value bigint, OUT granted bigint, OUT turn bigint
) LANGUAGE plpgsql AS $$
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

CREATE OR REPLACE FUNCTION sleet.unreserve(
    sequence_name text, first_unused bigint, unused bigint, reserved_turn bigint
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM sleet.check_version(version, name) FROM sleet.sequences WHERE name = sequence_name;
    UPDATE sleet.sequences SET next_value = first_unused, turn = turn + 1
    WHERE name = sequence_name AND next_value - unused = first_unused AND turn = reserved_turn;
END
$$;
