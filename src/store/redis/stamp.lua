-- Takes stamps from a counter whose period is a second, by the rules in store.h.
-- ARGV from 3: description, offset, capacity, least, most.
-- Reply: granted, outcome, now_ms, offset, period, forgot, first, count.

local TAKEN, FULL, OFFSET_DIFFERS = 0, 1, 2

local offset, capacity = tonumber(ARGV[4]), tonumber(ARGV[5])
local least, most = tonumber(ARGV[6]), tonumber(ARGV[7])

local stored = redis.call('HMGET', key, 'version', 'incarnation', 'offset', 'period', 'count')
local has_counter = exists(stored[1]) and (stored[2] or stored[3])
local incarnation, now_ms = current_incarnation(), clock_ms()
local now = math.floor(now_ms / 1000) + offset

local period, count = now, 0
if has_counter then
  period, count = stored_number(stored[4]), stored_number(stored[5])
  if stored[3] ~= ARGV[4] then
    return {0, OFFSET_DIFFERS, now_ms, stored_number(stored[3]), period, 0, 0, 0}
  end
else
  redis.call('HSET', key, 'version', '1', 'description', ARGV[3], 'offset', ARGV[4],
    'period', '0', 'count', '0')
end

local forgot = stored[2] ~= incarnation and 1 or 0
if forgot == 1 then
  period, count = math.max(period, now), capacity
  redis.call('HSET', key, 'incarnation', incarnation, 'period', digits(period), 'count', ARGV[5])
elseif now > period then
  period, count = now, 0
  redis.call('HSET', key, 'period', digits(period), 'count', '0')
end

if capacity - count < least then
  return {0, FULL, now_ms, offset, period, forgot, 0, 0}
end
local taken = math.max(math.min(most, capacity - count), 0)
-- The usual call formats no number, which would cost more than the write does.
redis.call('HINCRBY', key, 'count', taken == most and ARGV[7] or digits(taken))
return {1, TAKEN, now_ms, offset, period, forgot, count + 1, taken}
