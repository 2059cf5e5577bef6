-- A hero on the empty road, who lands no critical hits.
local function hero_at(x, name, saves)
  local hero = join(name or "Ada", saves)
  hero:place(x, 4)
  hero.critical_chance = 0
  return hero
end

local function swing_at(hero, monster)
  local hp = monster.hp
  press(hero, "attack")
  wait_until(function() return monster.hp < hp end, 1)
  return hp - monster.hp
end

return {
  ["damage is attack less defence"] = function()
    local ada = hero_at(25)
    expect(swing_at(ada, spawn("goblin", 26.4, 4)), 10 - 4)
  end,

  ["a critical hit doubles the attack"] = function()
    local ada = hero_at(25)
    ada.critical_chance = 1
    expect(swing_at(ada, spawn("goblin", 26.4, 4)), 20 - 4)
  end,

  ["two blows in one step both count"] = function()
    local ada, bo = hero_at(25), hero_at(25, "Bo", { weapon = "Iron sword" })
    local goblin = spawn("goblin", 26.4, 4)
    press(bo, "attack")
    expect(swing_at(ada, goblin), 6 + 12)
  end,

  ["poison drains 12 hp, from a monster as from a hero"] = function()
    local ada, goblin = hero_at(25), all("goblin")[1]
    ada.poison, goblin.poison = true, true
    wait(5)
    expect(ada.hp, 88)
    expect(goblin.hp, 48)
    expect(messages(ada), { "You are poisoned" })
  end,

  ["an antidote ends it"] = function()
    local ada = hero_at(25, "Ada", { bag = { Antidote = 1 } })
    expect(command(ada, "use", "Antidote"), "you are not poisoned")
    ada.poison = true
    wait(1)
    expect(command(ada, "use", "Antidote"), nil)
    wait(3)
    expect(ada.hp, 97)
    expect(ada.bag, {})
  end,

  ["slow wears off"] = function()
    local ada = hero_at(1)
    ada.slow = true
    hold(ada, "right")
    wait(1)
    expect(ada.vx, 6.5 * 0.4)
    wait(2.5)
    expect(ada.vx, 6.5)
  end,

  ["loot is for the killer, and credit for all who are near"] = function()
    local ada, bo = hero_at(25), hero_at(22, "Bo")
    local slime = spawn("slime", 26.4, 4)
    slime.hp = 1
    swing_at(ada, slime)
    wait(0.5)
    local loot = all("loot")[1]
    bo:place(loot.x, loot.y)
    wait(0.1)
    expect({ bo.gold, bo.xp }, { 15, 10 })
    ada:place(loot.x, loot.y)
    wait(0.1)
    expect(ada.gold, ">", 15)
    expect(loot.present, false)
  end,

  ["a level raises health, and fills it"] = function()
    local ada = hero_at(25, "Ada", { xp = 35 })
    local slime = spawn("slime", 26.4, 4)
    slime.hp, ada.hp = 1, 50
    swing_at(ada, slime)
    expect({ ada.level, ada.hp, ada.max_hp, ada.attack }, { 2, 120, 120, 12 })
    expect(join("Bo", saved(ada)).hp, 120)
  end,
}
