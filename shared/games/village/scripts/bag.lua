-- A hero's bag is a table of counts, by the items' names.
local bag = {}

function bag.add(hero, item)
  hero.bag[item] = (hero.bag[item] or 0) + 1
end

-- False if the hero has none.
function bag.take(hero, item)
  local count = hero.bag[item]
  if not count then return false end
  hero.bag[item] = count > 1 and count - 1 or nil
  return true
end

return bag
