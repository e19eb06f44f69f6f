"""`count` and `odds`, from Python and from the command line."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from math import comb

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.counting.portfolio import Portfolio

from .truth import brute_force, random_puzzle

EULER_COUNTS = {
    1: 2745215094595320,
    2: 910189469368320,
    4: 14610117644594,
    8: 30077982870,
    10: 1503028856,
    12: 80019353,
    14: 7079405,
    16: 231008,
    18: 6952,
    20: 7,
    21: 2,
    22: 1,
}
MATCHMAKING = [3628800, 3265920, 608153, 556241, 5773, 4617, 1324, 899, 142, 91, 78, 24, 11, 3, 3]
FEW = "alphabet: A-C\nAB. 1\n..C 1\n"
NONE = "alphabet: AB\nAA 2\nBB 2\n"


@pytest.fixture(scope="module")
def out_of_reach():
    """100 questions and 12 sheets, of which one more clue settles the first answer."""
    puzzle, secret = planted("loose", 100, 4, 12, 0)
    return nm.Puzzle([*puzzle.clues, (secret[0] + "." * 99, 1)], puzzle.alphabet), secret


def test_counts_and_odds_match_brute_force():
    for seed in range(1000, 1300):
        puzzle = random_puzzle(seed, 800)
        secrets, counted, result = brute_force(puzzle), nm.count(puzzle), nm.odds(puzzle)
        assert (counted.count, counted.exact) == (result.count, result.exact)
        assert (result.count, result.exact, result.undecided) == (len(secrets), True, ())
        columns = list(zip(*secrets, strict=True))
        assert list(result.odds) == [
            {symbol: Fraction(column.count(symbol), len(secrets)) for symbol in puzzle.alphabet}
            for column in columns
        ]
        if secrets:
            assert result.forced == "".join(c[0] if len(set(c)) == 1 else "." for c in columns)
            scores = [chances[s] for chances, s in zip(result.odds, result.best, strict=True)]
            assert result.expected == sum(scores)


@pytest.mark.parametrize("clues", EULER_COUNTS)
def test_euler_prefixes(euler, clues):
    result = nm.count(nm.Puzzle(euler.clues[:clues], euler.alphabet))
    assert (result.count, result.exact) == (EULER_COUNTS[clues], True)


def test_expected_matches_of_each_clue_are_its_own(euler):
    puzzle = nm.Puzzle(euler.clues[:12], euler.alphabet)
    odds = nm.odds(puzzle).odds
    for guess, matches, *_ in puzzle.clues:
        assert sum(chances[symbol] for chances, symbol in zip(odds, guess, strict=True)) == matches


def test_published_counts(cases):
    assert nm.count(nm.load(cases / "safe.txt", alphabet="01")).count == 6
    puzzles = nm.load_all(cases / "key-to-knowledge.txt", alphabet="01")
    assert [nm.count(puzzle).count for puzzle in puzzles] == [1, 0, 4]
    clues = nm.load(cases / "matchmaking.txt").clues
    for known, expected in enumerate([*MATCHMAKING, 1, 1]):
        assert nm.count(nm.Puzzle(clues[:known], "A-J", length=10, distinct=True)).count == expected


def test_published_expected_scores(cases):
    answers = (cases / "hacked-exam.expected.txt").read_text().splitlines()
    for puzzle, answer in zip(nm.load_all(cases / "hacked-exam.txt"), answers, strict=True):
        assert nm.odds(puzzle).expected == Fraction(answer.split()[-1])


@pytest.mark.parametrize("backend", ["cpsat", "sat", "search", "native"])
def test_a_named_back_end_lists(backend, sample):
    puzzle = nm.Puzzle(sample.clues[:5], sample.alphabet)
    result = nm.count(puzzle, backend=backend)
    assert (result.count, result.exact) == (nm.count(puzzle).count, True)
    assert result.count > 1 and result.method == f"listing with {backend}"


def test_count_with_an_executor(euler):
    with ThreadPoolExecutor(2) as executor:
        result = nm.count(nm.Puzzle(euler.clues[:18], euler.alphabet), executor=executor)
    assert result.count == 6952


def test_a_count_of_thousands_of_digits_prints(cli, saved):
    puzzle, expected = nm.Puzzle([("7" * 6000, 600)], "0-9"), comb(6000, 600) * 9**5400
    limit = sys.get_int_max_str_digits()
    assert Decimal(cli("count", saved(puzzle))[1].split()[0]) == expected
    for command in ("count", "odds"):
        printed = cli(command, saved(puzzle), "--json")[1]
        assert json.loads(printed, parse_int=Decimal)["count"] == expected
    assert sys.get_int_max_str_digits() == limit
    assert "too many digits" in repr(nm.count(puzzle))


def test_out_of_time_gives_a_lower_bound(cli, saved, out_of_reach):
    code, out, _ = cli("count", saved(out_of_reach[0]), "--time-limit", 0.6, "--json")
    assert (code, json.loads(out)["exact"]) == (4, False)
    assert json.loads(out)["count"] < 10**52
    code, out, _ = cli("count", saved(FEW), "--time-limit", 0)
    assert code == 4 and out.startswith("at least 0\n") and "No solution" not in out


def test_estimates_are_marked_everywhere(cli, saved, out_of_reach, tmp_path):
    puzzle, secret = out_of_reach
    result = nm.odds(puzzle)
    assert (result.exact, result.forced, result.undecided) == (False, secret[0] + "." * 99, ())
    assert 1 <= result.count < 10 ** (result.log10_estimate - 1)
    code, out, _ = cli("odds", saved(puzzle), "--plot", tmp_path / "odds.svg")
    assert code == 0 and "ESTIMATED" in out and "Not counted exactly" in out
    assert "ESTIMATED" in (tmp_path / "odds.svg").read_text()


def test_odds_out_of_time_decide_nothing(cli, saved):
    code, out, _ = cli("odds", saved(FEW), "--time-limit", 0, "--json")
    fields = json.loads(out)
    assert (code, fields["exact"], fields["undecided"]) == (4, False, [1, 2, 3])


@pytest.mark.parametrize("job", [nm.count, nm.odds, nm.suggest])
def test_ctrl_c_keeps_what_was_found(job, out_of_reach):
    def interrupt(progress):
        if progress.stage != "presolve":
            raise KeyboardInterrupt

    with pytest.raises(nm.Interrupted) as caught:
        job(out_of_reach[0], progress=interrupt)
    assert not caught.value.result.exact


@pytest.mark.parametrize("command", ["count", "odds", "suggest"])
def test_an_assumed_alphabet_that_matters_is_refused(command, cli, saved):
    code, _, err = cli(command, saved("AB 1\nAC 0\nBA 0\n"))
    assert code == 2 and "--alphabet" in err


def test_proved_positions_can_make_the_count_exact(monkeypatch, euler):
    monkeypatch.setattr(Portfolio, "start", lambda *_: None)
    monkeypatch.setattr(Portfolio, "finish", lambda *_: None)
    result = nm.odds(euler)
    assert (result.count, result.exact, result.forced) == (1, True, "4640261571849533")


def test_json_fields(cli, saved):
    fields = json.loads(cli("odds", saved(FEW), "--json")[1])
    assert fields["odds"][0] == {"A": "1/2", "B": "1/4", "C": "1/4"}
    assert fields["odds"][2] == {"A": "0/1", "B": "0/1", "C": "1/1"}
    wanted = {"count": 4, "exact": True, "forced": "..C", "best": "ABC", "expected": "2/1"}
    assert wanted.items() <= fields.items()


def test_a_contradiction(cli, saved, tmp_path):
    code, out, _ = cli("count", saved(NONE))
    assert (code, out.split()[0]) == (0, "0")
    assert cli("odds", saved(NONE), "--plot", tmp_path / "odds.png")[0] == 1
    assert cli("suggest", saved(NONE))[0] == 1
    assert not (tmp_path / "odds.png").exists()


def test_heat_map(cli, saved, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert "C    25  25   #\n" in cli("odds", saved(FEW))[1]
    lines = cli("odds", saved(nm.Puzzle([("T" * 200, 150)], "TF")))[1].splitlines()
    drawn = [line for line in lines if line.startswith("T ")]
    assert max(map(len, drawn)) <= 80 and "".join(drawn).count("7") == 200


def test_plot(cli, saved, tmp_path):
    assert cli("odds", saved(FEW), "--plot", tmp_path / "odds.png")[0] == 0
    assert (tmp_path / "odds.png").read_bytes().startswith(b"\x89PNG")
    code, out, err = cli("odds", saved(FEW), "--plot", tmp_path / "odds.gif")
    assert (code, out) == (2, "") and ".svg" in err


@pytest.mark.parametrize("backend", ["auto", "cpsat"])
def test_without_presolve_the_count_is_by_listing(backend, cli, saved, sample):
    path = saved(nm.Puzzle(sample.clues[:4], sample.alphabet))
    code, out, _ = cli("count", path, "--backend", backend, "--no-presolve", "--json")
    fields = json.loads(out)
    assert (code, fields["count"], fields["method"]) == (0, 48, f"listing with {backend}")
