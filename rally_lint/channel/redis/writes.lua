-- The operations that change the channel. These limits bound the server's memory.

local EVENTS_KEPT = 100000
local MESSAGES_KEPT = 10000
local PRESENCE_SECONDS = 15 * 60
local ENDED_SESSION_SECONDS = 7 * 86400
local RESULT_SECONDS = 15 * 60
-- The marks of all forgotten sessions are kept as one, under an id that no session can have.
local FORGOTTEN = ''

-- A record that is moved from a folder keeps its time.
local written_at = request.written_at or now_text

-- Puts fields in front of a JSON object's own. Decoding a record here would round its numbers.
local function with_fields(fields, record)
  return '{' .. fields .. ',' .. string.sub(record, 2)
end

local function append(stream, number, record, kept)
  redis.call('XADD', stream, 'MAXLEN', '~', kept, entry_id(number), 'at', now_text, 'record', record)
end

local function post(event, revision)
  revision = revision or last_of(key.events) + 1
  local record = with_fields(string.format('"ts":%s,"revision":%d', written_at, revision), event.record)
  append(key.events, revision, record, EVENTS_KEPT)
  if event.matters then
    redis.call('HSET', key.kept, revision, record)
  end
  if event.acknowledges and event.acknowledges == redis.call('HGET', key.state, 'open_loss') then
    redis.call('HDEL', key.state, 'open_loss')
  end
  return revision
end

local function store_marks(session_id, marks)
  marks.at = now
  redis.call('HSET', key.marks, session_id, cjson.encode(marks))
end

local function deliver(message)
  if request.to_session then
    -- Or it would later go on from another session, which passed over this message.
    store_marks(request.to_session, marks_of(request.to_session))
  end
  redis.call('SADD', key.inboxes, request.inbox)
  append(key.direct, last_of(key.direct) + 1, with_fields('"ts":' .. written_at, message), MESSAGES_KEPT)
end

local function forget_session(session_id)
  redis.call('HDEL', key.sessions, session_id)
  redis.call('ZREM', key.live, session_id)
end

-- What the session does not say stays as it was. Each heartbeat also clears away a few long-ended sessions.
local function heartbeat(said)
  local session = cjson.decode(redis.call('HGET', key.sessions, said.session_id) or '{}')
  for name, value in pairs(said) do
    session[name] = value
  end
  session.ends_at = now + PRESENCE_SECONDS
  redis.call('HSET', key.sessions, said.session_id, cjson.encode(session))
  redis.call('ZADD', key.live, session.ends_at, said.session_id)
  for _, old in ipairs(redis.call('ZRANGEBYSCORE', key.live, 0, now - ENDED_SESSION_SECONDS, 'LIMIT', 0, 4)) do
    forget_session(old)
  end
end

local function merge_old_marks()
  for _, session_id in ipairs(redis.call('HRANDFIELD', key.marks, 4)) do
    local marks = cjson.decode(redis.call('HGET', key.marks, session_id))
    local is_old = marks.at < now - ENDED_SESSION_SECONDS and redis.call('HEXISTS', key.sessions, session_id) == 0
    if is_old and session_id ~= FORGOTTEN then
      store_marks(FORGOTTEN, furthest_of(marks, marks_of(FORGOTTEN)))
      redis.call('HDEL', key.marks, session_id)
    end
  end
end

-- An escalation tells every clone, also one that never saw the lost records. The lease may be stale, so it goes.
local function report_loss()
  local revision = math.max(request.seen[1], (last_of(key.events))) + 1
  local is_accepted = request.event and request.event.accepts_loss
  post({record = request.loss_report, matters = not is_accepted}, revision)
  redis.call('HSET', key.state, 'loss_reported_at', now_text)
  if not is_accepted then
    redis.call('HSET', key.state, 'open_loss', revision)
  end
  redis.call('HDEL', key.state, 'lease')
end

function operations.heartbeat()
  return 0
end

function operations.leave()
  forget_session(request.session_id)
  return 0
end

function operations.post()
  return post(request.event)
end

function operations.drop()
  for _, revision in ipairs(request.revisions) do
    redis.call('HDEL', key.kept, revision)
  end
  return 0
end

function operations.send()
  deliver(request.message)
  return {post(request.event), request.message_id}
end

function operations.mark_read()
  local before = marks_of(request.session.session_id)
  local marks = furthest_of(before, request.marks)
  for _, box in ipairs(BOXES) do
    -- Marks from before a loss would be past the end, and hide what comes next.
    marks[box] = math.min(marks[box], (last_of(key[box])))
  end
  store_marks(request.session.session_id, marks)
  redis.call('SADD', key.readers, request.reader)
  merge_old_marks()
  return {before.named, before.direct, before.broadcast}
end

-- `expected` is the SHA-1 of the lease that the caller decided on, by this server's clock.
function operations.change_lease()
  if redis.call('HEXISTS', key.state, 'open_loss') == 1 then
    return 'lost'
  end
  local present = redis.sha1hex(redis.call('HGET', key.state, 'lease') or '')
  if present ~= request.expected or now > request.decided_until then
    return 'changed'
  end
  if request.lease == '' then
    redis.call('HDEL', key.state, 'lease')
  else
    redis.call('HSET', key.state, 'lease', request.lease)
  end
  post(request.event)
  return 'done'
end

-- Copies an event or a message from a folder, unless it has been copied before.
function operations.copy()
  local before = redis.call('HGET', key.moved, request.origin)
  if before then
    return {tonumber(before), false}
  end
  if request.message then
    deliver(request.message)
  end
  local revision = post(request.event)
  redis.call('HSET', key.moved, request.origin, revision)
  return {revision, true}
end

if has_lost_records() then
  report_loss()
end
-- A request that comes again, because its reply was lost, gets the first one's result.
local earlier = redis.call('GET', key.done)
if earlier then
  return reply(cjson.decode(earlier), false)
end
redis.call('HSETNX', key.state, 'created_at', now_text)
if request.session then
  heartbeat(request.session)
end
local result = operations[request.operation]()
if result ~= 0 then
  redis.call('SET', key.done, cjson.encode(result), 'EX', RESULT_SECONDS)
end
return reply(result, false)
