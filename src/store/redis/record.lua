-- What every script starts with; the build puts this before each.
-- KEYS[1] is the record, a hash. ARGV[1] is the server's run_id, and ARGV[2] the number of
-- replicas that must confirm a write.
--
-- Redis does not undo a script that fails, so each checks what it has read before it writes.

local key = KEYS[1]

local function damaged()
  error('SLEET_DAMAGED')
end

-- Numbers are doubles, exact below 2^53, but Lua's own conversion keeps only 14 digits.
local function digits(number)
  return string.format('%d', number)
end

local function stored_number(text)
  return text and tonumber(text) or damaged()
end

-- Whether there is a record, given its version field.
local function exists(version)
  if version == '1' then
    return true
  elseif version and stored_number(version) > 1 then
    error('SLEET_TOO_NEW')
  elseif version or redis.call('EXISTS', key) == 1 then
    damaged()
  end
  return false
end

-- WAIT alone is not enough. An old primary grants for as long as it keeps its replicas, so the new
-- one must not reckon what may have been granted until they have come over.
local function require_replicas(info)
  local _, online = string.gsub(info, 'state=online', '')
  if online < tonumber(ARGV[2]) then
    error('SLEET_FEW_REPLICAS')
  end
end

-- It changes whenever writes may have been lost: run_id at a restart, and master_replid at a
-- promotion, also of a server that was the primary before.
local function current_incarnation()
  local info = redis.call('INFO', 'replication')
  -- Even a replica that accepts writes must grant nothing.
  if not string.find(info, 'role:master', 1, true) then
    error('READONLY')
  end
  if ARGV[2] ~= '0' then
    require_replicas(info)
  end
  local _, label_end = string.find(info, 'master_replid:', 1, true)
  return ARGV[1] .. ' ' .. string.sub(info, label_end + 1, label_end + 40)
end

local function clock_ms()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

