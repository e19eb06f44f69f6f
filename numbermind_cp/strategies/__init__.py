"""`strategy`: the best way to play a game to its end."""
