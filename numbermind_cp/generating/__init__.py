"""The parts of `generate`: drawing clues, pruning them, and swapping them for fewer.

Every choice rests on the seed, on whole numbers and on exact verdicts. Which solution a solver
meets first may save work, but never decides anything: it differs from one machine to the next.
"""
