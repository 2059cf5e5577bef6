local bag = require "scripts.bag"

---@type Script
return {
  on_touch = function(self, hero)
    if hero ~= self.owner then return end
    hero.gold = hero.gold + self.gold
    if self.item ~= "" then
      bag.add(hero, self.item)
      hero:announce{ who = "self", text = "Found: " .. self.item }
    end
    hero:emit{ name = "loot", value = self.gold }
    self:remove()
  end,
}
