return {
  ["a skeleton comes for a hero, and hurts"] = function()
    local hero = join("Ada")
    spawn("skeleton", hero.x + 2, hero.y)
    wait_until(function() return hero.hp < hero.max_hp end)
    expect(hero.attacker.kind, "skeleton")
  end,

  ["a fallen hero comes back whole"] = function()
    local hero = join("Ada")
    hero.hp = 0
    wait(0.1)
    expect(hero.state, "dead")
    wait_until(function() return not hero.dead end)
    expect(hero.hp, hero.max_hp)
  end,
}
