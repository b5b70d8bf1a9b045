\echo Use "CREATE EXTENSION sleet" to load this file. \quit

-- Parallel safe: its state is a file that all backends map, and belongs to no transaction.
CREATE FUNCTION sleet_next() RETURNS bigint
    AS 'MODULE_PATHNAME', 'sleet_sql_next' LANGUAGE c VOLATILE PARALLEL SAFE;

-- These two read the layout from settings, so they are not immutable. Stable is enough for the
-- bounds of an index scan.
CREATE FUNCTION sleet_time(id bigint) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'sleet_sql_time' LANGUAGE c STABLE STRICT PARALLEL SAFE;

CREATE FUNCTION sleet_min_id(at timestamptz) RETURNS bigint
    AS 'MODULE_PATHNAME', 'sleet_sql_min_id' LANGUAGE c STABLE STRICT PARALLEL SAFE;

COMMENT ON FUNCTION sleet_next() IS 'A new ID';
COMMENT ON FUNCTION sleet_time(bigint) IS 'When an ID was made';
COMMENT ON FUNCTION sleet_min_id(timestamptz) IS 'The lowest ID of a time, to bound a key range';
