"""The parts of `explain`: conflicts, repairs and redundant clues."""
