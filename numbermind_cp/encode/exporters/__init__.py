"""Write a Model in other solvers' formats. Each format is a module with an `export` in it."""

FORMATS = ("dimacs", "opb", "lp", "cpsat", "minizinc")
