"""The Model: how a Puzzle is lowered to it, and how presolve reduces it."""
