// What a fleet keeps in Redis, as the Lua that changes it. Each script is atomic, and takes the
// prefix of the game's keys and the calling server's id first.
//
//   server:ID     what the server says of itself, as JSON. It expires.
//   room:NAME     its server's id, a space, and its listing as JSON. It expires.
//   servers       ids, by when they expire
//   listed        the names of public rooms, by when they expire
//   free:V        the servers of protocol version V that take players, by their free seats
//   vacancies:V   the same, by the free seats of rooms that strangers are put in
//   packed:V      those of them that are to be filled one by one, by their players
//
// save_scripts.h has the keys of saved progress.
#pragma once

#include <string>

namespace statecraft::redis_scripts {

inline std::string Script(const char* body) {
  return std::string(R"lua(
    local prefix, self = ARGV[1], ARGV[2]
    local life = 5000
    local function now()
      local time = redis.call('TIME')
      return time[1] * 1000 + math.floor(time[2] / 1000)
    end
    local function server(id) return id and redis.call('GET', prefix .. 'server:' .. id) end
    -- The id and the record of the living server that has a room.
    local function owner(name)
      local id = string.match(redis.call('GET', prefix .. 'room:' .. name) or '', '^%x+')
      local record = server(id)
      return record and id, record
    end
  )lua") +
         body;
}

/// Version, record, free seats, vacancies and, only if it is to be packed, its players. Returns the
/// record of each server.
inline const std::string& Beat() {
  static const std::string script = Script(R"lua(
    local time = now()
    redis.call('SET', prefix .. 'server:' .. self, ARGV[4], 'PX', life)
    for pool, score in pairs({['free:'] = ARGV[5], ['vacancies:'] = ARGV[6], ['packed:'] = ARGV[7]}) do
      redis.call('ZADD', prefix .. pool .. ARGV[3], score, self)
      redis.call('PEXPIRE', prefix .. pool .. ARGV[3], life)
    end
    redis.call('ZADD', prefix .. 'servers', time + life, self)
    redis.call('PEXPIRE', prefix .. 'servers', life)
    redis.call('ZREMRANGEBYSCORE', prefix .. 'servers', 0, time)
    redis.call('ZREMRANGEBYSCORE', prefix .. 'listed', 0, time)
    local records = {}
    for _, id in ipairs(redis.call('ZRANGE', prefix .. 'servers', 0, 1023)) do
      records[#records + 1] = server(id) or nil
    end
    return records
  )lua");
  return script;
}

/// A name and a listing for each room. The listing is empty for one that is private, and "gone" for
/// one that has closed. Returns the names that another server has.
inline const std::string& Publish() {
  static const std::string script = Script(R"lua(
    local lost, expiry = {}, now() + life
    for i = 3, #ARGV, 2 do
      local name, listing = ARGV[i], ARGV[i + 1]
      if (owner(name) or self) ~= self then
        lost[#lost + 1] = name
      elseif listing == 'gone' then
        -- The name is left to expire, as a player may have just been sent here to use it.
        redis.call('ZREM', prefix .. 'listed', name)
      else
        redis.call('SET', prefix .. 'room:' .. name, self .. ' ' .. listing, 'PX', life)
        if listing ~= '' then redis.call('ZADD', prefix .. 'listed', expiry, name) end
      end
    end
    redis.call('PEXPIRE', prefix .. 'listed', life)
    return lost
  )lua");
  return script;
}

/// Version, what is wanted (find, open, any, new or watch), a room's name, the size of a room.
/// Returns the record of the server to go to, or nothing for this one.
inline const std::string& Place() {
  static const std::string script = Script(R"lua(
    local wanted, name = ARGV[4], ARGV[5]
    local free, vacancies = prefix .. 'free:' .. ARGV[3], prefix .. 'vacancies:' .. ARGV[3]
    local function answer(id, record)
      if not id then return {} end
      redis.call('ZADD', free, 'XX', 'INCR', -1, id)
      return id == self and {} or {record}
    end
    -- The living server with the highest score above 0, and this one on a tie.
    local function best(pool)
      while true do
        local top = redis.call('ZREVRANGE', pool, 0, 0, 'WITHSCORES')
        if #top == 0 or tonumber(top[2]) <= 0 then return end
        local id = redis.call('ZSCORE', pool, self) == top[2] and self or top[1]
        local record = server(id)
        if record then return id, record end
        redis.call('ZREM', pool, id)
      end
    end
    -- The fullest of the packed servers that has seats for a whole room.
    local function fullest()
      local packed = prefix .. 'packed:' .. ARGV[3]
      for _, id in ipairs(redis.call('ZREVRANGE', packed, 0, -1)) do
        local record = server(id)
        if not record then
          redis.call('ZREM', packed, id)
        elseif tonumber(redis.call('ZSCORE', free, id) or 0) >= tonumber(ARGV[6]) then
          redis.call('ZINCRBY', packed, 1, id)
          return id, record
        end
      end
    end

    if wanted == 'watch' then
      local busiest = redis.call('ZRANGEBYSCORE', free, 1, '+inf', 'LIMIT', 0, 1)[1]
      local record = server(busiest)
      return answer(record and busiest, record)
    end
    local id, record
    if wanted == 'any' then
      id, record = best(vacancies)
      if id then redis.call('ZINCRBY', vacancies, -1, id) end
    elseif wanted ~= 'new' then
      id, record = owner(name)
      if id then redis.call('PEXPIRE', prefix .. 'room:' .. name, life) end
    end
    if id or wanted == 'find' then return answer(id, record) end

    id, record = fullest()
    if not id then id, record = best(free) end
    if wanted == 'open' then redis.call('SET', prefix .. 'room:' .. name, (id or self) .. ' ', 'PX', life) end
    if id and wanted == 'any' then redis.call('ZINCRBY', vacancies, ARGV[6] - 1, id) end
    return answer(id, record)
  )lua");
  return script;
}

/// How many. Returns listings.
inline const std::string& List() {
  static const std::string script = Script(R"lua(
    local listings = {}
    for _, name in ipairs(redis.call('ZREVRANGE', prefix .. 'listed', 0, ARGV[3] - 1)) do
      if owner(name) then
        listings[#listings + 1] = string.match(redis.call('GET', prefix .. 'room:' .. name), ' (.+)')
      end
    end
    return listings
  )lua");
  return script;
}

/// Its rooms' names are free at once.
inline const std::string& Leave() {
  static const std::string script =
      Script("return {redis.call('DEL', prefix .. 'server:' .. self)}");
  return script;
}

}  // namespace statecraft::redis_scripts
