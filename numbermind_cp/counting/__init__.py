"""Counting secrets without listing them, and what follows from the counts."""
