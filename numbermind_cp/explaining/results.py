"""What `explain` returns."""

from dataclasses import dataclass
from typing import Literal

from ..puzzle import Secret
from ..runtime.display import Displayed
from ..solving.check import Mismatch

Status = Literal["solvable", "contradictory", "impossible_rules", "unknown"]


@dataclass(frozen=True)
class Repair:
    """With these changes to the scores, `secret` fits.

    `unique` says whether it is then the only secret that fits, and is None if that stayed open.
    """

    secret: Secret
    changes: tuple[Mismatch, ...]
    unique: bool | None


@dataclass(frozen=True)
class Regrade:
    """The answers that earned the points of the question at `position`, counted from 1."""

    position: int
    accepted: tuple[str, ...] | Literal["all"]


@dataclass(frozen=True)
class Account:
    """With these questions regraded and these changes to the scores, the key `secret` fits.

    It is blank at the regraded questions. `unique` is as in a Repair.
    """

    questions: tuple[Regrade, ...]
    changes: tuple[Mismatch, ...]
    secret: Secret
    unique: bool | None


@dataclass(frozen=True)
class ExplainResult(Displayed):
    """Clues and positions are numbered from 1. What is listed is true; flags say what is proved.

    `accounts`: the simplest found, the likeliest first. `regrade` is that one, if it regrades.
    `account_simplest`: no account has fewer regraded questions and wrong scores together.
    `account_unique`: no other is as simple. None if that stayed open.
    `accounts_complete`: every account that is as simple is listed.
    `uncertain`: where the keys that fit the first account may differ.
    `by_elimination`: where its key has an answer that is on no sheet.
    `conflict_minimal`: without any one of its clues, the conflict has a solution.
    `repairs_smallest`: no repair changes fewer scores. None changes fewer than `least_changes`.
    `repairs_complete`: no other repair changes as few.
    `redundant_complete`: every clue that is not listed is needed.
    `stopped`: the time limit or Ctrl-C cut the work short.
    """

    status: Status
    clues: int
    alphabet: Secret
    conflict: tuple[int, ...] = ()
    conflict_minimal: bool = False
    repairs: tuple[Repair, ...] = ()
    repairs_smallest: bool = False
    repairs_complete: bool = False
    least_changes: int = 0
    redundant: tuple[int, ...] = ()
    redundant_complete: bool = False
    stopped: bool = False
    seconds: float = 0.0
    regrade: Account | None = None
    accounts: tuple[Account, ...] = ()
    account_simplest: bool = False
    account_unique: bool | None = None
    accounts_complete: bool = False
    uncertain: tuple[int, ...] = ()
    by_elimination: tuple[int, ...] = ()
    positions: tuple[str, ...] | None = None
