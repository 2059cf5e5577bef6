---@type Script
return {
  on_strike = function(self, hit)
    if math.random() < self.critical_chance then
      hit.damage = 2 * hit.damage
      self:emit{ name = "critical", value = hit.damage }
    end
    if self.inflicts ~= "" then hit.to:signal{ trigger = self.inflicts } end
  end,

  on_hit = function(self, hit)
    hit.damage = math.max(hit.damage - self.defence, 1)
  end,
}
