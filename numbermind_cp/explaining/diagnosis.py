"""Share the time between the three answers to a contradiction: accounts, repairs, a conflict."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ..puzzle import Code
from ..runtime.budget import Budget
from ..runtime.errors import OutOfTime
from ..solving.check import mismatches
from ..solving.key import by_elimination
from ..solving.subsets import Subsets
from .conflict import Conflict, likeliest_first
from .exams import can_regrade, is_class, is_school_class, refuse_unseen
from .repairs import RepairSearch
from .results import Account, ExplainResult, Repair
from .shortlist import NearMiss

if TYPE_CHECKING:
    from .accounts import AccountSearch


class Allowance(NamedTuple):
    """So many seconds, or so many times as long as all the work before, whichever is more."""

    seconds: float
    factor: float


# A proof can be far harder than the answer that it is about, so each has an allowance.
BRIEF = Allowance(0.5, 0.25)
FAIR = Allowance(3, 1)
AMPLE = Allowance(10, 8)
CONFLICT = Allowance(3, 8)
# No search takes more than this share of the time that is left, so that the next one gets some.
SHARE = 0.85
# Past so many faults, the proof that no account is simpler seldom ends soon.
PROVABLE = 8


class Diagnosis:
    """`narrow` and `wide` differ only where the alphabet is assumed, and neither has a secret."""

    def __init__(
        self,
        narrow: Subsets,
        wide: Subsets,
        limit: int,
        thorough: bool,
        easy: float,
        budget: Budget,
    ) -> None:
        self._narrow, self._wide, self._puzzle = narrow, wide, narrow.puzzle
        self._limit, self._thorough, self._easy, self._budget = limit, thorough, easy, budget
        self._regradable, self._class = can_regrade(self._puzzle), is_class(self._puzzle)
        self._repairs = RepairSearch(wide, limit, easy)
        self._confirmed: list[NearMiss] | None = None
        self._accounts: AccountSearch | None = None
        self._holds_when_wide = wide is narrow
        self._open: set[int] = set()
        self._open_complete = False
        self._conflict = Conflict(wide, wide.everything)
        self._conflict_minimal = False
        self._cut_short: set[str] = set()

    def run(self) -> bool:
        """False if the time limit, and not an allowance, cut a search short."""
        if self._regradable:
            self._find_accounts_and_repairs()
        else:
            self._find_repairs(None)
        self._confirm_repairs()
        self._confirm_accounts()
        self._find_open_questions()
        self._find_conflict()
        return not self._cut_short

    def added_to(self, result: ExplainResult) -> ExplainResult:
        puzzle, search = self._puzzle, self._repairs
        repairs = tuple(
            Repair(puzzle.spell(each.code), mismatches(puzzle, each.code), each.unique)
            for each in self._near_misses()
        )
        complete = self._confirmed is not None and search.finished
        result = replace(
            result,
            conflict=tuple(sorted(clue + 1 for clue in self._conflict.clues)),
            conflict_minimal=self._conflict_minimal,
            repairs=repairs,
            repairs_smallest=bool(repairs) and search.at_least == search.shortlist.fewest,
            repairs_complete=complete and len(search.shortlist) <= self._limit,
            least_changes=search.at_least,
        )
        return self._with_accounts(result) if self._regradable else result

    def _within(self, allowance: Allowance | None, share: float = SHARE) -> Budget:
        """Without an allowance, or for a thorough caller, the share of the time that is left."""
        seconds = share * self._budget.remaining()
        if allowance and not self._thorough:
            seconds = min(seconds, self._allowed(allowance))
        return self._budget.within(seconds)

    def _allowed(self, allowance: Allowance) -> float:
        return max(allowance.seconds, allowance.factor * self._budget.elapsed())

    def _find_accounts_and_repairs(self) -> None:
        """Whichever is likely to be quick goes first, and neither waits long for the other."""
        if self._class:
            self._account_search().estimate(self._budget)
        if self._accounts and self._accounts.convincing:
            many = FAIR if self._accounts.regrades else BRIEF
            self._find_accounts(many if self._accounts.fewest > PROVABLE else AMPLE)
        else:
            with suppress(OutOfTime):
                self._repairs.run(self._budget.within(self._allowed(BRIEF)))
            if self._repairs.shortlist.fewest == 1 < len(self._near_misses()) and not self._class:
                # Nothing is simpler than one wrong score, and there is a tie already.
                self._find_repairs(None)
                return
            self._find_accounts(BRIEF if self._repairs.finished else FAIR, 0.5)
            if not self._repairs.finished and not self._account_search().simplest:
                self._find_repairs(AMPLE, 0.5)
                self._find_accounts(FAIR if self._repairs.finished else AMPLE, 0.5)
        if not self._account_search().regrades:
            if self._accounts:
                self._repairs.shortlist.add(self._accounts.likeliest_code())
            self._find_repairs(None)
        elif not self._class:
            self._find_repairs(FAIR)
        else:
            if self._wide is not self._narrow:
                # "Credited to no one" already stands for any answer outside the alphabet.
                self._repairs = RepairSearch(self._narrow, self._limit, self._easy)
            self._find_repairs(BRIEF)
        self._share_repairs()

    def _account_search(self) -> "AccountSearch":
        if self._accounts is None:
            self._accounts = self._new_account_search(self._narrow)
        return self._accounts

    def _new_account_search(self, subsets: Subsets) -> "AccountSearch":
        from .accounts import AccountSearch

        return AccountSearch(
            subsets.puzzle, subsets.settings, self._class, self._easy, self._budget
        )

    def _share_repairs(self) -> None:
        """A repair is an account too."""
        for near_miss in self._near_misses():
            self._account_search().add_secret(near_miss.code)

    def _find_accounts(self, allowance: Allowance | None, share: float = SHARE) -> None:
        accounts, repairs = self._account_search(), self._repairs
        self._share_repairs()
        all_shared = repairs.finished and len(self._near_misses()) == len(repairs.shortlist)
        enough = self._limit + 1 if self._class else 2
        search = partial(accounts.run, enough=enough, least_repair=repairs.at_least + all_shared)
        self._spend("accounts", search, allowance, share)

    def _find_repairs(self, allowance: Allowance | None, share: float = SHARE) -> None:
        # Many scores are wrong then, which is too many to come upon by trusting blocks of them.
        regraded_class = self._class and self._account_search().regrades
        search = partial(self._repairs.run, estimate_first=regraded_class)
        self._spend("repairs", search, allowance, share)

    def _spend(
        self, name: str, search: Callable[[Budget], None], allowance: Allowance | None, share: float
    ) -> None:
        """Run a search, and note whether the time limit rather than its allowance ends it."""
        budget = self._within(allowance, share)
        limited = not allowance or self._thorough or budget.remaining() < 0.99 * allowance.seconds
        self._cut_short.discard(name)
        try:
            search(budget)
        except OutOfTime:
            if limited:
                self._cut_short.add(name)

    def _near_misses(self) -> list[NearMiss]:
        """The best repairs whose secrets keep to the alphabet."""
        unseen = chr(self._puzzle.known_symbols)
        best = self._confirmed or self._repairs.shortlist.best(self._limit)
        return [near_miss for near_miss in best if unseen not in near_miss.code]

    def _confirm_repairs(self) -> None:
        search = self._repairs
        if search.finished or (self._near_misses() and search.at_least == search.shortlist.fewest):
            self._confirmed = list(map(self._confirm, search.shortlist.best(self._limit)))
            if self._accounts is not None:
                self._share_repairs()

    def _confirm(self, repair: NearMiss) -> NearMiss:
        """The repair, once it is known whether its secret is the only one."""
        wide, narrow = self._repairs.subsets, self._narrow
        if wide is narrow and repair.unique is not None:
            return repair
        if repair.unique and chr(self._puzzle.known_symbols) not in repair.code:
            return repair
        question = wide.without(repair.clues), 2, self._budget, repair.tallies
        secrets = narrow.secrets(*question)
        if wide is not narrow and len(wide.secrets(*question)) > len(secrets):
            refuse_unseen(self._puzzle, repair.code)
        return repair._replace(code=min(secrets), unique=len(secrets) == 1)

    def _confirm_accounts(self) -> None:
        """An answer outside an assumed alphabet is no fault, so it could make a simpler account."""
        if self._holds_when_wide or not self._accounts or not self._accounts.simplest:
            return
        most = self._accounts.fewest_if_unseen - 1

        def search(budget: Budget) -> None:
            wide = self._new_account_search(self._wide)
            if self._class:
                wide.estimate(budget)
            wide.rule_out(most, budget)
            self._holds_when_wide = wide.fewest > most
            if self._class and not self._holds_when_wide:
                refuse_unseen(self._puzzle, wide.likeliest_code())

        self._holds_when_wide = most == 0
        if most:
            self._spend("alphabet", search, AMPLE if self._class else BRIEF, SHARE)

    def _find_open_questions(self) -> None:
        if self._accounts:
            with suppress(OutOfTime):
                for question in self._accounts.open_questions(self._within(FAIR)):
                    self._open.add(question)
                self._open_complete = True

    def _with_accounts(self, result: ExplainResult) -> ExplainResult:
        puzzle, search = self._puzzle, self._accounts
        repairs = {
            each.changes: Account((), each.changes, each.secret, each.unique)
            for each in result.repairs
        }
        if search:
            first, *others = search.accounts(self._limit)
            code = search.likeliest_code()
            unique = False if self._open else self._open_complete or None
            others = [
                each if each.questions else repairs.get(each.changes, each) for each in others
            ]
            accounts = [replace(first, unique=unique), *others]
            simplest, listed = search.simplest and self._holds_when_wide, len(search)
        elif accounts := list(repairs.values()):
            code = self._near_misses()[0].code
            simplest, listed = len(accounts[0].changes) == 1, len(accounts)
        else:
            return result
        regraded = {regrade.position for regrade in accounts[0].questions}
        known = self._open_complete or accounts[0].unique
        uncertain = {at + 1 for at in (self._open if known else range(puzzle.length))}
        return replace(
            result,
            regrade=accounts[0] if regraded else None,
            accounts=tuple(accounts),
            account_simplest=simplest,
            account_unique=False
            if listed > 1
            else bool(simplest and search and search.finished) or None,
            accounts_complete=bool(simplest and search and search.complete)
            and listed <= self._limit,
            uncertain=tuple(sorted(uncertain - regraded)),
            by_elimination=tuple(at for at in by_elimination(puzzle, code) if at not in regraded),
        )

    def _find_conflict(self) -> None:
        explained = self._accounts and (self._accounts.convincing or self._accounts.regrades)
        budget = self._within(BRIEF if explained and is_school_class(self._puzzle) else CONFLICT, 1)
        budget.report("conflict")
        near_misses = [near_miss.code for near_miss in self._near_misses()]
        order: Sequence[int] = self._wide.everything
        if near_misses:
            order = likeliest_first(self._puzzle, order, near_misses[0])
        self._conflict = Conflict(self._wide, order, near_misses)
        try:
            self._conflict.minimise(budget, self._easy)
            self._conflict_minimal = self._wide is self._narrow or self._minimal_when_narrow(budget)
        except OutOfTime:
            self._budget.check()

    def _minimal_when_narrow(self, budget: Budget) -> bool:
        unseen = chr(self._puzzle.known_symbols)
        witnesses: list[Code] = [code for code in self._conflict.witnesses if unseen not in code]
        narrow = Conflict(self._narrow, self._conflict.clues, witnesses)
        narrow.minimise(budget, self._easy)
        return narrow.clues == self._conflict.clues
