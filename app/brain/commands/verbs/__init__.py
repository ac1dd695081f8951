"""One module for each command. Keep heavy imports inside `run`: the bot loads them all."""
