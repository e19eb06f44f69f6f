"""The report on an exam: its simplest account, and the key that follows."""

from collections.abc import Iterator, Sequence

from ..explaining.results import ExplainResult
from ..explaining.telling import account_key, disputed, in_words
from ..puzzle import Puzzle
from .clue_lines import mismatch_lines
from .key_table import key_table
from .output import some

SCORES_SHOWN = 20
OTHERS_SHOWN = 3


def account_lines(puzzle: Puzzle, result: ExplainResult) -> Iterator[str]:
    first, *others = result.accounts
    best = "The simplest account" if result.account_simplest else "The simplest account found"
    yield f"No solution. {best}: {in_words(puzzle, first)}."
    for line in mismatch_lines(puzzle, first.changes, "would be", SCORES_SHOWN):
        yield f"  {line}"
    for regrade in first.questions:
        if not regrade.accepted and puzzle.alphabet_assumed:
            name = puzzle.position_name(regrade.position - 1)
            yield f"It would look the same if the answer to {name} were one that no sheet has."
    yield _standing(puzzle, result)
    for other in others[:OTHERS_SHOWN]:
        clues = some([puzzle.label(change.clue) for change in other.changes], 3)
        yield f"  {in_words(puzzle, other)}" + f": {clues}" * bool(clues)
    if len(others) > OTHERS_SHOWN:
        yield "  and more, which --json lists"
    yield ""
    yield "The key that follows:"
    yield from key_table(puzzle, account_key(result))
    if first.unique:
        yield "No other key fits this account."
    elif first.unique is None:
        yield "Other keys may fit this account too."
    else:
        yield f"Other keys fit it too, and may differ at {_names(puzzle, result.uncertain)}."
    if rivals := sorted(disputed(result)):
        yield f"The other accounts differ at {_names(puzzle, rivals)}."


def _standing(puzzle: Puzzle, result: ExplainResult) -> str:
    if not result.account_simplest:
        advice = "--alphabet, " * puzzle.alphabet_assumed + "--thorough or a longer --time-limit"
        return f"A simpler one is not ruled out: {advice} may settle that."
    if result.account_unique:
        return "It is proved that no other account is as simple."
    if result.account_unique is None:
        return "It is proved that none is simpler. Others may be as simple: --thorough may tell."
    listed = ":" if len(result.accounts) > 1 else "."
    return f"It is proved that none is simpler, but others are as simple{listed}"


def _names(puzzle: Puzzle, positions: Sequence[int]) -> str:
    return some([puzzle.position_name(at - 1) for at in positions])
