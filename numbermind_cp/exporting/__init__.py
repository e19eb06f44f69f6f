"""`compile`: a puzzle for other people's solvers."""
