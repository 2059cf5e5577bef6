local function talk_to(kind, hero)
  local villager = all(kind)[1]
  hero:place(villager.x, villager.y)
  wait(0.1)
  press(hero, "talk")
  wait(0.1)
  expect(hero.dialogue.speaker, villager.title)
end

local function answer(hero, ...)
  for _, choice in ipairs{ ... } do expect(command(hero, "answer", choice), nil) end
end

return {
  ["a purchase takes the gold and gives the item"] = function()
    local ada = join("Ada", { gold = 45 })
    talk_to("merchant", ada)
    answer(ada, "buy", "buy Iron sword")
    expect(saved(ada), { gold = 5, bag = { Potion = 1, ["Iron sword"] = 1 } })
    expect(command(ada, "answer", "buy Potion"), "that costs 10 gold, and you have 5")
    expect(command(ada, "answer", "buy Frost blade"), "that is not on offer")
    expect(ada.gold, 5)
  end,

  ["selling pays half"] = function()
    local ada = join("Ada")
    talk_to("merchant", ada)
    answer(ada, "sell", "sell Potion")
    expect({ ada.gold, ada.bag }, { 20, {} })
  end,

  ["walking away ends the talk"] = function()
    local ada = join("Ada")
    talk_to("merchant", ada)
    hold(ada, "left")
    wait(1)
    expect(ada.dialogue, {})
    expect(command(ada, "answer", "buy"), "that is not on offer")
  end,

  ["a new weapon puts the old one in the bag"] = function()
    local ada = join("Ada", { weapon = "Iron sword", bag = { ["Venom blade"] = 1 } })
    expect(ada.attack, 16)
    expect(command(ada, "use", "Venom blade"), nil)
    expect({ ada.attack, ada.inflicts, ada.bag }, { 14, "poison", { ["Iron sword"] = 1 } })
  end,

  ["the quest pays once"] = function()
    local ada = join("Ada", { level = 40 })
    talk_to("elder", ada)
    answer(ada, "accept", "bye")
    for _, goblin in ipairs(all("goblin")) do
      ada:place(goblin.x - 1, goblin.y)
      wait_until(function()
        press(ada, "attack")
        return goblin.dead
      end)
    end
    expect(ada.quest, "3 of 3 goblins")
    talk_to("elder", ada)
    answer(ada, "reward")
    expect(ada.bag["Frost blade"], 1)
    expect(command(ada, "answer", "reward"), "that is not on offer")
    expect(saved(ada).quests, { goblins = "done" })
  end,
}
