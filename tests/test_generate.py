import random
from collections import Counter
from itertools import permutations, product

import pytest

import numbermind_cp as nm
from numbermind_cp.generating.guess_sampler import GuessSampler, guesses_by_count, usual_range
from numbermind_cp.solving.subsets import Subsets

from .truth import allowed_secrets, score

SMALL = [
    (length, "ABCDEFG"[:symbols], distinct)
    for length, symbols, distinct in product(range(1, 10), range(2, 8), (False, True))
    if symbols**length <= 3200 and not (distinct and symbols < length)
]


def words(length, alphabet, distinct):
    every = permutations(alphabet, length) if distinct else product(alphabet, repeat=length)
    return list(map("".join, every))


def assert_unique_and_minimal(result):
    clues = result.puzzle.clues
    broken = {
        secret: [at for at, clue in enumerate(clues) if score(clue.guess, secret) != clue.matches]
        for secret in allowed_secrets(result.puzzle)
    }
    assert [secret for secret, which in broken.items() if not which] == [result.secret]
    assert {which[0] for which in broken.values() if len(which) == 1} == set(range(len(clues)))


@pytest.mark.parametrize(("length", "alphabet", "distinct"), SMALL)
def test_every_small_size_works_by_default(length, alphabet, distinct):
    for seed, effort in (0, 0), (1, 0), (2, 1):
        result = nm.generate(length, alphabet=alphabet, distinct=distinct, seed=seed, effort=effort)
        assert_unique_and_minimal(result)
        counts = [clue.matches for clue in result.puzzle.clues]
        assert result.matches[0] <= min(counts) <= max(counts) <= result.matches[1]
        assert counts.count(0) <= 1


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


def test_the_puzzle_does_not_depend_on_which_solution_comes_first(monkeypatch):
    expected = nm.generate(4, alphabet="A-E", seed=7, effort=6, workers=1).puzzle
    rng = random.Random(0)

    def any_of_them(self, kept, wanted, budget):
        fitting = [s for s in allowed_secrets(self.puzzle) if not self.broken(s, kept)]
        return rng.sample(fitting, min(wanted, len(fitting)))

    monkeypatch.setattr(Subsets, "secrets", any_of_them)
    assert nm.generate(4, alphabet="A-E", seed=7, effort=6, workers=2).puzzle == expected


@pytest.mark.parametrize("distinct", [False, True])
def test_guesses_are_uniform_within_the_range(distinct):
    every = words(3, "ABCD", distinct)
    ways = guesses_by_count(3, 4, distinct)
    assert ways == [sum(score(guess, "ABC") == count for guess in every) for count in range(4)]
    allowed = [guess for guess in every if score(guess, "ABC") in (1, 2)]
    sampler = GuessSampler("ABC", "ABCD", distinct, dict(enumerate(ways[:3])), random.Random(0))
    dealt = Counter(sampler.deal(zero_allowed=False) for _ in range(400 * len(allowed)))
    assert set(dealt) == {nm.Clue(guess, score(guess, "ABC")) for guess in allowed}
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
    ],
)
def test_what_cannot_be_met_is_refused(cli, arguments, cause):
    code, out, err = cli("generate", *arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_several_puzzles_pipe_into_solve(cli, saved):
    code, out, _ = cli("generate", "--length", 8, "--alphabet", "A-D", "--seed", 4, "--count", 3)
    secrets = [nm.generate(8, alphabet="A-D", seed=seed).secret for seed in (4, 5, 6)]
    assert code == 0 and not any(secret in out for secret in secrets)
    assert [nm.solve(puzzle).solutions for puzzle in nm.load_all(saved(out))] == [
        (secret,) for secret in secrets
    ]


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
