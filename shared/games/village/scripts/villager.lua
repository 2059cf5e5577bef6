---@type Script
return {
  on_touch = function(self, other)
    other:announce{ who = "self", text = self.title .. " would like to talk" }
  end,
}
