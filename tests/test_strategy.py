"""`strategy`, against a plain minimax and the published optima."""

import json
import random
from itertools import product

import pytest

import numbermind_cp as nm
from numbermind_cp.puzzle.scores import Counts, write_score
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.settings import Settings
from numbermind_cp.strategies import game as games
from numbermind_cp.strategies import optimiser, planner
from numbermind_cp.strategies.strategy import strategy

from .plain_games import minimax, played, tiny_games
from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import allowed_secrets, brute_force, true_score

EIGHT_WORDS = "bell bowl cast city code crop dear debt".split()


def follow(puzzle, tree, secret):
    """The guesses that the tree makes, and whether the last one wins."""
    guesses = 0
    while tree:
        guess, guesses = tree["guess"], guesses + 1
        if all(s == t for s, t in zip(guess, secret, strict=True) if s in puzzle.symbols):
            return guesses, True
        score = true_score(puzzle, guess, secret)
        tree = tree["replies"][write_score(Counts(*score) if type(score) is tuple else score)]
    return guesses, False


def check_tree(puzzle, result):
    games = [follow(puzzle, result.tree, secret) for secret in brute_force(puzzle)]
    assert result.secrets == len(games)
    assert result.total == sum(guesses for guesses, _ in games)
    assert result.won == sum(won for _, won in games) == sum(result.wins.values())
    assert result.worst_case == max(games)[0]


@pytest.mark.parametrize("kind", KINDS)
def test_every_rule_matches_minimax(kind):
    puzzles = list(tiny_games(kind, 8))
    assert puzzles
    for puzzle in puzzles:
        best = minimax(puzzle)
        least = next(tries for tries in range(1, 30) if not best(tries)[0])
        for tries in {None, 1, 2, 3, least}:
            result = strategy(puzzle, tries=tries)
            check_tree(puzzle, result)
            assert result.optimal and (result.secrets - result.won, result.total) == best(tries)
            assert (result.lower_bound, result.most_won) == (result.total, result.won)
        for tries in None, 2:
            result = strategy(puzzle, objective="worst", tries=tries)
            assert result.optimal and result.worst_case == min(least, tries or least)
            assert (result.secrets - result.won, result.total) == best(result.worst_case)


@pytest.mark.parametrize("kind", KINDS)
def test_guesses_in_one_orbit_split_the_secrets_alike(kind):
    for seed in range(6):
        puzzle = ruled_puzzle(seed, kind, 260 if kind == "pairing" else 90)
        puzzle = puzzle.with_clues(puzzle.clues[: seed % 2])
        guesses, secrets = allowed_secrets(puzzle), brute_force(puzzle)
        if not secrets:
            continue
        game = games.Game(puzzle, Settings(), Budget())
        symmetry = game.symmetry(list(map(puzzle.encode, guesses)))
        kept = symmetry.representatives([guesses.index(secret) for secret in secrets])
        shapes = [
            (
                guess in secrets,
                *sorted(true_score(puzzle, played(puzzle, guess), s) for s in secrets),
            )
            for guess in guesses
        ]
        assert {shapes[at] for at in kept} == set(shapes)


@pytest.mark.parametrize(
    "rules",
    [
        {"options": {0: "1,2", 2: "2,3,4"}},
        {"points": [1, 1, 2, 2], "feedback": None, "alphabet": "1-3"},
        {"uses": {"1": (0, 1)}},
        {"constraints": [nm.Constraint({(0, "1"): 1, (1, "2"): 1}, 0, 1)]},
        {"candidates": random.Random(0).sample(list(map("".join, product("1234", repeat=4))), 200)},
        {"feedback": "present", "alphabet": "1-5", "length": 3, "uses": (0, 2)},
    ],
    ids=lambda rules: next(iter(rules)),
)
def test_rules_that_break_symmetries_cost_no_guess(rules, monkeypatch):
    """These games are large enough for the search to look for symmetries."""
    puzzle = nm.Puzzle([], **{"alphabet": "1-4", "length": 4, "feedback": "mastermind", **rules})
    found = strategy(puzzle)
    monkeypatch.setattr(games.Game, "lines", lambda _, secrets: games.Lines(secrets, True, True))
    monkeypatch.setattr(games.Game, "symmetry", lambda _, all: games.Symmetry(all, 0, None, True))
    plain = strategy(puzzle)
    assert found.optimal and plain.optimal and found.total == plain.total


@pytest.mark.parametrize("seed", range(4))
def test_long_lines_match_minimax(seed):
    words = random.Random(seed).sample(list(map("".join, product("ab", "abcdef", "abcde"))), 15)
    puzzle = nm.Puzzle([], candidates=words, points=[1, seed % 2, 1 + seed // 2])
    best = minimax(puzzle)
    for tries in None, 3, 4:
        result = strategy(puzzle, tries=tries)
        assert result.optimal and (15 - result.won, result.total) == best(tries)


def mastermind(length, symbols, **rules):
    return nm.Puzzle([], f"1-{symbols}", length=length, feedback="mastermind", **rules)


@pytest.mark.parametrize(
    ("puzzle", "total"),
    [
        (mastermind(3, 6), 854),
        (mastermind(4, 4), 905),
        (mastermind(4, 5), 2463),
        (mastermind(4, 6), 5625),
        (mastermind(4, 7), 11228),
        (mastermind(4, 7, distinct=True), 3639),
    ],
)
def test_published_totals(puzzle, total):
    result = strategy(puzzle, workers=2)
    assert (result.total, result.optimal) == (total, True)


def test_five_guesses_cost_one_more_in_all():
    result = strategy(mastermind(4, 6), tries=5)
    assert (result.total, result.won, result.worst_case, result.optimal) == (5626, 1296, 5, True)


@pytest.mark.parametrize(("symbols", "worst_case"), [(3, 5), (4, 6), (5, 8), (6, 9)])
def test_worst_cases_with_exact_matches(symbols, worst_case):
    result = strategy(nm.Puzzle([], f"1-{symbols}", length=4), objective="worst")
    assert (result.worst_case, result.lower_bound, result.optimal) == (worst_case, worst_case, True)


def test_eight_words_are_won_in_four_tries():
    result = strategy(nm.Puzzle([], candidates=EIGHT_WORDS), tries=4)
    assert (result.won, result.optimal) == (8, True) and result.guess in EIGHT_WORDS


def test_a_published_terminal_is_always_won(cases):
    puzzle = nm.load(cases / "terminal-words.txt").with_clues([])
    assert strategy(puzzle, tries=4).won == 18


@pytest.mark.parametrize("kind", ["mastermind", "present", "points", "except", "pairing"])
def test_a_rough_plan_is_valid_and_its_bound_is_true(kind, monkeypatch):
    monkeypatch.setattr(planner, "MOST_GUESSES", 0)
    monkeypatch.setattr(planner, "MOST_TOGETHER", 6)
    monkeypatch.setattr(planner, "PASSES", [(0, 0), (10, 10**5)])
    monkeypatch.setattr(games, "MOST_SIFTED", 0)
    for puzzle in tiny_games(kind, 8):
        best = minimax(puzzle)
        for tries in None, 3:
            result, (lost, total) = strategy(puzzle, tries=tries), best(tries)
            check_tree(puzzle, result)
            assert result.won <= result.secrets - lost <= result.most_won
            if result.won == result.secrets - lost:
                assert result.lower_bound <= total <= result.total
            assert not result.optimal or (result.won, result.total) == (result.most_won, total)


def test_a_few_long_secrets_need_no_list_of_guesses(euler):
    puzzle = euler.with_clues(euler.clues[:-1])
    result = strategy(puzzle)
    assert result.won == nm.count(puzzle).count and result.lower_bound <= result.total


def test_stopping_keeps_the_best_strategy_and_a_bound(monkeypatch):
    def interrupt(progress):
        if "best total" in progress.stage:
            raise KeyboardInterrupt

    with pytest.raises(nm.Interrupted) as stopped:
        strategy(mastermind(4, 5), progress=interrupt)
    result = stopped.value.result
    assert not result.optimal and result.lower_bound < 2463 < result.total


def test_attempts_that_run_out_of_work_still_end_in_the_optimum(monkeypatch):
    monkeypatch.setattr(optimiser, "FIRST_WORK", 1)
    assert strategy(mastermind(4, 6), workers=1).total == 5625


def test_a_wrong_tree_is_caught_by_the_replay(monkeypatch):
    monkeypatch.setattr(games.Game, "score", lambda game, reply: Counts(*divmod(reply, 4)))
    with pytest.raises(nm.InternalError):
        strategy(mastermind(3, 3))


def test_the_command_writes_the_tree(cli, saved, tmp_path):
    puzzle, out = mastermind(3, 4), tmp_path / "tree.json"
    code, text, _ = cli("strategy", saved(puzzle), "-o", out)
    written = json.loads(out.read_text())
    assert code == 0 and text.startswith(written["guess"]) and "Optimal" in text
    guesses = [follow(puzzle, written["tree"], secret)[0] for secret in brute_force(puzzle)]
    assert sum(guesses) == written["total"]
    fields = json.loads(cli("strategy", saved(puzzle), "--tries", 2, "--json")[1])
    assert (fields["secrets"], fields["won"], fields["worst_case"]) == (64, 9, 2)


def test_anagrams_are_tried_one_by_one():
    rules = {"distinct": True, "feedback": "present"}
    result = strategy(nm.Puzzle([], "1-5", length=5, **rules))
    assert (result.total, result.optimal) == (120 * 121 // 2, True)
    endless = nm.Puzzle([], "1-6", length=6, **rules)
    assert strategy(endless, tries=3).won == 3
    with pytest.raises(nm.InputError, match="--tries"):
        strategy(endless)


def test_exit_codes(cli, saved, sample):
    assert cli("strategy", saved("alphabet: 0-9\n123 3\n123 0\n"))[0] == 1
    code, out, _ = cli("strategy", saved(sample), "--time-limit", 0)
    assert code == 4 and out.startswith("Unknown")
    assert cli("strategy", saved(sample), "--tries", 0)[0] == 2
    code, _, error = cli("strategy", saved("alphabet: 0-9\nlength: 16\n"))
    assert code == 2 and "200,000" in error
