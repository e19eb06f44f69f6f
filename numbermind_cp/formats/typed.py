"""One score, or one clue, as a player types it during a game."""

from ..puzzle import Clue, Puzzle
from ..puzzle.scores import Score
from ..runtime.errors import InputError
from .draft import Draft, Rules, quoted
from .lines import read_lines
from .plain import declared_clue
from .score_words import accept, read_score
from .source import normalised


def typed_score(text: str, puzzle: Puzzle) -> Score:
    """From text like `2`, `7,5`, `1 2`, `1A2B` or `1 bull 2 cows`."""
    rules = _rules_of(puzzle)
    scored = read_score(normalised(text), rules.feedback, rules.marked)
    if scored is None or scored.unknown:
        raise InputError(f"{quoted(text)} is no score like {'1 2' if rules.two_counts else '2'}")
    return accept(scored, Draft(rules), "the reply")


def typed_clue(text: str, puzzle: Puzzle) -> Clue:
    """From a line like `1234 1 2`, `red, tan 1` or `Ann=Ed 1`. `with_clues` then checks it."""
    rules = _rules_of(puzzle)
    clue = declared_clue(1, text.strip(), rules)
    keep = "".join([*puzzle.alphabet, *rules.positions])
    clues = [clue] if clue else read_lines([(1, normalised(text, keep))], rules).clues
    if not clues:
        raise InputError(f"{quoted(text)} is not a guess followed by its score")
    return clues[0]._replace(line=None)


def _rules_of(puzzle: Puzzle) -> Rules:
    """Exact feedback is left unstated, since stating it would excuse any word beside a count."""
    keywords = {
        "symbols": puzzle.symbols,
        "length": puzzle.length,
        "positions": puzzle.positions,
        "feedback": puzzle.feedback != "exact" and puzzle.feedback,
        "points": puzzle.points or (puzzle.penalty and 1),
    }
    return Rules({key: value for key, value in keywords.items() if value})
