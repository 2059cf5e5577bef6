-- Levels and quests.
local progress = {}

local function xp_to_leave(level)
  return 20 * level * (level + 1)
end

-- Works out all that follows from what is saved.
function progress.refresh(hero)
  local weapon, armour = data.items[hero.weapon] or {}, data.items[hero.armour] or {}
  hero.attack = 8 + 2 * hero.level + (weapon.attack or 0)
  hero.defence = hero.level // 2 + (armour.defence or 0)
  hero.inflicts = weapon.inflicts or ""
  hero.quest = ""
  for name, quest in pairs(data.quests) do
    local count = hero.quests[name]
    if type(count) == "number" then hero.quest = ("%d of %d %s"):format(count, quest.count, name) end
  end
end

function progress.add_xp(hero, xp)
  hero.xp = hero.xp + xp
  hero.score = hero.score + xp
  while hero.xp >= xp_to_leave(hero.level) do
    hero.level = hero.level + 1
    hero.hp = hero.max_hp
    hero:emit{ name = "level_up", value = hero.level }
    hero:announce{ text = ("%s is now level %d"):format(hero.name, hero.level) }
    progress.refresh(hero)
  end
end

function progress.count_kill(hero, kind)
  for name, quest in pairs(data.quests) do
    local count = hero.quests[name]
    if quest.kind == kind and type(count) == "number" and count < quest.count then
      hero.quests[name] = count + 1
      progress.refresh(hero)
    end
  end
end

return progress
