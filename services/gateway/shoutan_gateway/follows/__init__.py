"""Following a player, to be told of each round by WeChat."""
