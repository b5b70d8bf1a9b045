-- Leases, by the rules in src/store/lease.h. The lock on a space's row covers all its nodes.

CREATE OR REPLACE FUNCTION sleet.lock_space(space_key text, described text, asked_lease_ms bigint)
RETURNS record LANGUAGE plpgsql AS $$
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

-- The floor or the highest mark: no known grant ends later.
CREATE OR REPLACE FUNCTION sleet.horizon(space_key text, floor_tick bigint) RETURNS bigint
LANGUAGE sql AS $$
    SELECT greatest(floor_tick, max(mark_tick)) FROM sleet.leases WHERE space = space_key
$$;

-- `choices` has a row {shift, low, high} for each field. This is the node of a rank among them.
CREATE OR REPLACE FUNCTION sleet.node_at(choices bigint[], rank bigint) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE AS $$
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

-- Among these ranks: the lowest free node that can start at `wanted_tick`, else the free one with
-- the lowest mark, else the held one that ends first. A node with no row has a NULL mark.
CREATE OR REPLACE FUNCTION sleet.best_node(
    space_key text, choices bigint[], ranks bigint[], now_tick bigint, wanted_tick bigint,
    OUT node bigint, OUT held boolean, OUT late boolean,
    OUT start_tick bigint, OUT mark_tick bigint, OUT holder text
) LANGUAGE plpgsql AS $$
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

-- Looks at two ranks in each of the windows [0, 1), [0, 2), [0, 4)... That finds a free node in
-- few steps, and one so low that the rows stay within a few times the most nodes ever held.
CREATE OR REPLACE FUNCTION sleet.pick_node(
    space_key text, choices bigint[], token text, now_tick bigint, wanted_tick bigint
) RETURNS record LANGUAGE plpgsql AS $$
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

-- A plan made while the table was tiny must not scan it once it has grown.
CREATE OR REPLACE FUNCTION sleet.lease(
    operation text, space_key text, described text, epoch_ms bigint, tick_ms bigint,
    asked_lease_ms bigint, old_token text, new_token text, asked_node bigint, asked_tick bigint,
    asker text, choices bigint[],
    OUT outcome text, OUT now_ms bigint, OUT floor_tick bigint, OUT lease_ms bigint,
    OUT node bigint, OUT start_tick bigint, OUT mark_tick bigint, OUT holder text
) LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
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
