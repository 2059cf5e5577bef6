-- What docs/scripts.md gives a game's scripts and its tests.
std = "lua54"
read_globals = { "data", "room" }
files["shared/games/*/tests"] = {
  read_globals = {
    "aim", "all", "click", "command", "expect", "hold", "join", "messages", "player", "press", "release",
    "saved", "spawn", "stick", "wait", "wait_until",
  },
}
max_line_length = 130
