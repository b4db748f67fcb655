-- The operations that change nothing.

function operations.exists()
  return redis.call('EXISTS', key.state, key.events, key.sessions)
end

function operations.events()
  return redis.call('XRANGE', key.events, entry_id(request.after + 1), '+', 'COUNT', request.count)
end

function operations.recent()
  return redis.call('XREVRANGE', key.events, '+', '-', 'COUNT', request.count)
end

function operations.kept()
  return redis.call('HGETALL', key.kept)
end

function operations.sessions()
  local found = {}
  for _, session_id in ipairs(redis.call('ZRANGEBYSCORE', key.live, '(' .. now_text, '+inf')) do
    table.insert(found, redis.call('HGET', key.sessions, session_id) or '')
  end
  return found
end

function operations.session()
  return redis.call('HGET', key.sessions, request.session_id)
end

function operations.lease()
  return redis.call('HGET', key.state, 'lease')
end

function operations.unread()
  local marks = no_marks()
  if not request.from_start then
    marks = marks_of(request.session_id)
  end
  local boxes = {}
  for _, box in ipairs(BOXES) do
    local start = marks[box]
    table.insert(boxes, {start, redis.call('XRANGE', key[box], entry_id(start + 1), '+')})
  end
  return boxes
end

function operations.inbox()
  return redis.call('XRANGE', key.direct, '-', '+')
end

function operations.inboxes()
  return redis.call('SMEMBERS', key.inboxes)
end

function operations.readers()
  return redis.call('SMEMBERS', key.readers)
end

function operations.marks()
  return redis.call('HGETALL', key.marks)
end

return reply(operations[request.operation](), has_lost_records())
