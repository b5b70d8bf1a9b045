-- Acquires, renews or releases a node, by the rules in lease.h.
-- ARGV from 3: operation, description, epoch_ms, tick_ms, lease_ms, tick, token; then for acquire
-- the holder and each choice's shift, low and high; for the others, new_token and node.
-- Reply: granted, outcome, now_ms, floor, lease_ms, node, start, mark, holder.
--
-- Field n:NODE is "MARK START TOKEN HOLDER", or "MARK" once released. Field t:TOKEN is the node
-- that a token holds.

local GRANTED, EMPTY, TAKEN, LOST, RELEASED, DIFFERS = 0, 1, 2, 3, 4, 5

local FIRST_WINDOW = 32 -- candidates that are tried in order
local PROBES = 4 -- candidates that are tried in each later window
local BATCH = 512 -- fields in one command; Lua's stack holds 8,000

local operation, token = ARGV[3], ARGV[9]
local epoch_ms, tick_ms = tonumber(ARGV[5]), tonumber(ARGV[6])
local asked_lease_ms, tick = tonumber(ARGV[7]), tonumber(ARGV[8])

local header = redis.call('HMGET', key, 'version', 'incarnation', 'floor', 'lease_ms')
local existed = exists(header[1])
local incarnation, now_ms = current_incarnation(), clock_ms()
local now = math.floor((now_ms - epoch_ms) / tick_ms)
local floor = existed and stored_number(header[3]) or now
local lease_ms = existed and stored_number(header[4]) or asked_lease_ms

local function limit_for(length_ms)
  return now + math.floor(length_ms / tick_ms)
end

local function reply(outcome, grant)
  grant = grant or {}
  return {outcome == GRANTED and 1 or 0, outcome, now_ms, floor, lease_ms,
    grant.node or 0, grant.start or 0, grant.mark or 0, grant.holder or ''}
end

-- Nodes

local function node_field(node)
  return string.format('n:%d', node)
end

-- A node's mark, and whether it has a holder.
local function read_mark(value)
  local space = string.find(value, ' ', 1, true)
  return stored_number(space and string.sub(value, 1, space - 1) or value), space ~= nil
end

local function read_grant(node)
  local value = redis.call('HGET', key, node_field(node))
  if not value then
    return {node = node, mark = floor}
  end
  local mark, held = read_mark(value)
  if not held then
    return {node = node, mark = mark}
  end
  local start, holder_token, holder = string.match(value, '^%S+ (%S+) (%S+) (.*)$')
  return {node = node, mark = mark, start = stored_number(start), token = holder_token,
    holder = holder}
end

-- Writes `grant` with `holder_token` as its holder, or with none.
local function write_grant(grant, holder_token)
  if holder_token then
    local value = string.format('%d %d %s %s', grant.mark, grant.start, holder_token, grant.holder)
    redis.call('HSET', key, node_field(grant.node), value, 't:' .. holder_token, digits(grant.node))
  else
    redis.call('HSET', key, node_field(grant.node), digits(grant.mark))
  end
  if grant.token and grant.token ~= holder_token then
    redis.call('HDEL', key, 't:' .. grant.token)
  end
end

-- The greatest of the floor and the marks; or, sooner, any of them that is past `enough`.
local function highest_mark(enough)
  local highest, cursor = floor, '0'
  while highest <= enough do
    local page = redis.call('HSCAN', key, cursor, 'MATCH', 'n:*', 'COUNT', BATCH)
    for i = 2, #page[2], 2 do
      highest = math.max(highest, (read_mark(page[2][i])))
    end
    cursor = page[1]
    if cursor == '0' then
      break
    end
  end
  return highest
end

-- Choosing a node. The candidates are the nodes that fit the choices, numbered from 0 upwards.

local function read_choices()
  local choices, count = {}, 1
  for i = #ARGV - 2, 11, -3 do
    local low = tonumber(ARGV[i + 1])
    local size = ARGV[i + 2] - low + 1
    choices[#choices + 1] = {weight = 2 ^ ARGV[i], low = low, size = size}
    count = count * size
  end
  return choices, count
end

local function candidate(choices, number)
  local node = 0
  for i = 1, #choices do
    local choice = choices[i]
    local value = number % choice.size
    node = node + (choice.low + value) * choice.weight
    number = (number - value) / choice.size
  end
  return node
end

-- Looks at `count` candidates of the window [first, first + size), `stride` apart from `offset`
-- on. Returns one that can start at once; else notes the lowest free and held marks in `search`.
local function look(search, first, size, offset, stride, count)
  local nodes, fields = {}, {}
  for i = 1, count do
    nodes[i] = candidate(search.choices, first + (offset + (i - 1) * stride) % size)
    fields[i] = node_field(nodes[i])
  end
  for i, value in ipairs(redis.call('HMGET', key, unpack(fields))) do
    if not value then
      return nodes[i]
    end
    local mark, held = read_mark(value)
    held = held and mark > now
    if not held and mark <= search.wanted then
      return nodes[i]
    end
    local best = held and search.held or search.free
    if mark < best.mark then
      best.node, best.mark = nodes[i], mark
    end
  end
end

-- Windows double in size, and one is passed over only when it seems full. So the nodes in use
-- stay within a few times the number of holders, and are found in logarithmic time.
local function probe(search, count, seed)
  local node = look(search, 0, count, 0, 1, math.min(count, FIRST_WINDOW))
  local first = FIRST_WINDOW
  while not node and first < count do
    local size = math.min(first, count - first)
    local probes = math.min(size, PROBES)
    node = look(search, first, size, seed % size, math.floor(size / probes), probes)
    first = first + size
  end
  return node
end

-- Reached only when every window seems full, so it reads no more than is stored.
local function scan(search, count, seed)
  for done = 0, count - 1, BATCH do
    local node = look(search, 0, count, seed % count + done, 1, math.min(BATCH, count - done))
    if node then
      return node
    end
  end
end

-- A free node; or nil, and the held one whose grant ends first.
local function choose()
  local choices, count = read_choices()
  local search = {choices = choices, wanted = math.max(tick, floor),
    free = {mark = math.huge}, held = {mark = math.huge}}
  local seed = tonumber(string.sub(redis.sha1hex(token), 1, 8), 16)
  local node = probe(search, count, seed) or count > FIRST_WINDOW and scan(search, count, seed)
  return node or search.free.node, search.held.node
end

-- Operations

local function extend(grant, holder_token)
  grant.mark = math.max(grant.mark, limit_for(lease_ms))
  write_grant(grant, holder_token)
  return reply(GRANTED, grant)
end

local function acquire()
  local held = redis.call('HGET', key, 't:' .. token)
  if held then
    local grant = read_grant(stored_number(held))
    return grant.token == token and extend(grant, token) or damaged()
  end
  local node, first_to_end = choose()
  if not node then
    return reply(TAKEN, read_grant(first_to_end))
  end
  local grant = read_grant(node)
  grant.start, grant.mark = math.max(tick, grant.mark, floor), limit_for(lease_ms)
  grant.holder = ARGV[10]
  if grant.start >= grant.mark then
    return reply(EMPTY, grant)
  end
  write_grant(grant, token)
  return reply(GRANTED, grant)
end

local function renew_or_release()
  local new_token, grant = ARGV[10], read_grant(tonumber(ARGV[11]))
  if grant.token ~= token and grant.token ~= new_token then
    return reply(LOST)
  elseif operation == 'renew' then
    return extend(grant, new_token)
  end
  grant.mark = math.min(grant.mark, math.max(tick, grant.start))
  write_grant(grant, nil)
  return reply(RELEASED, grant)
end

-- Writes may have been lost. The new floor stands for every mark, so the nodes' fields can go.
local function start_afresh()
  floor = math.max(highest_mark(math.huge), limit_for(math.max(lease_ms, asked_lease_ms)))
  local description = redis.call('HGET', key, 'description') or ARGV[4]
  redis.call('DEL', key)
  redis.call('HSET', key, 'version', '1', 'description', description, 'incarnation', incarnation,
    'floor', digits(floor), 'lease_ms', digits(lease_ms))
end

if header[2] ~= incarnation then
  start_afresh()
end
if operation ~= 'release' and asked_lease_ms ~= lease_ms then
  if highest_mark(now) > now then
    return reply(DIFFERS)
  end
  lease_ms = asked_lease_ms
  redis.call('HSET', key, 'lease_ms', digits(lease_ms))
end
return operation == 'acquire' and acquire() or renew_or_release()
