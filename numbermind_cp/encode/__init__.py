"""A Model in the forms that other solvers read."""
