"""An account of an exam in plain words, and the key that follows from it."""

from collections.abc import Iterator, Sequence

from ..explaining.results import Account, ExplainResult, Regrade
from ..puzzle import Puzzle
from ..puzzle.scores import Percent, Range
from ..puzzle.values import exact_number
from ..puzzle.wording import harmless, plural, write_number
from ..solving.key import KeyRow, key_rows
from .clue_lines import mismatch_lines
from .key_table import key_table
from .output import some

SCORES_SHOWN = 20
OTHERS_SHOWN = 3


def account_lines(puzzle: Puzzle, result: ExplainResult) -> Iterator[str]:
    first, *others = result.accounts
    best = "The simplest account" if result.account_simplest else "The simplest account found"
    yield f"No key gives all these scores. {best}: {in_words(puzzle, first)}."
    for line in mismatch_lines(puzzle, first.changes, "would be", SCORES_SHOWN):
        yield f"  {line}"
    for regrade in first.questions:
        if not regrade.accepted and puzzle.alphabet_assumed:
            name = puzzle.position_name(regrade.position - 1)
            yield f"It would look the same if the answer to {name} were one that no sheet has."
    yield _standing(result)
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
    if rivals := sorted(_disputed(result)):
        yield f"The other accounts differ at {_names(puzzle, rivals)}."


def account_key(result: ExplainResult) -> list[KeyRow]:
    """An answer is certain only if all the simplest accounts are known, and agree on it."""
    first = result.accounts[0]
    unsure = {*result.uncertain, *_disputed(result)}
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
            parts.append(f"one score is off by {write_number(abs(stated - actual))}")
    return ", and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _standing(result: ExplainResult) -> str:
    if not result.account_simplest:
        return (
            "A simpler one is not ruled out: --thorough or a longer --time-limit may settle that."
        )
    if result.account_unique:
        return "It is proved that no other account is as simple."
    if result.account_unique is None:
        return "It is proved that none is simpler. Others may be as simple: --thorough may tell."
    listed = ":" if len(result.accounts) > 1 else "."
    return f"It is proved that none is simpler, but others are as simple{listed}"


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


def _names(puzzle: Puzzle, positions: Sequence[int]) -> str:
    return some([puzzle.position_name(at - 1) for at in positions])


def _disputed(result: ExplainResult) -> set[int]:
    """The questions, from 1, on which the accounts listed disagree."""
    keys = zip(*map(_answers, result.accounts), strict=True)
    return {number for number, answers in enumerate(keys, 1) if len(set(answers)) > 1}
