"""`play`: a game, turn by turn."""
