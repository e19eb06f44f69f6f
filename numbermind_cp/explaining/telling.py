"""An account in plain words, and its key as a table."""

from collections.abc import Sequence

from ..puzzle import Puzzle
from ..puzzle.scores import Percent, Range
from ..puzzle.values import exact_number
from ..puzzle.wording import harmless, plural, write_number
from ..solving.key import KeyRow, key_rows
from .results import Account, ExplainResult, Regrade


def account_key(result: ExplainResult) -> list[KeyRow]:
    """An answer is certain only if all the simplest accounts are known, and agree on it."""
    first = result.accounts[0]
    unsure = {*result.uncertain, *disputed(result)}
    if not result.accounts_complete:
        unsure = set(range(1, len(first.secret) + 1))
    return key_rows(result.positions, _answers(first), result.by_elimination, unsure)


def in_words(puzzle: Puzzle, account: Account) -> str:
    parts = [_regrade_words(puzzle, regrade) for regrade in account.questions]
    if len(account.changes) > 1:
        parts.append(f"{plural(len(account.changes), 'score')} are wrong")
    for change in account.changes if len(account.changes) == 1 else ():
        if isinstance(puzzle.clues[change.clue - 1].matches, Percent | Range):
            parts.append("one score is wrong")
        else:
            stated, actual = (exact_number(n, "a score") for n in (change.stated, change.actual))
            parts.append(
                f"one score is off by {write_number(max(stated - actual, actual - stated))}"
            )
    return ", and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def disputed(result: ExplainResult) -> set[int]:
    """The questions, from 1, on which the accounts listed disagree."""
    keys = zip(*map(_answers, result.accounts), strict=True)
    return {number for number, answers in enumerate(keys, 1) if len(set(answers)) > 1}


def _regrade_words(puzzle: Puzzle, regrade: Regrade) -> str:
    name = puzzle.position_name(regrade.position - 1)
    if regrade.accepted and regrade.accepted != "all":
        return f"{name} accepted both {' and '.join(map(harmless, regrade.accepted))}"
    return f"{name} was credited to {'everyone' if regrade.accepted else 'no one'}"


def _answers(account: Account) -> Sequence[str]:
    answers = list(account.secret)
    for regrade in account.questions:
        accepted = ["(everyone)"] if regrade.accepted == "all" else regrade.accepted
        answers[regrade.position - 1] = " or ".join(accepted) or "(no one)"
    return answers
