local bag = require "scripts.bag"
local progress = require "scripts.progress"

local goblins = data.quests.goblins
local elder = {}

local function page(text, choice)
  return { text = text, choices = { choice } }
end

function elder.reply(hero, choice)
  if choice == "accept" then
    hero.quests.goblins = 0
  elseif choice == "reward" then
    hero.quests.goblins = "done"
    hero.gold = hero.gold + goblins.gold
    bag.add(hero, goblins.item)
  end
  progress.refresh(hero)

  local count = hero.quests.goblins
  if not count then
    return page(("Goblins have camped at the end of the east road. Will you drive off %d of them?"):format(goblins.count),
      { id = "accept", text = "I will" })
  elseif count == "done" then
    return page("The village sleeps well, thanks to you.")
  elseif count < goblins.count then
    return page("Take a friend, and buy a sword first. The slimes on the way are poisonous.")
  end
  return page("The road is safe again! Take this.",
    { id = "reward", text = ("%s and %d gold"):format(goblins.item, goblins.gold) })
end

return elder
