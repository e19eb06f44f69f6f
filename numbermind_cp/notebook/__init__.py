"""Puzzles and results as tables: HTML for a notebook, and pandas DataFrames."""
