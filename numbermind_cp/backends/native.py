"""The reference solver. It reads only the Puzzle, and shares no solving code with the others.

`allowed` holds the symbols that are still possible at each position, as a code. A *term* is a
symbol at a position, with what it is worth if the secret holds it. A *tally* bounds what its terms
add up to: a score is one, and so is how often a symbol is used. A term is *open* while its symbol
is one of several at its position. Every other *rule* is a function that narrows `allowed`, and
gives False if no secret is left. Once each position has one symbol, all of these are exact.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations, islice
from math import comb, inf
from typing import Any

from ..puzzle import Code, Puzzle
from ..puzzle.scores import Counts

Allowed = list[Code]
# Points may be fractions, and an open end is infinite.
Amount = Any
Term = tuple[int, Code, Amount]
Tally = tuple[list[Term], Amount, Amount]
Rule = Callable[[Allowed], bool]
Poll = Callable[[], None]


def codes(puzzle: Puzzle, branching: str, poll: Poll) -> Iterator[Code]:
    """Every secret that fits, each once. `poll` stops the search by raising."""
    tallies, rules = _statement(puzzle, poll)
    options = ["".join(map(chr, puzzle.allowed(at))) for at in range(puzzle.length)]
    starts: Iterable[Allowed] = [options]
    if puzzle.candidates is not None:
        words: Iterable[Code] = puzzle.candidate_codes
        if puzzle.choices:
            words = (word for word in words if all(map(str.__contains__, options, word)))
        starts = map(list, words)
    stack = [(iter(starts), tallies)]
    while stack:
        poll()
        branches, tallies = stack[-1]
        if (allowed := next(branches, None)) is None:
            stack.pop()
        elif (left := _propagate(allowed, tallies, rules, poll)) is not None:
            if all(len(symbols) == 1 for symbols in allowed):
                yield "".join(allowed)
            else:
                stack.append((_branches(allowed, left, branching), left))


# What the puzzle says


def _statement(puzzle: Puzzle, poll: Poll) -> tuple[list[Tally], list[Rule]]:
    """The clues with the highest scores come first, and then the rules."""
    tallies: list[Tally] = []
    rules: list[Rule] = []
    gain = [points + puzzle.penalty for points in puzzle.points or [1] * puzzle.length]
    # Guesses share their terms, which keeps a large puzzle small.
    term = cache(lambda pair: (pair[0], chr(pair[1]), gain[pair[0]]))
    for clue in range(len(puzzle.clues)):
        poll()
        terms = list(map(term, puzzle.pairs(clue)))
        matches, present = _counts(puzzle, clue, answered=len(terms))
        if matches:
            tallies.append((terms, *matches))
        if present:
            rules.append(partial(_present, Counter(symbol for _, symbol, _ in terms), *present))
    tallies.sort(key=lambda tally: tally[1], reverse=True)

    everywhere = range(puzzle.length)
    for name, low, high in puzzle.uses:
        for symbol in puzzle.encode([name]) if name else map(chr, range(puzzle.known_symbols)):
            tallies.append(([(at, symbol, 1) for at in everywhere], low, high))
    for cells, least, most in puzzle.constraints:
        symbols = puzzle.encode([name for _, name in cells])
        terms = list(zip([at for at, _ in cells], symbols, cells.values(), strict=True))
        tallies.append((terms, *_ends(least, most)))
    if puzzle.distinct:
        covered = [at for at in everywhere if at not in puzzle.distinct_except]
        rules.append(partial(_distinct, covered))
    if puzzle.pairing:
        rules.append(partial(_pairing, puzzle.encode(puzzle.positions or ())))
    return tallies, rules


def _counts(puzzle: Puzzle, clue: int, answered: int) -> tuple[Any, Any]:
    """The bounds on what a guess gains by its matches, and on its symbols present anywhere."""
    if isinstance(score := puzzle.clues[clue].matches, Counts):
        exact, other = score
        present = exact + other if puzzle.feedback == "mastermind" else other
        return (exact, exact), (present, present)
    low, high = _ends(*puzzle.scoring.interval(score))
    if puzzle.feedback == "present":
        return None, (low, high)
    if puzzle.feedback == "distance":
        return (puzzle.length - high, puzzle.length - low), None
    # Every answer costs the penalty, and a right one gains it back.
    return (low + puzzle.penalty * answered, high + puzzle.penalty * answered), None


def _ends(low: Amount, high: Amount) -> tuple[Amount, Amount]:
    return -inf if low is None else low, inf if high is None else high


def _distinct(covered: list[int], allowed: Allowed) -> bool:
    """Keep a symbol that one of these positions is sure of from the others."""
    choices = [allowed[at] for at in covered]
    used = [symbols for symbols in choices if len(symbols) == 1]
    without_used = dict.fromkeys(map(ord, used))
    for at in covered:
        if len(allowed[at]) > 1:
            allowed[at] = allowed[at].translate(without_used)
    return len(set(used)) == len(used) and len(set("".join(choices))) >= len(covered)


def _pairing(people: Code, allowed: Allowed) -> bool:
    """One can have another who can have them, and has the one who is sure to have them."""
    for at, person in enumerate(people):
        suitors = [other for other, has in zip(people, allowed, strict=True) if person in has]
        sure = [other for other, has in zip(people, allowed, strict=True) if person == has]
        partners = set(sure or suitors) - {person}
        allowed[at] = "".join([other for other in allowed[at] if other in partners])
    return len(people) % 2 == 0


def _present(guessed: Counter[Code], low: Amount, high: Amount, allowed: Allowed) -> bool:
    """A symbol is present as often as both the guess and the secret hold it."""
    sure = Counter(symbols for symbols in allowed if len(symbols) == 1)
    unmatched = guessed - sure
    found = guessed.total() - unmatched.total()
    could_add = [
        at
        for at, symbols in enumerate(allowed)
        if len(symbols) > 1 and any(symbol in unmatched for symbol in symbols)
    ]
    offered = Counter("".join([allowed[at] for at in could_add]))
    for at in could_add:
        if found == high:
            allowed[at] = "".join([s for s in allowed[at] if s not in unmatched])
        elif found + len(could_add) == low:
            allowed[at] = "".join([s for s in allowed[at] if s in unmatched])
    return bool(found <= high and found + min(len(could_add), (offered & unmatched).total()) >= low)


# Propagation and search


def _propagate(
    allowed: Allowed, tallies: list[Tally], rules: list[Rule], poll: Poll
) -> list[Tally] | None:
    """Narrow `allowed` until nothing changes. Gives the tallies left, or None if nothing fits."""
    before = None
    while allowed != before:
        before, left = allowed[:], []
        for tally in tallies:
            poll()
            if (rest := _narrow(tally, allowed)) is None:
                return None
            if rest[0]:
                left.append(rest)
        tallies = left
        for rule in rules:
            poll()
            if not rule(allowed):
                return None
        if not all(allowed):
            return None
    return tallies


def _narrow(tally: Tally, allowed: Allowed) -> Tally | None:
    """Decide the terms that the bounds leave no choice in. Gives the tally of the open ones."""
    terms, low, high = tally
    open_, least, most = [], 0, 0
    for term in terms:
        at, symbol, worth = term
        if symbol == allowed[at]:
            low, high = low - worth, high - worth
        elif symbol in allowed[at] and worth:
            open_.append(term)
            if worth > 0:
                most += worth
            else:
                least += worth
    if (slack := min(high - least, most - low)) < 0:
        return None
    for term in open_:
        if not -slack <= term[2] <= slack:
            too_much = abs(term[2]) > high - least
            _decide(allowed, term, holds=too_much == (term[2] < 0))
    return open_, low, high


def _decide(allowed: Allowed, term: Term, holds: bool) -> None:
    at, symbol, _ = term
    allowed[at] = symbol * (symbol in allowed[at]) if holds else allowed[at].replace(symbol, "")


def _branches(allowed: Allowed, tallies: list[Tally], branching: str) -> Iterator[Allowed]:
    """Split on which open terms of one tally hold or, with none to take, on a position."""
    splits = ((terms, sizes) for terms, *ends in tallies if (sizes := _sizes(terms, *ends)))
    split = min(islice(splits, 1 if branching == "sorted" else None), key=_ways, default=None)
    if split is None:
        _, at = min((len(symbols), at) for at, symbols in enumerate(allowed) if len(symbols) > 1)
        yield from ([*allowed[:at], symbol, *allowed[at + 1 :]] for symbol in allowed[at])
        return
    terms, sizes = split
    for size in sizes:
        for holding in map(set, combinations(terms, size)):
            branch = allowed[:]
            for term in terms:
                _decide(branch, term, term in holding)
            yield branch


def _ways(split: tuple[list[Term], range]) -> int:
    terms, sizes = split
    return sum([comb(len(terms), size) for size in sizes])


def _sizes(terms: list[Term], low: Amount, high: Amount) -> range:
    """How many of the terms can hold, if they are all worth the same."""
    worth = terms[0][2]
    if worth < 0 or any(term[2] != worth for term in terms):
        return range(0)
    return range(-(-max(low, 0) // worth), min(high, worth * len(terms)) // worth + 1)
