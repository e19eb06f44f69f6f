"""Cover every secret that breaks few clues, by asking only about clues that are trusted.

If at most k clues are wrong, one of any k + 1 blocks of clues is right. So the search takes a
block at a time, and either trusts it or suspects that it holds a wrong clue. Once the trusted
clues leave only a few secrets, scoring those against every clue settles the whole branch.
"""

import math
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

from ..runtime.budget import Budget

Block = tuple[int, ...]
# Takes the trusted clues and a time limit. Says whether it listed every secret that fits them,
# or gives None if it ran out of time.
Ask = Callable[[Block, float], bool | None]

# A question that has fewer secrets than this is answered by listing them.
FEW = 16


class Branch(NamedTuple):
    """The secrets that fit `trusted`, and break a clue in each block of `suspects`."""

    trusted: Block
    suspects: tuple[Block, ...]
    undecided: Block
    asked: bool = False


def explore(
    root: Branch,
    most: Callable[[], int],
    ask: Ask,
    budget: Budget,
    seconds: float,
    doubted: Container[int] = (),
) -> Iterator[Block | None]:
    """Cover the secrets that break at most `most()` clues, and pause after each question.

    A pause gives the trusted clues if no more can be trusted, and they leave too many secrets to
    list. `seconds` suits an easy question. Each `doubted` clue is a block of its own.
    """
    branches, hard = [root], []
    while branches:
        budget.check()
        trusted, suspects, undecided, asked = branches.pop()
        spare = most() - len(suspects)
        if spare < 0:
            continue
        if spare == 0 and undecided:
            trusted, undecided, asked = trusted + undecided, (), False
        if not undecided and all(len(block) == 1 for block in suspects):
            listed = ask(trusted, 4 * patience(seconds, budget))
            hard += [trusted] * (listed is None)
            yield trusted if listed is False else None
            continue
        if asked or not ask(trusted, patience(seconds, budget)):
            branches += _split(Branch(trusted, suspects, undecided), spare, doubted)
        yield None
    for trusted in hard:
        yield None if ask(trusted, math.inf) else trusted


def patience(seconds: float, budget: Budget) -> float:
    """The time for a question that could be split instead. It grows as the search drags on."""
    return seconds + budget.elapsed() / 100


def _split(branch: Branch, spare: int, doubted: Container[int]) -> list[Branch]:
    """Two branches that share out this one's secrets. `spare` more clues may be wrong."""
    trusted, suspects, undecided, _ = branch
    if undecided:
        size = 1 if undecided[0] in doubted else -(-len(undecided) // (spare + 1))
        block, rest = undecided[:size], undecided[size:]
        return [
            Branch(trusted, (*suspects, block), rest, asked=True),
            Branch(trusted + block, suspects, rest),
        ]
    *others, largest = sorted(suspects, key=len)
    front, back = largest[: len(largest) // 2], largest[len(largest) // 2 :]
    return [
        Branch(trusted + front, (*others, back), ()),
        Branch(trusted, (*others, front), back, asked=True),
    ]
