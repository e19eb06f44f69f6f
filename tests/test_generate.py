import random
from collections import Counter
from functools import partial
from itertools import permutations, product

import pytest

import numbermind_cp as nm
from numbermind_cp.backends import first_solutions
from numbermind_cp.generating import rule_sampler, swapping
from numbermind_cp.generating.guess_sampler import GuessSampler, guesses_by_count, usual_range
from numbermind_cp.solving import subsets

from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import allowed_secrets, brute_force, clue_holds, keeps_rules, score

SMALL = [
    (length, "ABCDEFG"[:symbols], distinct)
    for length, symbols, distinct in product(range(1, 10), range(2, 8), (False, True))
    if symbols**length <= 800 and not (distinct and symbols < length)
]


def words(length, alphabet, distinct):
    every = permutations(alphabet, length) if distinct else product(alphabet, repeat=length)
    return list(map("".join, every))


def assert_unique_and_minimal(result):
    puzzle, clues = result.puzzle, result.puzzle.clues
    broken = {
        secret: [at for at, clue in enumerate(clues) if not clue_holds(puzzle, clue, secret)]
        for secret in allowed_secrets(puzzle)
    }
    assert [secret for secret, which in broken.items() if not which] == [result.secret]
    assert {which[0] for which in broken.values() if len(which) == 1} == set(range(len(clues)))


@pytest.mark.parametrize(("length", "alphabet", "distinct"), SMALL)
def test_every_small_size_works_by_default(length, alphabet, distinct, small_pool):
    for seed, effort in (0, 0), (1, 0), (2, 1):
        result = nm.generate(length, alphabet=alphabet, distinct=distinct, seed=seed, effort=effort)
        assert_unique_and_minimal(result)
        counts = [clue.matches for clue in result.puzzle.clues]
        assert result.matches[0] <= min(counts) <= max(counts) <= result.matches[1]
        assert counts.count(0) <= 1


RULES = (
    *("symbols", "length", "positions", "options", "distinct", "distinct_except", "uses"),
    *("pairing", "constraints", "candidates", "feedback", "points", "penalty"),
)


@pytest.fixture
def small_pool(monkeypatch):
    monkeypatch.setattr(swapping, "POOL", 30)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "present"])
def test_every_rule_gives_a_unique_and_minimal_puzzle(kind, small_pool):
    made = 0
    for seed in range(6):
        like = ruled_puzzle(seed, kind, space=260)
        rules = {rule: getattr(like, rule) for rule in RULES}
        if len(allowed_secrets(like)) < 2:
            with pytest.raises(nm.InputError, match="fewer than two|without a repeat"):
                nm.generate(**rules)
            continue
        most = like.length // (1 + like.pairing)
        result = nm.generate(seed=seed, effort=seed % 3, matches=(0, most), zeros=9, **rules)
        assert_unique_and_minimal(result)
        assert result.puzzle.with_clues([]) == like.with_clues([])
        assert like.pairing or all(keeps_rules(like, clue.guess) for clue in result.puzzle.clues)
        made += 1
    assert made >= 2


def test_under_pairing_each_pair_is_named_once(small_pool):
    people = ["Ann", "Bea", "Cy", "Di", "Ed", "Flo"]
    result = nm.generate(positions=people, pairing=True, seed=1, effort=2)
    assert_unique_and_minimal(result)
    assert result.positions == tuple(people)
    for clue in result.puzzle.clues:
        pairs = [pair for pair in zip(people, clue.guess, strict=True) if pair[1]]
        assert sorted(name for pair in pairs for name in pair) == people
        assert clue.matches < 3


def test_present_feedback_takes_a_word_without_an_anagram(small_pool):
    words = ["stop", "pots", "tops", "spot", "lime", "mile", "bird", "post", "fern", "moss"]
    for seed in range(8):
        result = nm.generate(candidates=words, feedback="present", seed=seed, zeros=4, effort=1)
        assert result.secret in ("bird", "fern", "moss")
        assert_unique_and_minimal(result)


def test_a_rare_range_under_tight_rules_is_dealt_by_the_solver():
    total = nm.Constraint({(at, str(n)): n for at in range(6) for n in range(10)}, 8, 8)
    result = nm.generate(6, constraints=[total], matches=(3, 4), seed=2)
    assert nm.solve(result.puzzle, backend="native").solutions == (result.secret,)
    for guess, matches, *_ in result.puzzle.clues:
        assert sum(map(int, guess)) == 8 and matches in (3, 4)


def test_many_matches_make_a_long_puzzle_easy():
    result = nm.generate(60, alphabet="A-D", uses=15, matches=(50, 55), seed=0)
    assert nm.solve(result.puzzle).solutions == (result.secret,)
    assert all(50 <= clue.matches <= 55 for clue in result.puzzle.clues)


def test_a_zero_is_a_clue_with_no_peg_of_either_kind():
    results = [nm.generate(3, feedback="mastermind", zeros=0, seed=seed) for seed in range(5)]
    scores = [clue.matches for result in results for clue in result.puzzle.clues]
    assert (0, 1) in scores and (0, 0) not in scores


@pytest.mark.parametrize("effort", [0, 8])
def test_cpsat_confirms_a_larger_puzzle(effort):
    result = nm.generate(9, seed=5, effort=effort)
    clues = result.puzzle.clues

    def solved(kept):
        return nm.solve(nm.Puzzle(kept, "0-9"), backend="cpsat", presolve=False, workers=1)

    assert (solved(clues).status, solved(clues).solutions) == ("unique", (result.secret,))
    for at in range(len(clues)):
        assert solved(clues[:at] + clues[at + 1 :]).status == "multiple"


def test_effort_finds_fewer_clues():
    plain, worked = (nm.generate(12, seed=3, effort=effort) for effort in (0, 15))
    assert plain.secret == worked.secret and worked.clues < plain.clues


@pytest.mark.parametrize("rules", [{}, {"feedback": "mastermind", "uses": "0-2"}])
def test_the_puzzle_does_not_depend_on_which_solution_comes_first(monkeypatch, small_pool, rules):
    monkeypatch.setattr(rule_sampler, "QUICK_TRIES", 0)
    make = partial(nm.generate, 4, alphabet="A-C", seed=7, effort=2, **rules)
    expected, rng = make(workers=1).puzzle, random.Random(0)

    def any_of_them(model, wanted, settings, budget):
        every = first_solutions(model, 1000, settings, budget)
        return rng.sample(every, min(wanted, len(every)))

    monkeypatch.setattr(subsets, "first_solutions", any_of_them)
    monkeypatch.setattr(rule_sampler, "first_solutions", any_of_them)
    assert make(workers=2).puzzle == expected


def test_a_seed_gives_the_puzzle_that_it_always_has():
    result = nm.generate(6, seed=1, effort=20)
    guesses = ["541462", "802495", "674909", "431513", "844033"]
    assert (result.secret, result.puzzle) == ("871403", nm.Puzzle([(g, 2) for g in guesses], "0-9"))


@pytest.mark.parametrize("distinct", [False, True])
def test_guesses_are_uniform_within_the_range(distinct):
    every = words(3, "ABCD", distinct)
    ways = guesses_by_count(3, 4, distinct)
    assert ways == [sum(score(guess, "ABC") == count for guess in every) for count in range(4)]
    allowed = [guess for guess in every if score(guess, "ABC") in (1, 2)]
    rules = nm.Puzzle([], "ABCD", length=3, distinct=distinct)
    sampler = GuessSampler(rules, rules.encode("ABC"), (0, 2), random.Random(0))
    dealt = Counter(sampler.deal(zero_allowed=False)[:2] for _ in range(400 * len(allowed)))
    assert set(dealt) == {(rules.encode(guess), (score(guess, "ABC"),)) for guess in allowed}
    assert 320 < min(dealt.values()) <= max(dealt.values()) < 480


@pytest.mark.parametrize(
    ("length", "symbols", "expected"), [(16, 10, (0, 3)), (5, 10, (0, 2)), (40, 2, (15, 25))]
)
def test_the_default_range(length, symbols, expected):
    assert usual_range(guesses_by_count(length, symbols, False)) == expected


def test_unlikely_ranges_and_a_chosen_secret():
    result = nm.generate(secret="31415926535897932384", matches=(15, 16), seed=0)
    assert nm.solve(result.puzzle).solutions == ("31415926535897932384",)
    assert {clue.matches for clue in result.puzzle.clues} <= {15, 16}
    assert_unique_and_minimal(nm.generate(3, matches=(0, 0), zeros=100, seed=0))
    assert all(clue.matches for clue in nm.generate(4, zeros=0, seed=0).puzzle.clues)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "--length or a --secret"),
        ("--length 0", "at least one position"),
        ("--length 5000", "limit"),
        ("--length 4 --alphabet A", "at least 2 symbols"),
        ("--length 11 --distinct", "without a repeat"),
        ("--secret 1123 --distinct", "repeats"),
        ("--secret 12x", "not in the alphabet"),
        ("--secret 123 --length 4", "3 symbols"),
        ("--length 4 --matches 3-9", "within 0-4"),
        ("--length 4 --matches few", "such as 0-3"),
        ("--length 4 --matches 0", "--zeros"),
        ("--length 4 --alphabet A-D --distinct --matches 3", "no guess can score"),
        ("--length 80 --alphabet 01 --matches 40", "opposite"),
        ("--length 3 --alphabet A-C --distinct --matches 1", "after 240 of these clues"),
        ("--length 4 --effort -1", "0 or more"),
        ("--length 3 --feedback present", "anagrams"),
        ("--length 3 --points 0,1,1", "worth no points"),
        ("--positions A,B,C --pairing", "fewer than two secrets"),
        ("--secret 112 --uses 0-1", "1 occurs 2 times"),
    ],
)
def test_what_cannot_be_met_is_refused(cli, arguments, cause):
    code, out, err = cli("generate", *arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_python_takes_a_range_in_any_usual_form():
    forms = (2, 2), [2, 2], 2, range(2, 3)
    assert {nm.generate(5, matches=form, seed=0).matches for form in forms} == {(2, 2)}
    with pytest.raises(nm.InputError, match="whole number"):
        nm.generate(5, matches=(1.5, 2))
    assert nm.generate(secret="red,tan,red", alphabet=["red", "tan"]).puzzle.length == 3


def test_several_puzzles_pipe_into_solve(cli, saved):
    code, out, _ = cli("generate", "--length", 8, "--alphabet", "A-D", "--seed", 4, "--count", 3)
    secrets = [nm.generate(8, alphabet="A-D", seed=seed).secret for seed in (4, 5, 6)]
    assert code == 0 and not any(secret in out for secret in secrets)
    assert [nm.solve(puzzle).solutions for puzzle in nm.load_all(saved(out))] == [
        (secret,) for secret in secrets
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        "--length 4 --symbols red,green,blue,tan --feedback mastermind",
        "--secret red,tan,red --symbols red,tan,blue --feedback distance",
        "--positions Al,Bo,Cy,Di,Em,Fay --pairing",
        "--positions Ann,Bea,Cy,Di --symbols Ed,Flo,Gus --uses 1-2 --uses Gus=1",
        "--length 5 --alphabet A-D --distinct-except 5 --options 1=A,B",
        "--length 5 --alphabet A-C --points 1,1/3,2,2,1.5 --penalty 0.25",
        "--length 4 --feedback present --candidates WORDS",
    ],
)
def test_the_printed_file_keeps_the_rules(cli, saved, arguments):
    words = saved("lime moss fern bird sand reed moth wren at heron", "words.txt")
    arguments = [words if word == "WORDS" else word for word in arguments.split()]
    code, out, _ = cli("generate", "--seed", 3, "--zeros", 3, "--show-secret", *arguments)
    puzzle = nm.loads(out)
    secret = puzzle.read_secret(out.split("# The secret is ")[1].splitlines()[0])
    assert (code, brute_force(puzzle)) == (0, [secret])


def test_the_printed_seed_makes_the_puzzle_again(cli):
    _, out, _ = cli("generate", "--secret", "271828")
    seed = out.split("# Seed ")[1].split()[0]
    assert "271828" not in out.replace(seed, "")
    again = cli("generate", "--secret", "271828", "--seed", seed)[1]
    assert seed not in again and nm.loads(again) == nm.loads(out)
    shown = cli("generate", "--secret", "271828", "--show-secret")[1]
    assert "# The secret is 271828\n" in shown
    assert nm.solve(nm.loads(shown)).solutions == ("271828",)


def test_out_of_time_prints_no_unproved_puzzle(cli):
    code, out, err = cli("generate", "--length", 60, "--time-limit", 0.2)
    assert (code, out) == (4, "") and "Out of time" in err


def test_ctrl_c_keeps_a_puzzle_that_its_effort_makes_again():
    def interrupt(progress):
        if progress.stage.startswith("searching") and progress.fraction >= 0.05:
            raise KeyboardInterrupt

    with pytest.raises(nm.Interrupted) as caught:
        nm.generate(8, seed=1, effort=100, progress=interrupt)
    result = caught.value.result
    assert (result.stopped, result.effort) == (True, 5)
    assert result.puzzle == nm.generate(8, seed=1, effort=5).puzzle
