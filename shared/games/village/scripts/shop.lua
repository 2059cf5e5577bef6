local bag = require "scripts.bag"

local function offer(verb, item, price)
  return { id = verb .. " " .. item, text = item, detail = price .. " gold" }
end

local function worth(item)
  return data.items[item].price // 2
end

local function buying(text)
  local choices = {}
  for _, item in ipairs(data.shop.stock) do table.insert(choices, offer("buy", item, data.items[item].price)) end
  return { text = text, choices = choices }
end

local function selling(hero, text)
  local choices = {}
  for item in pairs(hero.bag) do table.insert(choices, offer("sell", item, worth(item))) end
  return { text = #choices > 0 and text or "Your bag is empty.", choices = choices }
end

local shop = {}

-- The server takes only the choices that are on the hero's screen.
function shop.reply(hero, choice)
  local verb, item = choice:match("^(%a+) (.+)$")
  if choice == "buy" then
    return buying("All of it is good, and most of it is new.")
  elseif choice == "sell" then
    return selling(hero, "Let me see what you have.")
  elseif verb == "buy" then
    local price = data.items[item].price
    if hero.gold < price then return nil, ("that costs %d gold, and you have %d"):format(price, hero.gold) end
    hero.gold = hero.gold - price
    bag.add(hero, item)
    return buying("It is in your bag. Anything else?")
  elseif verb == "sell" then
    if not bag.take(hero, item) then return nil, "you no longer have that" end
    hero.gold = hero.gold + worth(item)
    return selling(hero, "Done. Anything else?")
  end
  return {
    text = ("Welcome, %s!"):format(hero.name),
    choices = { { id = "buy", text = "Show me your wares" }, { id = "sell", text = "I have things to sell" } },
  }
end

return shop
