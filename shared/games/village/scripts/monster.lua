local progress = require "scripts.progress"

local function roll_item(drops)
  for _, drop in ipairs(drops) do
    if math.random() < drop.chance then return drop.item end
  end
  return ""
end

---@type Script
return {
  on_death = function(self, killer)
    if not killer then return end
    local about = data.monsters[self.kind]
    local gold = math.random(about.gold[1], about.gold[2])
    self:spawn{ kind = "loot", owner = "attacker", params = { gold = gold, item = roll_item(about.drops) } }
    -- The loot is the killer's, but all who are near share the credit.
    for _, hero in ipairs(self:find("players", 12)) do
      progress.add_xp(hero, about.xp)
      progress.count_kill(hero, self.kind)
    end
  end,
}
