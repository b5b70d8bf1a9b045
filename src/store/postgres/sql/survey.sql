-- Every record, from one snapshot. A table that was dropped hides only its own.
CREATE OR REPLACE FUNCTION sleet.survey() RETURNS TABLE (
    type text, version integer, key text, about text, tick bigint, start_tick bigint, node bigint,
    count bigint
) LANGUAGE plpgsql STABLE AS $$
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
