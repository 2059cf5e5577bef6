local bag = require "scripts.bag"
local progress = require "scripts.progress"
local conversations = { merchant = require "scripts.shop", elder = require "scripts.quest" }

-- Has the nearest villager reply to a choice. Returns why not, if the choice is refused.
local function converse(hero, choice)
  local villager = hero:find("villager", 3)[1]
  if choice == "bye" or not villager then
    hero.dialogue = {}
    return
  end
  local page, refusal = conversations[villager.kind].reply(hero, choice)
  if not page then return refusal end
  page.speaker = villager.title
  table.insert(page.choices, { id = "bye", text = "Goodbye" })
  hero.dialogue = page
end

local function use(hero, name)
  local item = data.items[name] or {}
  if item.slot then
    if hero[item.slot] ~= "" then bag.add(hero, hero[item.slot]) end
    hero[item.slot] = name
    progress.refresh(hero)
  elseif item.heals then
    if hero.hp == hero.max_hp then return "you are not hurt" end
    hero.hp = hero.hp + item.heals
  elseif item.cures then
    if not hero:in_state("poisoned") then return "you are not poisoned" end
    hero.cure = true
  else
    return "the merchant would buy that"
  end
  bag.take(hero, name)
end

---@type Script
return {
  on_spawn = progress.refresh,

  on_command = function(self, command)
    if command.name == "use" then return use(self, command.argument) end
    return converse(self, command.argument)
  end,

  greet = function(self) converse(self, "hello") end,

  has_said_goodbye = function(self) return next(self.dialogue) == nil end,
}
