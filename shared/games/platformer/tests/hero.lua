return {
  ["holding jump goes higher than tapping it"] = function()
    local hero = join("Ada")
    local function rise(start)
      wait_until(function() return hero.state == "idle" end)
      local ground = hero.y
      start(hero, "jump")
      wait_until(function() return hero.state == "fall" end)
      return hero.y - ground
    end
    local tapped = rise(press)
    expect(rise(hold), ">", tapped + 0.5)
  end,

  ["a slime pays whoever kills it"] = function()
    local hero = join("Ada")
    wait(0.5)
    local slime = spawn("slime", hero.x + 1.2, hero.y, { speed = 0, bounty = 7 })
    slime.hp = 1
    press(hero, "attack")
    wait(0.5)
    expect(slime.state, "dead")
    expect(hero.score, 7)
  end,

  ["a heart heals"] = function()
    local hero = join("Ada")
    hero.hp = 30
    spawn("heart", hero.x, hero.y)
    wait(0.1)
    expect(hero.hp, 70)
  end,
}
