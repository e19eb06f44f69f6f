"""`suggest`, against trying every guess on every secret."""

import json
import random
from collections import Counter
from itertools import product
from math import comb

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.suggesting import advisor, suggest

from .plain_games import minimax, played, tiny_games
from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import allowed_secrets, brute_force, random_puzzle, score, true_score


def replies(result):
    return {reply.matches: reply.leaves for reply in result.replies}


def split(puzzle, guess, secrets):
    return Counter(true_score(puzzle, guess, secret) for secret in secrets)


def small_puzzles():
    for seed in range(40):
        yield random_puzzle(seed, 70)
    for seed, kind in product(range(3), KINDS):
        puzzle = ruled_puzzle(seed, kind, 260 if kind == "pairing" else 70)
        yield puzzle.with_clues(puzzle.clues[: 1 + seed])


@pytest.mark.parametrize(
    ("limits", "always_exact"),
    [
        ({}, True),
        ({"MOST_SIFTED": 0}, True),
        ({"MOST_SIFTED": 0, "FEW_SECRETS": 0, "MOST_SECRETS": 0, "CLIMBING_WORK": 1}, False),
        ({"MOST_SIFTED": 0, "FEW_SECRETS": 0, "MOST_SECRETS": 0, "LOG_SAMPLED": -1}, False),
        ({"MOST_GUESSES": 3, "MOST_SURVIVORS": 3}, False),
    ],
    ids=["as it is", "by listing", "by counting", "by the normal curve", "by climbing"],
)
def test_the_best_guess_for_a_turn_matches_brute_force(limits, always_exact, monkeypatch):
    for name, limit in {"CLIMBING_WORK": 10**5, "DRAWS": 50, **limits}.items():
        monkeypatch.setattr(advisor, name, limit)
    monkeypatch.setattr(suggest, "look_ahead", lambda *_: None)
    for puzzle in small_puzzles():
        secrets, result = brute_force(puzzle), nm.suggest(puzzle)
        assert result.finished and not result.estimated
        if not secrets:
            assert result.guess is None
            continue
        guesses = {played(puzzle, guess): guess for guess in allowed_secrets(puzzle)}
        worst = {guess: max(split(puzzle, guess, secrets).values()) for guess in guesses}
        assert replies(result) == split(puzzle, result.guess, secrets)
        assert result.worst_case == worst[result.guess]
        assert result.possible == (guesses[result.guess] in secrets)
        assert result.exact or not always_exact
        if result.exact:
            assert result.worst_case == min(worst.values())
            fitting = [worst[played(puzzle, secret)] for secret in secrets]
            assert result.possible == (result.worst_case in fitting)


@pytest.mark.parametrize("kind", KINDS)
def test_a_small_game_gets_the_guess_that_is_best_for_the_game(kind):
    for puzzle in tiny_games(kind, 4):
        best, secrets = minimax(puzzle), brute_force(puzzle)
        guesses = [played(puzzle, guess) for guess in allowed_secrets(puzzle)]
        least = min(max(split(puzzle, guess, secrets).values()) for guess in guesses)
        for tries in None, 1, 3:
            result = nm.suggest(puzzle, tries=tries)
            assert result.optimal and (len(secrets) - result.won, result.total) == best(tries)
            assert best(tries, result.guess) == best(tries)
            assert result.exact == (result.worst_case == least)


def test_looking_ahead_wins_every_game_of_a_published_terminal(cases):
    start = nm.load(cases / "terminal-words.txt").with_clues([])
    for secret in start.candidates:
        puzzle, tries = start, 4
        while (guess := nm.suggest(puzzle, tries=tries).guess) != secret:
            puzzle = puzzle.with_clues([*puzzle.clues, (guess, score(guess, secret))])
            tries -= 1


def test_the_wording_tells_the_turn_from_the_game(cli, saved):
    assert "best for the game" in cli("suggest", saved("alphabet: 1-3\nlength: 3\n"))[1]
    assert "best for this turn" in cli("suggest", saved("alphabet: 0-9\nlength: 16\n"))[1]


def test_the_last_try_is_a_secret_in_a_large_game(euler):
    result = nm.suggest(euler.with_clues(euler.clues[:5]), tries=1)
    assert result.possible and result.optimal


def test_a_word_that_does_not_fit_can_be_the_best_guess():
    puzzle = nm.Puzzle([("a..", 1)], candidates=["aaa", "abb", "acc", "zbz", "zaa"])
    assert nm.suggest(puzzle).possible
    puzzle = nm.Puzzle([("a...", 1)], candidates=["aaaa", "abbb", "accc", "zaab"])
    result = nm.suggest(puzzle)
    assert (result.guess, result.worst_case, result.possible) == ("zaab", 1, False)


def test_the_best_pair_matches_brute_force():
    for puzzle in small_puzzles():
        secrets, result = brute_force(puzzle), nm.suggest(puzzle, pair=True)
        if not secrets:
            assert result.guess is None and result.finished
            continue
        holders = Counter(pair for secret in secrets for pair in enumerate(secret, 1))
        worst = {pair: max(held, len(secrets) - held) for pair, held in holders.items()}
        assert result.exact and result.worst_case == worst[result.pair] == min(worst.values())
        assert replies(result)[1] == holders[result.pair]


def test_a_pair_is_shown_by_name(cli, saved):
    puzzle = nm.Puzzle([], symbols=["Ed", "Flo"], positions=["Ann", "Bea"], distinct=True)
    code, out, _ = cli("suggest", saved(puzzle), "--pair")
    assert code == 0 and out.startswith("Ann=Ed\n")
    assert cli("suggest", saved(puzzle), "--pair", "--tries", 2)[0] == 2


@pytest.mark.parametrize(
    "rules",
    [
        {"alphabet": "1-8", "length": 9, "feedback": "mastermind"},
        {"alphabet": "A-D", "length": 40, "points": [1, 2, 3, 5] * 10, "penalty": "0.5"},
        {"alphabet": "A-F", "length": 18, "uses": 3},
        {"positions": list("ABCDEFGHIJKLMN"), "pairing": True},
    ],
    ids=["mastermind", "points", "uses", "pairing"],
)
def test_large_games_keep_the_rules_and_estimate_their_replies(rules, monkeypatch):
    monkeypatch.setattr(advisor, "CLIMBING_WORK", 10**7)
    empty = nm.Puzzle([], **rules)
    secret = nm.solve(empty, first=True).solutions[0]
    guess = "".join(random.Random(0).choices(empty.alphabet, k=empty.length))
    if not empty.uses and not empty.pairing:
        secret = "".join(random.Random(1).choices(empty.alphabet, k=empty.length))
    puzzle = empty.with_clues([(guess, true_score(empty, guess, secret))])
    counted = nm.suggest(puzzle)
    if not puzzle.pairing:
        assert not empty.violations(counted.guess)
    assert not counted.estimated and sum(replies(counted).values()) == nm.count(puzzle).count
    monkeypatch.setattr(advisor, "MOST_DIGITS", 0)
    rough = nm.suggest(puzzle)
    assert rough.estimated and 1 / 3 < rough.worst_case / counted.worst_case < 3


def test_no_clues_yet(cli, saved):
    code, out, _ = cli("suggest", saved("alphabet: 0-9\nlength: 16\n"), "--json")
    fields = json.loads(out)
    assert (code, fields["exact"], fields["worst_case"]) == (0, True, 16 * 9**15)
    assert fields["replies"][3] == {"matches": 3, "leaves": comb(16, 3) * 9**13}


def test_a_large_space_gets_a_heuristic_with_counted_replies(euler, cli, saved):
    puzzle = nm.Puzzle(euler.clues[:9], euler.alphabet)
    result = nm.suggest(puzzle)
    assert not result.exact and not result.estimated
    for matches, leaves in list(replies(result).items())[:5]:
        answered = nm.Puzzle([*puzzle.clues, (result.guess, matches)], puzzle.alphabet)
        assert nm.count(answered).count == leaves
    fitting = nm.solve(puzzle, first=True).solutions[0]
    rivals = (nm.Puzzle([*puzzle.clues, (fitting, n)], puzzle.alphabet) for n in range(8))
    assert result.worst_case < max(nm.count(rival).count for rival in rivals)
    assert "heuristic" in cli("suggest", saved(puzzle))[1]


def test_estimated_replies_say_so_and_keep_parity(cli, saved):
    puzzle, secret = planted("loose", 200, 2, 12, 0)
    code, out, _ = cli("suggest", saved(puzzle), "--json")
    fields = json.loads(out)
    assert (code, fields["exact"], fields["estimated"]) == (0, False, True)
    assert score(fields["guess"], secret) in [reply["matches"] for reply in fields["replies"]]
    assert len({reply["matches"] % 2 for reply in fields["replies"]}) == 1


def test_a_guess_without_repeats():
    rng = random.Random(0)
    secret, guess = ("".join(rng.sample("ABCDEFGHIJKL", 12)) for _ in range(2))
    puzzle = nm.Puzzle([(guess, score(guess, secret))], "A-L", distinct=True)
    result = nm.suggest(puzzle)
    assert len(set(result.guess)) == 12
    assert sum(replies(result).values()) == nm.count(puzzle).count


def test_out_of_time_is_not_a_contradiction(cli, saved, sample):
    code, out, _ = cli("suggest", saved(sample), "--time-limit", 0)
    assert code == 4 and out.startswith("Unknown")
