"""Accounts of exams: regraded questions and wrong scores."""

import csv
import json
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

import numbermind_cp as nm
from benchmarks.audits import planted_audit, real_exam
from numbermind_cp.explaining import accounts, diagnosis, exams, fit
from numbermind_cp.explaining.margins import Margins
from numbermind_cp.explaining.sheets import Sheets
from numbermind_cp.explaining.telling import account_key
from numbermind_cp.puzzle.scores import Percent, Range
from numbermind_cp.runtime.budget import Budget

from .conftest import MODELS
from .test_explain import stop_after

SCHEMES = ("plain", "points", "penalty", "percent", "ranges", "options")
# Every score here is a whole number of quarters.
QUARTERS = 4
SEEDS = 6


def earned(puzzle, at, answer, accepted):
    points = puzzle.points[at] if puzzle.points else 1
    if accepted == "all" or answer in accepted:
        return points
    return -puzzle.penalty if answer in puzzle.symbols else 0


def gradings(puzzle, at):
    symbols = puzzle.options.get(at, puzzle.symbols)
    return [*((symbol,) for symbol in symbols), "all", (), *combinations(symbols, 2)]


def small_class(seed, scheme, sheets=(4, 12)):
    """Sheets that were graded with up to two regrades, and up to two wrong scores."""
    rng = random.Random(f"{seed} {scheme}")
    symbols, length = rng.choice([("AB", 5), ("ABC", 4), ("ABC", 3), (("A", "BD", "C", "D"), 3)])
    rules = {"symbols": list(symbols), "length": length}
    if scheme == "points" or (scheme == "percent" and rng.random() < 0.5):
        rules["points"] = rng.choices([1, 2, "1.5", 0, 30], [4, 2, 2, 1, 1], k=length - 1) + [1]
    if scheme == "penalty" or (scheme == "ranges" and rng.random() < 0.5):
        rules["penalty"] = rng.choice(["0.25", "0.5", 1])
    if scheme == "options":
        rules["options"] = {0: list(symbols[:2]), 1: list(symbols[1:])}
    empty = nm.Puzzle([], **rules)
    key = [gradings(empty, at)[0] for at in range(length)]
    for at in rng.sample(range(length), rng.choice([0, 1, 1, 2])):
        key[at] = rng.choice(gradings(empty, at))
    clues, wrong, size = [], rng.randint(0, 2), rng.randint(*sheets)
    while len(clues) < size:
        sheet = rng.choices([*symbols, ""], [6, 3, 2, 1][: len(symbols)] + [1], k=length)
        score = sum(earned(empty, at, sheet[at], key[at]) for at in range(length))
        if len(clues) < wrong:
            score += rng.choice([-2, -1, 1, 2]) * empty.scoring.step
        if scheme == "percent":
            score = Percent(round(Fraction(100 * score, empty.scoring.total)), 0)
        elif scheme == "ranges":
            score = Range(score - rng.choice([0, 0, 1]), score + rng.choice([0, 0, 1]))
        try:
            clues += empty.with_clues([(sheet, score)]).clues
        except nm.InputError:
            size -= rng.random() < 0.1 and size > 2
            key = [(symbols[0],) if each == "all" and not clues else each for each in key]
    return empty.with_clues(clues)


def stated_range(puzzle, score):
    if isinstance(score, Percent):
        return [Fraction(2 * score.shown + side, 200) * puzzle.scoring.total for side in (-1, 1)]
    return score if isinstance(score, Range) else (score, score)


def simplest_accounts(puzzle):
    """The keys of each simplest account, by trying every way to grade every question."""
    choices, scores = [], np.zeros((1, len(puzzle.clues)), int)
    for at in range(puzzle.length):
        columns = {
            each: [
                int(QUARTERS * earned(puzzle, at, clue.guess[at], each)) for clue in puzzle.clues
            ]
            for each in gradings(puzzle, at)
        }
        # Two answers that everyone has one of are told as "everyone".
        kept = [each for each in columns if len(each) != 2 or columns[each] != columns["all"]]
        choices.append(kept)
        scores = (scores[:, None] + np.array([columns[each] for each in kept])).reshape(
            -1, scores.shape[1]
        )
    low, high = (
        QUARTERS * np.array([stated_range(puzzle, c.matches) for c in puzzle.clues], float).T
    )
    wrong = (scores < low - 1e-9) | (scores > high + 1e-9)
    keys = list(product(*choices))
    faults = wrong.sum(axis=1) + [sum(len(each) != 1 for each in key) for key in keys]
    found = {}
    for row in np.flatnonzero(faults == faults.min()):
        regrades = tuple((at, each) for at, each in enumerate(keys[row], 1) if len(each) != 1)
        changes = tuple(
            (at + 1, Fraction(int(scores[row, at]), QUARTERS)) for at in np.flatnonzero(wrong[row])
        )
        found.setdefault((regrades, changes), []).append(keys[row])
    return found


def told(account):
    return (
        tuple((each.position, each.accepted) for each in account.questions),
        tuple((change.clue, Fraction(change.actual)) for change in account.changes),
    )


def assert_true_to_brute_force(puzzle, result):
    truth = simplest_accounts(puzzle)
    if ((), ()) in truth:
        assert (result.status, result.accounts, result.regrade) == ("solvable", (), None)
        return
    listed = list(map(told, result.accounts))
    assert result.account_simplest and result.account_unique == (len(truth) == 1)
    assert listed and len(set(listed)) == len(listed) and set(listed) <= set(truth)
    assert not result.accounts_complete or len(listed) == len(truth)
    for account in result.accounts:
        keys = truth[told(account)]
        answers = [[each[0] if len(each) == 1 else "" for each in key] for key in keys]
        assert [symbol.strip(".") for symbol in account.secret] in answers
        assert account.unique in (None, len(keys) == 1)
    first = result.accounts[0]
    columns = enumerate(zip(*truth[told(first)], strict=True), 1)
    varying = {at for at, column in columns if len(set(column)) > 1}
    assert first.unique is not None and varying <= set(result.uncertain)
    assert varying == set(result.uncertain) or not result.account_unique
    assert result.regrade == (first if first.questions else None)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("by_margins", [False, True])
def test_accounts_agree_with_brute_force(monkeypatch, scheme, by_margins):
    if by_margins:
        monkeypatch.setattr(exams, "CLASS", 1)
        monkeypatch.setattr(fit, "SHEETS_PER_FAULT", 0)
        monkeypatch.setattr(fit, "ROUNDS", [(1, 10, 0.1)])
        monkeypatch.setattr(accounts, "FEW", 3)
    for seed in range(SEEDS):
        puzzle = small_class(seed + 100 * by_margins, scheme)
        assert_true_to_brute_force(puzzle, nm.explain(puzzle))


def test_a_stop_at_any_moment_leaves_only_true_accounts(monkeypatch):
    monkeypatch.setattr(exams, "CLASS", 8)
    monkeypatch.setattr(fit, "ROUNDS", [(1, 3, 0.1)])
    for seed in range(8 * SEEDS):
        puzzle = small_class(seed, SCHEMES[seed % 6])
        stop_after(monkeypatch, 20 + 37 * seed % 300)
        result, truth = nm.explain(puzzle), simplest_accounts(puzzle)
        listed = set(map(told, result.accounts))
        assert not result.account_simplest or listed <= set(truth)
        assert not result.account_unique or len(truth) == 1
        assert not result.accounts_complete or listed == set(truth)


@pytest.mark.parametrize("backend", ["cpsat", "sat", "search"])
def test_accounts_on_each_back_end(backend):
    for seed, scheme in enumerate(SCHEMES):
        puzzle = small_class(seed, scheme)
        result = nm.explain(puzzle, backend=backend, presolve=False, workers=1, thorough=True)
        assert_true_to_brute_force(puzzle, result)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_margins_rule_out_much_and_never_a_key_within_the_case(scheme):
    left = offered = 0
    for seed in range(SEEDS // 3):
        sheets = Sheets(small_class(seed, scheme, (25, 40)), True, Budget())
        keys = np.array(list(product(*map(range, sheets.start, sheets.start[1:]))))
        table = np.array([sheets.on_sheet(at) for at in range(sheets.count)]).T
        wrong = np.count_nonzero(sheets.misses(table[keys].sum(axis=1)), axis=1)
        regrades, bonus = sheets.regraded[keys].sum(axis=1), sheets.bonus[keys].sum(axis=1)
        margins = Margins(sheets, fit.likely_key(sheets, Budget()))
        for numbers in (0, 6), (1, 2), (2, 4):
            wanted = (regrades == numbers[0]) & (wrong <= numbers[1])
            for case in margins.cases(*numbers):
                inside = wanted & (case.bonus[0] <= bonus) & (bonus <= case.bonus[1])
                possible = margins.possible(case, 2, Budget())
                assert set(keys[inside].flat) <= set(possible)
                wanted &= ~inside
                left, offered = left + len(possible), offered + len(sheets.question)
            assert not wanted.any()
    assert left < 0.8 * offered


@pytest.mark.parametrize(
    ("name", "sheets", "regrades", "wrong"),
    [("HCItest", 60, 2, 1), ("SAT12", 150, 2, 2), ("dataMedicaltest", 300, 2, 1)],
)
def test_faults_planted_in_real_sheets_are_found(cases, monkeypatch, name, sheets, regrades, wrong):
    monkeypatch.setattr(diagnosis, "BRIEF", diagnosis.Allowance(0.02, 0))
    puzzle, planted = planted_audit(real_exam(cases, name), sheets, regrades, wrong, 1)
    result = nm.explain(puzzle, limit=100)
    assert result.account_simplest and result.accounts_complete and not result.stopped
    assert planted in map(told, result.accounts)


def test_a_class_is_refused_where_an_unseen_answer_would_be_simpler(monkeypatch):
    monkeypatch.setattr(exams, "CLASS", 1)
    monkeypatch.setattr(fit, "ROUNDS", [(1, 10, 0.1)])
    outcomes = Counter()
    for seed in range(5 * SEEDS):
        declared = small_class(seed, "plain", (8, 14))
        if not isinstance(declared.alphabet, str):
            continue
        puzzle = replace(declared, alphabet_assumed=True)
        wide = nm.Puzzle(declared.clues, symbols=[*declared.symbols, "Z"])
        try:
            result = nm.explain(puzzle)
        except nm.InputError:
            outcomes["refused"] += 1
            continue
        if result.status == "contradictory":
            outcomes["regraded" if result.regrade else "repaired"] += 1
            assert_true_to_brute_force(puzzle, result)
            faults = [
                len(each.changes) + sum(bool(regrade.accepted) for regrade in each.questions)
                for each in result.accounts
            ]
            assert min(faults) == sum(map(len, next(iter(simplest_accounts(wide)))))
    assert len(outcomes) == 3


def test_the_worked_example(cli, tmp_path):
    code, out, _ = cli("explain", MODELS / "exam.csv", "-o", tmp_path / "key.csv")
    assert code == 0
    assert "account: Q7 was credited to everyone, and one score is off by 1.\n" in out
    assert "It is proved that no other account is as simple." in out
    rows = list(csv.reader((tmp_path / "key.csv").read_text().splitlines()))
    assert [row[1] for row in rows[1:]] == [*"BDACCA", "(everyone)", *"DBA"]
    assert {row[2] for row in rows[1:]} == {"yes"}
    regrade = json.loads(cli("explain", MODELS / "exam.csv", "--json")[1])["regrade"]
    assert regrade["questions"] == [{"position": 7, "accepted": "all"}]
    assert [change["clue"] for change in regrade["changes"]] == [12]


def test_a_dropped_question_is_not_taken_for_a_lone_answer(cli, saved):
    rng = random.Random(0)
    sheets = [["C" if n == 0 else rng.choice("AB"), *rng.choices("ABC", k=5)] for n in range(30)]
    scores = [sheet[1:].count("A") for sheet in sheets]
    puzzle = nm.Puzzle(sheets, "ABC", scores=scores, positions=[f"Q{n}" for n in range(1, 7)])
    result = nm.explain(puzzle)
    assert list(map(told, result.accounts)) == [(((1, ()),), ()), ((), ((1, scores[0] + 1),))]
    assert [row.certain for row in account_key(result)] == [False] + [True] * 5
    out = cli("explain", saved(puzzle))[1]
    assert "Q1 was credited to no one.\nIt is proved that none is simpler, but others" in out
    with pytest.raises(nm.InputError, match="Q1 may have been credited to no one.*--alphabet"):
        nm.explain(replace(puzzle, alphabet_assumed=True))


def test_a_few_clues_keep_the_report_of_a_puzzle_after_their_account(cli, saved):
    out = cli("explain", saved("alphabet: AB\nAA 2\nAA 2\nBA 2\nBA 2\nAB 1\nBB 1\n"))[1]
    assert out.startswith("No solution. The simplest account: position 1 was credited to everyone.")
    assert "clues cannot all hold:" in out and "secret AA, the only one" in out


def test_no_question_is_regraded_where_a_rule_links_them():
    result = nm.explain(nm.Puzzle([("AB", 2), ("BA", 1)], "ABC", distinct=True))
    assert result.repairs and (result.accounts, result.regrade) == ((), None)
