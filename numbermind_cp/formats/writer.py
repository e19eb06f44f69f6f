"""The product's own file form."""

from collections.abc import Iterable, Iterator
from math import ceil, floor

from ..puzzle import Puzzle, require_puzzle
from ..puzzle.alphabet import describe_alphabet
from ..puzzle.clues import Pairs
from ..puzzle.rules import Constraint
from ..puzzle.scores import Counts, OutOf, Percent, Range, Score, write_score
from ..puzzle.wording import decimal_places, harmless, write_number


def dumps(puzzle: Puzzle) -> str:
    """The text of a puzzle file. Several, joined by an empty line, load as several puzzles."""
    require_puzzle(puzzle)
    lines = list(_rule_lines(puzzle))
    for at, clue in enumerate(puzzle.clues):
        comment = f"  # {harmless(clue.name, len(clue.name))}" if clue.name else ""
        lines.append(f"{_guess(puzzle, at)} {write_score(_score(puzzle, at))}{comment}")
    return "\n".join(lines) + "\n"


def names_both_ways(puzzle: Puzzle) -> int | None:
    """The first clue that, under pairing, names some pair from both of its ends."""
    if puzzle.pairing and puzzle.feedback == "exact":
        place = [puzzle.places.find(name, "a pair") for name in puzzle.alphabet]
        for clue in range(len(puzzle.clues)):
            pairs = {(at, place[symbol]) for at, symbol in puzzle.pairs(clue)}
            if any(one != other and (other, one) in pairs for one, other in pairs):
                return clue
    return None


def _rule_lines(puzzle: Puzzle) -> Iterator[str]:
    remark = " (assumed)" if puzzle.alphabet_assumed else ""
    if isinstance(puzzle.alphabet, str):
        spec = describe_alphabet(puzzle.alphabet)
        plain = all(symbol.isalnum() or symbol in "+-" for symbol in spec)
        yield f"alphabet: {spec}{remark}" if plain else f'alphabet: "{spec}"{remark}'
    else:
        yield f"symbols: {_list(puzzle.alphabet)}{remark}"
    yield f"length: {puzzle.length}"
    if puzzle.positions:
        yield f"positions: {_list(puzzle.positions)}"
    for position, symbols in puzzle.options.items():
        yield f"options {_position(puzzle, position)}: {_list(symbols)}"
    if puzzle.distinct_except:
        free = [_position(puzzle, position) for position in puzzle.distinct_except]
        yield f"distinct: except {', '.join(free)}"
    elif puzzle.distinct:
        yield "distinct: yes"
    for symbol, low, high in puzzle.uses:
        subject = "" if symbol is None else f" {_name(symbol)}"
        yield f"uses{subject}: {low}" + f"-{high}" * (high != low)
    if puzzle.pairing:
        yield "pairing: yes"
    for constraint in puzzle.constraints:
        yield f"constraint: {_constraint(puzzle, constraint)}"
    if puzzle.feedback != "exact":
        yield f"feedback: {puzzle.feedback}"
    if points := puzzle.points or (1,) * (names_both_ways(puzzle) is not None):
        shown = points if len(set(points)) > 1 else points[:1]
        yield "points: " + ", ".join(map(write_number, shown))
    if puzzle.penalty:
        yield f"penalty: {write_number(puzzle.penalty)}"
    if puzzle.candidates is not None and isinstance(puzzle.alphabet, str):
        yield "candidates: " + " ".join(map(str, puzzle.candidates))
    else:
        yield from (f"candidates: {_list(words)}" for words in puzzle.candidates or ())


def _name(text: str) -> str:
    return text if text.isalnum() else '"' + text.replace('"', '""') + '"'


def _list(names: Iterable[str]) -> str:
    return ", ".join(map(_name, names))


def _position(puzzle: Puzzle, position: int) -> str:
    return _name(puzzle.positions[position]) if puzzle.positions else str(position + 1)


def _pair(puzzle: Puzzle, position: int, symbol: str) -> str:
    return f"{_position(puzzle, position)}={_name(symbol)}"


def _guess(puzzle: Puzzle, clue: int) -> str:
    guess = puzzle.clues[clue].guess
    if isinstance(guess, str):
        return guess
    pairs = sorted(puzzle.pairs(clue))
    if isinstance(guess, Pairs) or (puzzle.positions and 0 < len(pairs) <= puzzle.length / 2):
        return " ".join(_pair(puzzle, at, puzzle.alphabet[symbol]) for at, symbol in pairs)
    blank = '""' if "." in puzzle.alphabet else "."
    return ", ".join([_name(symbol) if symbol else blank for symbol in guess])


def _score(puzzle: Puzzle, clue: int) -> Score:
    """The clue's score, or one with the same meaning where its own would not read back."""
    score, scoring = puzzle.clues[clue].matches, puzzle.scoring
    if isinstance(score, int | Counts | Percent):
        return score
    if isinstance(score, Range) and score.high is not None and not puzzle.penalty:
        score = Range(score.low, min(score.high, scoring.total))
    numbers = score if isinstance(score, Range | OutOf) else [score]
    if all(number is None or decimal_places(number) is not None for number in numbers):
        return score
    # `2/3` would mean 2 out of 3, so a ratio becomes the narrow range of decimals around it.
    from fractions import Fraction

    answered = len(puzzle.pairs(clue))
    ends = [scoring.score([tally[clue]], answered) for tally in (puzzle.low, puzzle.high)]
    low, high = sorted(end for end in ends if not isinstance(end, tuple))
    scale = 10 ** (len(str(scoring.step.denominator)) + 1)
    above = Fraction(ceil(high * scale), scale) if puzzle.high[clue] < scoring.most else None
    return Range(Fraction(floor(low * scale), scale), above)


def _constraint(puzzle: Puzzle, constraint: Constraint) -> str:
    terms, low, high = constraint
    row = " ".join(
        ("- " if times < 0 else "+ ") + f"{abs(times)}*" * (abs(times) != 1) + _pair(puzzle, *cell)
        for cell, times in terms.items()
    ).removeprefix("+ ")
    if low is None or high is None:
        return f"{row} <= {high}" if low is None else f"{row} >= {low}"
    return f"{row} == {low}" if low == high else f"{low} <= {row} <= {high}"
