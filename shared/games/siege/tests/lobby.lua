return {
  ["the siege waits until everyone is ready"] = function()
    local ada, bo = join("Ada"), join("Bo")
    expect(command(ada, "ready"), nil)
    wait(5)
    expect(room:in_state("lobby"))
    expect(command(bo, "ready"), nil)
    wait_until(function() return not room:in_state("lobby") end)
    expect(command(player("Ada"), "choose", "mage"), "the siege has begun")
  end,

  ["a player chooses a hero"] = function()
    expect(command(join("Ada"), "choose", "mage"), nil)
    expect(player("Ada").kind, "mage")
  end,
}
