"""From a Puzzle to a Model, and from a Model to what each solver reads."""
