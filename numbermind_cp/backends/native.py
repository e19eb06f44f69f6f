"""The reference solver. It reads only the Puzzle, and shares no solving code with the others.

`allowed` holds the symbols that are still possible at each position. For a clue, a position is
*forced* when its only symbol is the guess's, and *open* when that symbol is one of several.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb

from ..puzzle import Clue, Puzzle

Allowed = list[str]
Poll = Callable[[], None]


def secrets(puzzle: Puzzle, branching: str, poll: Poll) -> Iterator[str]:
    """Every secret that fits, each once. `poll` stops the search by raising."""
    if puzzle.candidates is not None:
        yield from (word for word in puzzle.candidates if _word_fits(word, puzzle, poll))
        return
    clues = sorted(puzzle.clues, key=lambda clue: clue.matches, reverse=True)
    stack = [iter([[puzzle.alphabet] * puzzle.length])]
    while stack:
        poll()
        allowed = next(stack[-1], None)
        if allowed is None:
            stack.pop()
        elif _propagate(allowed, clues, puzzle.distinct, poll):
            if all(len(symbols) == 1 for symbols in allowed):
                yield "".join(allowed)
            else:
                stack.append(_branches(allowed, clues, branching, poll))


def _needs(clue: Clue, allowed: Allowed) -> tuple[int, list[int]]:
    """The matches that the clue lacks after its forced positions, and its open positions."""
    possible = [at for at, symbol in enumerate(clue.guess) if symbol in allowed[at]]
    open_ = [at for at in possible if len(allowed[at]) > 1]
    return clue.matches - (len(possible) - len(open_)), open_


def _decide(allowed: Allowed, clue: Clue, open_: list[int], matching: set[int]) -> Allowed:
    """Make the guess match at these of its open positions, and miss at the rest."""
    for at in open_:
        symbol = clue.guess[at]
        allowed[at] = symbol if at in matching else allowed[at].replace(symbol, "")
    return allowed


def _propagate(allowed: Allowed, clues: list[Clue], distinct: bool, poll: Poll) -> bool:
    """Narrow `allowed` until nothing changes. False means that no secret fits."""
    before = None
    while allowed != before:
        before = allowed[:]
        for clue in clues:
            poll()
            lacking, open_ = _needs(clue, allowed)
            if not 0 <= lacking <= len(open_):
                return False
            if lacking in (0, len(open_)):
                _decide(allowed, clue, open_, set(open_ if lacking else ()))
        if distinct and not _spread(allowed):
            return False
    return True


def _spread(allowed: Allowed) -> bool:
    """Keep a symbol that one position is sure of from all the others."""
    used = [symbols for symbols in allowed if len(symbols) == 1]
    if len(set(used)) < len(used) or len(set("".join(allowed))) < len(allowed):
        return False
    without_used = dict.fromkeys(map(ord, used))
    allowed[:] = [each.translate(without_used) if len(each) > 1 else each for each in allowed]
    return all(allowed)


def _branches(allowed: Allowed, clues: list[Clue], branching: str, poll: Poll) -> Iterator[Allowed]:
    """Split on which open positions of one clue match or, with none left, on a position."""
    best = None
    for clue in clues:
        poll()
        lacking, open_ = _needs(clue, allowed)
        if open_ and (best is None or comb(len(open_), lacking) < best[0]):
            best = comb(len(open_), lacking), clue, lacking, open_
            if branching == "sorted":
                break
    if best is None:
        at = next(at for at, symbols in enumerate(allowed) if len(symbols) > 1)
        yield from ([*allowed[:at], symbol, *allowed[at + 1 :]] for symbol in allowed[at])
    else:
        _, clue, lacking, open_ = best
        for matching in combinations(open_, lacking):
            yield _decide(allowed[:], clue, open_, set(matching))


def _word_fits(word: str, puzzle: Puzzle, poll: Poll) -> bool:
    poll()
    if puzzle.distinct and len(set(word)) < len(word):
        return False
    return all(sum(map(str.__eq__, word, clue.guess)) == clue.matches for clue in puzzle.clues)
