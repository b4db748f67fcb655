-- What every call needs. `script.py` joins this to reads.lua or writes.lua, and the server runs the whole as one step.

local key = {
  state = KEYS[1],       -- hash: the lease, and the latest loss of records
  events = KEYS[2],      -- stream: an entry's id is its revision
  kept = KEYS[3],        -- hash: the open escalations and the verdicts that count, by revision
  sessions = KEYS[4],    -- hash: what each session last said
  live = KEYS[5],        -- sorted set: when each session ends
  inboxes = KEYS[6],     -- set: the names of the inboxes
  readers = KEYS[7],     -- set: those who have read a message
  moved = KEYS[8],       -- hash: what `coord move` has copied
  broadcast = KEYS[9],   -- stream: an entry's id is its position
  named = KEYS[10],      -- stream: the inbox of the reader's own name
  direct = KEYS[11],     -- stream: the inbox of the reader's tool, or of a message's recipient
  marks = KEYS[12],      -- hash: how far each session of that reader or recipient has read
  done = KEYS[13],       -- string: this request's result, once it has one
}
local request = cjson.decode(ARGV[1])
local operations = {}
local BOXES = {'named', 'direct', 'broadcast'}

local clock = redis.call('TIME')
local now_text = string.format('%s.%06d', clock[1], clock[2])
local now = tonumber(now_text)

local function entry_id(number)
  return string.format('%d-0', number)
end

-- The number and time of a stream's last entry.
local function last_of(stream)
  local entry = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', 1)[1]
  if not entry then
    return 0, '0'
  end
  return tonumber(string.match(entry[1], '%d+')), entry[2][2]
end

-- Whether the server lacks the last event that the caller saw, and nobody has reported that yet.
local function has_lost_records()
  local seen_revision, seen_at = request.seen[1], request.seen[2]
  local reported_at = redis.call('HGET', key.state, 'loss_reported_at')
  if seen_revision == 0 or (reported_at and tonumber(reported_at) > tonumber(seen_at)) then
    return false
  end
  local entry = redis.call('XRANGE', key.events, entry_id(seen_revision), entry_id(seen_revision))[1]
  if entry then
    -- After a loss, another event may have been given the same revision.
    return entry[2][2] ~= seen_at
  end
  -- An old event may just have been trimmed.
  return seen_revision > last_of(key.events)
end

local function is_live(session_id)
  return tonumber(redis.call('ZSCORE', key.live, session_id) or 0) > now
end

local function no_marks()
  return {named = 0, direct = 0, broadcast = 0}
end

local function furthest_of(one, other)
  local marks = {at = now}
  for _, box in ipairs(BOXES) do
    marks[box] = math.max(one[box], other[box])
  end
  return marks
end

-- A session's own marks. A new one goes on from where the ended ones stopped.
local function marks_of(session_id)
  local own = redis.call('HGET', key.marks, session_id)
  if own then
    return cjson.decode(own)
  end
  local furthest = no_marks()
  local all = redis.call('HGETALL', key.marks)
  for at = 1, #all, 2 do
    if not is_live(all[at]) then
      furthest = furthest_of(furthest, cjson.decode(all[at + 1]))
    end
  end
  return furthest
end

local function reply(result, is_lost)
  local revision, posted_at = last_of(key.events)
  return {now_text, revision, posted_at, is_lost, result}
end
