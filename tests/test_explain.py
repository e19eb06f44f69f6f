import json
import math
import random
from fractions import Fraction
from itertools import count, product

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.cli.output import to_json
from numbermind_cp.explaining import diagnosis, fit, new_counts, redundancy, repairs
from numbermind_cp.model.lowering import clue_rows
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.errors import OutOfTime
from numbermind_cp.solving.subsets import Subsets

from .conftest import MODELS
from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import allowed_secrets, brute_force, clue_holds, random_puzzle, score, true_score

SEEDS = 4


def with_clues(puzzle, clues, alphabet=None):
    rules = {"length": puzzle.length, "distinct": puzzle.distinct, "candidates": puzzle.candidates}
    return nm.Puzzle(clues, alphabet or puzzle.alphabet, **rules)


def with_counts(puzzle, counts):
    """`counts` goes by clue number."""
    numbered = enumerate(puzzle.clues, 1)
    return with_clues(puzzle, [(c.guess, counts.get(number, c.matches)) for number, c in numbered])


def damaged(seed):
    """A small puzzle with more clues than usual, up to four of them with a random count."""
    rng, puzzle = random.Random(seed), random_puzzle(seed, space=300)
    secret = rng.choice(allowed_secrets(puzzle) or [puzzle.alphabet[0] * puzzle.length])
    extra = [
        "".join(rng.choices(puzzle.alphabet, k=puzzle.length)) for _ in range(rng.randint(0, 6))
    ]
    guesses = [clue.guess for clue in puzzle.clues] + extra
    clues = [(guess, score(guess, secret)) for guess in guesses]
    for at in rng.sample(range(len(clues)), min(len(clues), rng.randint(0, 4))):
        clues[at] = clues[at][0], rng.randint(0, puzzle.length)
    return with_clues(puzzle, clues)


def ruled(seed, kind):
    """A small puzzle of this kind, with more clues: some of them scored against another secret."""
    rng, puzzle = random.Random(seed), ruled_puzzle(seed, kind, space=130)
    secrets = allowed_secrets(puzzle)
    guesses = [rng.choices(puzzle.symbols, k=puzzle.length) for _ in range(3 * bool(secrets))]
    more = [(guess, true_score(puzzle, guess, rng.choice(secrets))) for guess in guesses]
    return puzzle.with_clues([*puzzle.clues, *more[: seed % 4]])


def exact(score):
    return score if isinstance(score, tuple) else Fraction(score)


def changes_of(repair):
    return tuple((change.clue, exact(change.actual)) for change in repair.changes)


def distance(puzzle, changes):
    """How far the tallies move."""
    moved = puzzle.with_clues([(puzzle.clues[n - 1].guess, actual) for n, actual in changes])
    rows = [row for n, _ in changes for row in clue_rows(puzzle, n - 1)]
    tallies = [moved.low[row] for at in range(len(changes)) for row in clue_rows(moved, at)]
    pairs = zip(rows, tallies, strict=True)
    return sum(max(0, puzzle.low[row] - tally, tally - puzzle.high[row]) for row, tally in pairs)


def secrets_by_changes(puzzle):
    table = {}
    for secret in allowed_secrets(puzzle):
        broken = [
            (n, c) for n, c in enumerate(puzzle.clues, 1) if not clue_holds(puzzle, c, secret)
        ]
        changes = tuple((n, true_score(puzzle, clue.guess, secret)) for n, clue in broken)
        table.setdefault(changes, []).append(secret)
    return table


def assert_true_to_brute_force(puzzle, result, limit=10):
    table = secrets_by_changes(puzzle)
    broken = {frozenset(change[0] for change in changes) for changes in table}
    assert not result.stopped
    if not table:
        assert (result.status, result.conflict, result.repairs) == ("impossible_rules", (), ())
    elif () in table:
        numbers = range(1, len(puzzle.clues) + 1)
        assert (result.status, result.conflict, result.repairs) == ("solvable", (), ())
        assert result.redundant == tuple(n for n in numbers if {n} not in broken)
        assert result.redundant_complete
    else:
        assert (result.status, result.redundant) == ("contradictory", ())
        culprits = {each.intersection(result.conflict) for each in broken}
        assert frozenset() not in culprits
        assert result.conflict_minimal == all({clue} in culprits for clue in result.conflict)
        assert result.conflict_minimal or puzzle.alphabet_assumed
        fewest = min(map(len, table))
        smallest = [changes for changes in table if len(changes) == fewest]
        listed = list(map(changes_of, result.repairs))
        assert (result.repairs_smallest, result.least_changes) == (True, fewest)
        assert len(set(listed)) == len(listed) and set(listed) <= set(smallest)
        moves = {changes: distance(puzzle, changes) for changes in smallest}
        assert list(map(moves.get, listed)) == sorted(moves.values())[:limit]
        assert result.repairs_complete == (len(smallest) <= limit)
        for repair, changes in zip(result.repairs, listed, strict=True):
            assert repair.secret in table[changes]
            assert repair.unique == (len(table[changes]) == 1)


@pytest.mark.parametrize(
    ("options", "seeds"),
    [
        ({}, range(100)),
        ({"limit": 2, "presolve": False}, range(300, 340)),
        ({"backend": "sat"}, range(450, 456)),
        ({"backend": "cpsat", "workers": 1, "presolve": False}, range(470, 473)),
    ],
)
def test_agrees_with_brute_force(options, seeds):
    for puzzle in map(damaged, seeds):
        assert_true_to_brute_force(puzzle, nm.explain(puzzle, **options), options.get("limit", 10))


@pytest.mark.parametrize("kind", KINDS)
def test_every_rule_agrees_with_brute_force(monkeypatch, kind):
    for seed in range(SEEDS):
        puzzle = ruled(seed, kind)
        assert_true_to_brute_force(puzzle, nm.explain(puzzle))
    for options in {"backend": "sat"}, {"backend": "cpsat", "workers": 1}:
        puzzle = ruled(3, kind)
        assert_true_to_brute_force(puzzle, nm.explain(puzzle, presolve=False, **options))
    for module in repairs, new_counts:
        monkeypatch.setattr(module, "FEW", 2)
    monkeypatch.setattr(redundancy, "COUNTABLE", 2)
    monkeypatch.setattr(repairs, "SCAN_LIMIT", 0)
    for seed in range(SEEDS, 2 * SEEDS):
        monkeypatch.setattr(repairs, "PLAIN_QUESTIONS", 200 * (seed % 3))
        puzzle = ruled(seed, kind)
        assert_true_to_brute_force(puzzle, nm.explain(puzzle, limit=2), 2)


def test_margins_find_the_same_repairs_and_spare_clues(monkeypatch):
    monkeypatch.setattr(redundancy, "LARGE", 0)
    monkeypatch.setattr(repairs, "PLAIN_QUESTIONS", 0)
    monkeypatch.setattr(repairs, "SCAN_LIMIT", 0)
    monkeypatch.setattr(fit, "SHEETS_PER_FAULT", 0)
    monkeypatch.setattr(fit, "ROUNDS", [(1, 5, 0.1)])
    monkeypatch.setattr("numbermind_cp.explaining.nearby.ROUNDS", 1)
    for seed in range(3 * SEEDS):
        for puzzle in damaged(seed), ruled(seed, None):
            assert_true_to_brute_force(puzzle, nm.explain(puzzle))


@pytest.mark.parametrize("kind", KINDS)
def test_check_names_what_is_broken_and_the_nearest_secret(kind):
    for seed in range(SEEDS):
        rng, puzzle = random.Random(seed), ruled_puzzle(seed, kind, space=300)
        given, secrets = rng.choices(puzzle.symbols, k=puzzle.length), brute_force(puzzle)
        result = nm.check(puzzle, given, time_limit=None)
        assert result.fits == (result.secret in secrets) and result.nearest_proved
        assert [(each.clue, exact(each.actual)) for each in result.broken] == [
            (n, true_score(puzzle, clue.guess, given))
            for n, clue in enumerate(puzzle.clues, 1)
            if not clue_holds(puzzle, clue, given)
        ]
        assert bool(result.broken_rules) == (result.secret not in allowed_secrets(puzzle))
        assert result.nearest in (secrets or [None])
        if secrets:
            assert len(result.differs) == puzzle.length - max(score(given, s) for s in secrets)
            assert all(result.nearest[at - 1] != given[at - 1] for at in result.differs)


def test_the_nearest_secret_may_keep_an_unseen_symbol_but_not_repeat_it():
    clues = [("ABC", 1), ("BAC", 1), ("BAA", 0)]
    assert nm.check(nm.Puzzle(clues), "XXA").nearest == "XXC"
    result = nm.check(nm.Puzzle(clues, distinct=True), "XXC")
    assert result.broken_rules == ("distinct",) and result.nearest is None


def test_check_in_words(cli, saved):
    code, out, _ = cli("check", MODELS / "euler185.txt", "4640261571849534")
    assert code == 1 and "differs at 1 position:\n  position 16  4 would be 3\n" in out
    code, out, _ = cli("check", MODELS / "euler185.txt", "0" * 16, "--time-limit", 0)
    assert code == 1 and out.count(" states ") == 5 and "more, which --json lists" in out
    assert "No secret that fits was found" in out
    words = saved("bell\nbowl\ncast\n", "words.txt")
    code, out, _ = cli("check", saved("bell 2\n"), "buzz", "--candidates", words)
    assert code == 1 and "it is not one of the candidates" in out


def test_scores_in_json_are_exact():
    def broken(puzzle):
        out = to_json(nm.check(puzzle, "AB"))
        return [(each["stated"], each["actual"]) for each in json.loads(out)["broken"]]

    marked = nm.Puzzle([("AA", 0), ("BB", "100%"), ("BA", ">=1")], "AB", points=["1.5", 2])
    assert broken(marked) == [(0, "1.5"), ("100%", 2), (">=1", 0)]
    assert broken(nm.Puzzle([("BA", (0, 1))], "AB", feedback="mastermind")) == [([0, 1], [0, 2])]


@pytest.mark.parametrize(("questions", "scan"), [(200, 0), (0, 0), (0, 10**7)])
def test_the_ways_for_large_puzzles_agree_with_brute_force(monkeypatch, questions, scan):
    monkeypatch.setattr(repairs, "PLAIN_QUESTIONS", questions)
    monkeypatch.setattr(repairs, "SCAN_LIMIT", scan)
    monkeypatch.setattr(repairs, "FEW", 2)
    monkeypatch.setattr(new_counts, "FEW", 2)
    monkeypatch.setattr(redundancy, "COUNTABLE", 2)
    for puzzle in map(damaged, range(1000, 1025)):
        assert_true_to_brute_force(puzzle, nm.explain(puzzle, limit=3), 3)


def test_questions_that_overrun_their_slice_change_nothing(monkeypatch):
    rng = random.Random(0)

    def moody(self, kept, wanted, budget, seconds):
        overruns = seconds < math.inf and rng.random() < 0.4
        return None if overruns else self.secrets(kept, wanted, budget)

    monkeypatch.setattr(Subsets, "attempt", moody)
    monkeypatch.setattr(repairs, "PLAIN_QUESTIONS", 5)
    monkeypatch.setattr(repairs, "SCAN_LIMIT", 0)
    for puzzle in map(damaged, range(3000, 3030)):
        assert_true_to_brute_force(puzzle, nm.explain(puzzle))


def stop_after(monkeypatch, checks):
    """Let every deadline pass once budgets have been checked so many times."""
    made = count()

    def check(self):
        if next(made) >= checks:
            raise OutOfTime

    monkeypatch.setattr(Budget, "check", check)


def test_a_stop_at_any_moment_leaves_only_true_claims(monkeypatch):
    for seed in range(4000, 4100):
        puzzle = damaged(seed)
        stop_after(monkeypatch, seed % 50 * (1 + seed % 7))
        result, table = nm.explain(puzzle, limit=1000), secrets_by_changes(puzzle)
        broken = {frozenset(change[0] for change in changes) for changes in table}
        assert not any({clue} in broken for clue in result.redundant)
        assert not result.conflict or not any(b.isdisjoint(result.conflict) for b in broken)
        assert all(len(changes) >= result.least_changes for changes in table)
        assert all(changes_of(each) in table for each in result.accounts if not each.questions)
        for repair in result.repairs:
            secrets = table[changes_of(repair)]
            assert repair.secret in secrets and repair.unique in (None, len(secrets) == 1)
            assert not result.repairs_smallest or len(repair.changes) == result.least_changes
        if result.repairs_complete:
            assert len(result.repairs) == sum(len(each) == result.least_changes for each in table)
        if not result.stopped:
            assert_true_to_brute_force(puzzle, result, 1000)


def test_an_unseen_symbol_never_changes_the_answer():
    outcomes = set()
    for seed in range(2000, 2120):
        small = damaged(seed)
        if small.candidates or (len(small.alphabet) + 1) ** small.length > 1100:
            continue
        rules = {"length": small.length, "distinct": small.distinct}
        puzzle = nm.Puzzle(small.clues, small.alphabet, alphabet_assumed=True, **rules)
        wide = with_clues(small, small.clues, small.alphabet + "Z")
        try:
            result = nm.explain(puzzle, limit=1000)
        except nm.InputError as error:
            assert "--alphabet" in str(error)
            narrow = summary(nm.explain(small, limit=1000))
            assert narrow != summary(nm.explain(wide, limit=1000)) or not allowed_secrets(small)
            outcomes.add("refused")
            continue
        assert_true_to_brute_force(puzzle, result, 1000)
        assert summary(result) == summary(nm.explain(wide, limit=1000))
        if result.conflict:
            assert not brute_force(with_clues(wide, [wide.clues[n - 1] for n in result.conflict]))
        outcomes.add(result.status)
    assert outcomes >= {"refused", "solvable", "contradictory"}


def summary(result):
    return result.status, result.redundant, [(r.changes, r.unique) for r in result.repairs]


def test_euler_185_has_two_redundant_clues(euler):
    result = nm.explain(euler)
    assert (result.status, result.redundant, result.redundant_complete) == (
        "solvable",
        (1, 9),
        True,
    )


def test_a_mistyped_count_of_euler_185_is_among_the_repairs(euler):
    result = nm.explain(with_counts(euler, {14: 5}), limit=1000)
    assert result.conflict_minimal and result.repairs_complete and 14 in result.conflict
    original = [r for r in result.repairs if changes_of(r) == ((14, euler.clues[13].matches),)]
    assert [(r.secret, r.unique) for r in original] == [("4640261571849533", True)]


@pytest.mark.parametrize("wrong", [3, 12])
def test_wrong_scores_of_a_class_are_named_without_an_alphabet(monkeypatch, wrong):
    monkeypatch.setattr(diagnosis, "BRIEF", diagnosis.Allowance(0.05, 0))
    exam, key = planted("exam", 100, 5, 200, 1)
    counts = {n: exam.clues[n - 1].matches + (-1) ** n * 2 for n in range(5, 200, 15)[:wrong]}
    sheets = nm.Puzzle(with_counts(exam, counts).clues)
    assert sheets.alphabet_assumed
    result = nm.explain(sheets)
    assert result.repairs_smallest and result.repairs_complete and not result.stopped
    [repair] = result.repairs
    assert (repair.secret, repair.unique) == (key, True)
    assert [change.clue for change in repair.changes] == sorted(counts)
    assert not set(counts).isdisjoint(result.conflict)


def test_repeated_guesses_among_countless_secrets():
    loose, _ = planted("loose", 60, 10, 12, 0)
    repeats = [(clue.guess, clue.matches + 1) for clue in loose.clues[:4]]
    result = nm.explain(with_clues(loose, [*loose.clues, *repeats]), limit=20)
    assert len(result.conflict) == 2 and result.conflict[1] - result.conflict[0] == 12
    assert result.repairs_complete and {repair.unique for repair in result.repairs} == {False}
    named = {frozenset(change.clue for change in repair.changes) for repair in result.repairs}
    assert named == set(map(frozenset, product((1, 13), (2, 14), (3, 15), (4, 16))))


def scrambled():
    """So many wrong counts that no repair is proved smallest."""
    puzzle, _ = planted("uniform", 16, 10, 120, 0)
    return with_counts(puzzle, {n: n % 4 for n in range(1, 121)})


def test_out_of_time_claims_only_what_it_proved(cli, saved):
    puzzle = scrambled()
    code, out, _ = cli("explain", saved(puzzle), "--time-limit", 0.5, "--json")
    result = json.loads(out)
    assert code == 4 and result["stopped"]
    assert not result["repairs_smallest"] and not result["repairs_complete"]
    for repair in result["repairs"]:
        counts = {change["clue"]: change["actual"] for change in repair["changes"]}
        assert nm.check(with_counts(puzzle, counts), repair["secret"]).fits
        assert len(counts) > result["least_changes"]
    assert cli("explain", saved(puzzle), "--time-limit", 0)[:2] == (
        4,
        "Unknown: the run stopped before it found a secret or ruled one out.\n"
        "Read 120 clues, length 16, alphabet 0-9.\n",
    )


def test_ctrl_c_keeps_the_repairs(sample):
    def interrupt(progress):
        if progress.stage == "conflict":
            raise KeyboardInterrupt

    with pytest.raises(nm.Interrupted) as caught:
        nm.explain(with_clues(sample, [*sample.clues, ("39542", 0)]), progress=interrupt)
    result = caught.value.result
    assert result.stopped and not result.conflict_minimal
    assert [repair.secret for repair in result.repairs] == ["39542"]


def test_published_cases(cases, cli):
    [repair] = nm.explain(nm.load(cases / "raphey-impossible.txt")).repairs
    assert (repair.secret, changes_of(repair)) == ("39542", ((7, 5),))
    code, out, _ = cli(
        "check", cases / "raphey-18.txt", "942755483507209384", "--json", "--time-limit", 0
    )
    assert (code, [each["clue"] for each in json.loads(out)["broken"]]) == (1, [4, 24])


def test_the_report_names_clues_and_admits_ties(cli, saved):
    code, out, _ = cli("explain", saved("alphabet: A-C\nAB 1\nCC 0\nAB 2\n"))
    assert code == 0
    assert "These 2 clues cannot all hold:\n  clue 1 (line 2)  AB 1\n  clue 3 (line 4)  AB 2" in out
    assert "The clues do not decide between them" in out
    assert "clue 1 (line 2) states 1, and would be 2\n     secret AB, the only one" in out
    assert "secret AA, one of several" in out


def test_impossible_rules_and_bad_options(cli, saved):
    path = saved("alphabet: AB\ndistinct: yes\nA.. 1\n")
    code, out, _ = cli("explain", path)
    assert code == 0 and "The rules alone are impossible" in out
    for option in ("--backend", "native"), ("--limit", 0):
        code, out, err = cli("explain", path, *option)
        assert (code, out, err.count("\n")) == (2, "", 1)
    with pytest.raises(nm.InputError, match="native cannot explain"):
        nm.explain(nm.load(path), backend="native")
