"""`suggest`, against trying every guess on every secret."""

import json
import random
from collections import Counter
from math import comb

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.suggesting import advisor

from .truth import allowed_secrets, brute_force, random_puzzle, score


def replies(result):
    return {reply.matches: reply.leaves for reply in result.replies}


def split(guess, secrets):
    return Counter(score(guess, secret) for secret in secrets)


@pytest.mark.parametrize(
    ("limits", "always_exact"),
    [
        ({}, True),
        ({"FEW_SECRETS": 0, "MOST_SECRETS": 0, "CLIMBING_WORK": 1}, False),
        ({"MOST_GUESSES": 3, "MOST_SURVIVORS": 3, "CLIMBING_WORK": 1}, False),
    ],
    ids=["as it is", "by counting", "by climbing"],
)
def test_suggestions_match_brute_force(limits, always_exact, monkeypatch):
    for name, limit in limits.items():
        monkeypatch.setattr(advisor, name, limit)
    for seed in range(150):
        puzzle = random_puzzle(seed, 130)
        secrets, result = brute_force(puzzle), nm.suggest(puzzle)
        assert result.finished and not result.estimated
        if not secrets:
            assert result.guess is None
            continue
        worst = {guess: max(split(guess, secrets).values()) for guess in allowed_secrets(puzzle)}
        assert replies(result) == split(result.guess, secrets)
        assert result.worst_case == worst[result.guess]
        assert result.possible == (result.guess in secrets)
        assert result.exact or not always_exact
        if result.exact:
            assert result.worst_case == min(worst.values())
            assert result.possible == (result.worst_case in map(worst.get, secrets))


def test_a_word_that_does_not_fit_can_be_the_best_guess():
    puzzle = nm.Puzzle([("a..", 1)], candidates=["aaa", "abb", "acc", "zbz", "zaa"])
    assert nm.suggest(puzzle).possible
    puzzle = nm.Puzzle([("a...", 1)], candidates=["aaaa", "abbb", "accc", "zaab"])
    result = nm.suggest(puzzle)
    assert (result.guess, result.worst_case, result.possible) == ("zaab", 1, False)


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
