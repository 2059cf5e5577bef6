// How saved progress is kept in Redis, as the Lua that changes it. Each script takes the same first
// arguments as those of scripts.h. PLAYER is a hash of the player's id.
//
//   saved:PLAYER  a hash of saved values, each as JSON
//   about:PLAYER  a hash of the record's `format`, `id`, `changed`, `cleared` and last `writer`.
//                 Without it the format is 1, which has only numbers.
//   lease:PLAYER  the id of the one server that may write those
//   writer:ID     there while that server is alive. It expires.
//   writers       those ids, by when they expire
//   checks:ID     counts that server's checks, so that it notices when Redis has lost data
//   flag:NAME     says that something has been done once
#pragma once

#include <string>

#include "server/redis/scripts.h"

namespace statecraft::redis_scripts {

/// Returns this server's count of checks, and then "aof" or not, and then "evicts" or not.
inline const std::string& CheckSaves() {
  static const std::string script = Script(R"lua(
    redis.call('SET', prefix .. 'writer:' .. self, 1, 'PX', life)
    redis.call('ZREMRANGEBYSCORE', prefix .. 'writers', 0, now())
    redis.call('ZADD', prefix .. 'writers', now() + life, self)
    local checks = redis.call('INCR', prefix .. 'checks:' .. self)
    redis.call('PEXPIRE', prefix .. 'checks:' .. self, 86400000)
    local function says(section, pattern)
      local info = redis.pcall('INFO', section)
      return type(info) == 'string' and string.find(info, pattern)
    end
    local evicts = says('memory', 'maxmemory:[1-9].*maxmemory_policy:allkeys')
    return {checks, says('persistence', 'aof_enabled:1') and 'aof' or '', evicts and 'evicts' or ''}
  )lua");
  return script;
}

/// Returns the ids of the other servers that are alive.
inline const std::string& OtherWriters() {
  static const std::string script = Script(R"lua(
    local others = {}
    for _, id in ipairs(redis.call('ZRANGEBYSCORE', prefix .. 'writers', now(), '+inf')) do
      if id ~= self then others[#others + 1] = id end
    end
    return others
  )lua");
  return script;
}

inline const std::string& StopWriting() {
  static const std::string script = Script(R"lua(
    redis.call('ZREM', prefix .. 'writers', self)
    return {redis.call('DEL', prefix .. 'writer:' .. self, prefix .. 'checks:' .. self)}
  )lua");
  return script;
}

/// A player, and "read", "take" or "insist". Returns nothing if another server has the player, and
/// otherwise the id, `changed`, `cleared`, and then names and values.
inline const std::string& TakeSaves() {
  static const std::string script = Script(R"lua(
    local holder = redis.call('GET', prefix .. 'lease:' .. ARGV[3])
    if holder and holder ~= self and ARGV[4] == 'take' and redis.call('EXISTS', prefix .. 'writer:' .. holder) == 1 then
      return {}
    end
    if ARGV[4] ~= 'read' then redis.call('SET', prefix .. 'lease:' .. ARGV[3], self, 'EX', 86400) end
    local about = redis.call('HMGET', prefix .. 'about:' .. ARGV[3], 'id', 'changed', 'cleared', 'format')
    if (tonumber(about[4]) or 1) > 2 then return redis.error_reply('ERR these saves are from a newer server') end
    if ARGV[4] ~= 'read' and about[2] then redis.call('HSET', prefix .. 'about:' .. ARGV[3], 'writer', self) end
    local answer = {about[1] or '', about[2] or '0', about[3] or '0'}
    for _, word in ipairs(redis.call('HGETALL', prefix .. 'saved:' .. ARGV[3])) do answer[#answer + 1] = word end
    return answer
  )lua");
  return script;
}

/// A player, the id if it is known, `changed`, `cleared`, and then names and values. Returns "ours"
/// or "taken".
inline const std::string& WriteSaves() {
  static const std::string script = Script(R"lua(
    local saved, about, named = prefix .. 'saved:' .. ARGV[3], prefix .. 'about:' .. ARGV[3], {}
    -- The lease may have expired, or been evicted.
    local holder = redis.call('GET', prefix .. 'lease:' .. ARGV[3]) or redis.call('HMGET', about, 'writer')[1]
    if (holder or self) ~= self then return {'taken'} end
    redis.call('SET', prefix .. 'lease:' .. ARGV[3], self, 'EX', 86400)
    for i = 7, #ARGV, 2 do
      redis.call('HSET', saved, ARGV[i], ARGV[i + 1])
      named[ARGV[i]] = true
    end
    for _, name in ipairs(redis.call('HKEYS', saved)) do
      if not named[name] then redis.call('HDEL', saved, name) end
    end
    redis.call('HSET', about, 'changed', ARGV[5], 'cleared', ARGV[6], 'writer', self, 'format', 2)
    if #ARGV == 6 then
      redis.call('HDEL', about, 'id')
    elseif ARGV[4] ~= '' then
      redis.call('HSET', about, 'id', ARGV[4])
    end
    return {'ours'}
  )lua");
  return script;
}

/// A player. The lease says so for a while, so that an earlier holder still cannot write.
inline const std::string& ReleaseSaves() {
  static const std::string script = Script(R"lua(
    if redis.call('GET', prefix .. 'lease:' .. ARGV[3]) == self then
      redis.call('SET', prefix .. 'lease:' .. ARGV[3], 'nobody', 'EX', 86400)
    end
    return {}
  )lua");
  return script;
}

/// A cursor. Returns the next, which is 0 at the end, and then some players.
inline const std::string& ScanSaves() {
  static const std::string script = Script(R"lua(
    local found = redis.call('SCAN', ARGV[3], 'MATCH', prefix .. '*', 'COUNT', 1000)
    local answer = {found[1]}
    for _, key in ipairs(found[2]) do
      answer[#answer + 1] = string.match(key, ':saved:(%x+)$') or string.match(key, ':about:(%x+)$')
    end
    return answer
  )lua");
  return script;
}

/// A name and, to set the flag unless it is set, a value. Returns what it is then.
inline const std::string& Flag() {
  static const std::string script = Script(R"lua(
    if ARGV[4] then redis.call('SET', prefix .. 'flag:' .. ARGV[3], ARGV[4], 'NX') end
    return {redis.call('GET', prefix .. 'flag:' .. ARGV[3]) or ''}
  )lua");
  return script;
}

}  // namespace statecraft::redis_scripts
