"""`count` and `odds`, from Python and from the command line."""

import csv
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from math import comb
from operator import mul

import pytest

import numbermind_cp as nm
from benchmarks.counting import stages
from benchmarks.families import planted
from numbermind_cp.counting import monte_carlo
from numbermind_cp.counting.portfolio import Portfolio

from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import allowed_secrets, brute_force, random_puzzle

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


@pytest.mark.parametrize("kind", [None, *KINDS])
def test_counts_and_odds_match_brute_force(kind):
    for seed in range(1000, 1015 if kind else 1100):
        puzzle = ruled_puzzle(seed, kind, 300) if kind else random_puzzle(seed, 300)
        secrets, counted, result = brute_force(puzzle), nm.count(puzzle), nm.odds(puzzle)
        assert (counted.count, counted.exact) == (result.count, result.exact)
        assert (result.count, result.exact, result.error) == (len(secrets), True, 0)
        assert not result.undecided and len(result.odds) == puzzle.length * bool(secrets)
        for at, column in enumerate(zip(*secrets, strict=True)):
            options = [puzzle.alphabet[symbol] for symbol in puzzle.allowed(at)]
            assert result.odds[at] == {s: Fraction(column.count(s), len(secrets)) for s in options}
            assert (result.forced[at] == column[0]) == (len(set(column)) == 1)
        if secrets:
            scores = {sheet: expected(puzzle, result, sheet) for sheet in allowed_secrets(puzzle)}
            assert result.expected == scores[result.best] == max(scores.values())


def expected(puzzle, result, sheet):
    chances = [odds[symbol] for odds, symbol in zip(result.odds, sheet, strict=True)]
    points = sum(map(mul, chances, puzzle.points)) if puzzle.points else sum(chances)
    return points - puzzle.penalty * (puzzle.length - sum(chances))


def test_a_range_counts_all_its_values():
    result = nm.count(nm.Puzzle([("A" * 40, "10-25"), ("B" * 40, ">=5")], "ABC"))
    ways = (comb(40, a) * comb(40 - a, b) for a in range(10, 26) for b in range(5, 41))
    assert (result.count, result.exact) == (sum(ways), True)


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


def test_published_seasons(cases):
    seasons = sorted(cases.glob("seasons/*.txt"))
    assert len(seasons) == 4
    for text, published in (stage for season in seasons for stage in stages(season)):
        result = nm.count(nm.loads(text))
        assert (result.count, result.exact) == (published, True)


def test_published_expected_scores(cases):
    answers = (cases / "hacked-exam.expected.txt").read_text().splitlines()
    pairs = list(zip(nm.load_all(cases / "hacked-exam.txt"), answers, strict=True))
    for puzzle, answer in pairs[::5]:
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
    puzzle, total = nm.Puzzle([("7" * 6000, 600)], "0-9"), comb(6000, 600) * 9**5400
    limit = sys.get_int_max_str_digits()
    assert Decimal(cli("count", saved(puzzle))[1].split()[0]) == total
    for command in ("count", "odds"):
        printed = cli(command, saved(puzzle), "--json")[1]
        assert json.loads(printed, parse_int=Decimal)["count"] == total
    assert sys.get_int_max_str_digits() == limit
    assert "too many digits" in repr(nm.count(puzzle))


def test_out_of_time_is_no_count(cli, saved):
    code, out, _ = cli("count", saved(FEW), "--time-limit", 0)
    assert code == 4 and out.startswith("at least 0\n") and "No solution" not in out


@pytest.mark.parametrize("sampled", [False, True])
def test_estimates_are_marked_everywhere(sampled, cli, saved, tmp_path, monkeypatch):
    puzzle, secret = planted("loose", 60, 4, 6, 0)
    path = saved(puzzle.with_clues([*puzzle.clues, (secret[0] + "." * 59, 1)]))
    monkeypatch.setattr(Portfolio, "finish", lambda *_: None)
    monkeypatch.setattr(monte_carlo, "FIRST_WIDTH", 500)
    monkeypatch.setattr(monte_carlo, "WANTED_ERROR", 0.03)
    monkeypatch.setattr(monte_carlo, "MOST_ROWS", 40 * sampled)
    fields = json.loads(cli("odds", path, "--json")[1])
    assert (fields["exact"], fields["forced"]) == (False, secret[0] + "." * 59)
    assert 1 <= fields["count"] < 10 ** (fields["log10_estimate"] - 1)
    assert 0 < fields["error"] <= 0.03 if sampled else fields["error"] is None
    code, out, _ = cli("odds", path, "--plot", tmp_path / "odds.svg", "-o", tmp_path / "key.csv")
    assert code == 0 and "ESTIMATED" in out and "Not counted exactly" in out
    assert ("no standard error" in out) != sampled
    assert "ESTIMATED" in (tmp_path / "odds.svg").read_text()
    key = list(csv.DictReader((tmp_path / "key.csv").read_text().splitlines()))
    assert [(row["certain"], row["chances exact"]) for row in key[1:3]] == [("no", "no")] * 2


def test_the_lower_bound_multiplies_blocks(monkeypatch):
    puzzle, reports = planted("loose", 60, 4, 3, 0)[0], []
    exact = nm.count(puzzle)
    for method in "start", "finish", "draw_sample":
        monkeypatch.setattr(Portfolio, method, lambda *_: None)
    result = nm.count(puzzle, time_limit=2, progress=reports.append)
    assert "raising the lower bound" in reports[-1].stage
    assert exact.exact and not result.exact and exact.count**0.5 < result.count < exact.count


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


def test_pairs_are_shown_by_name(cli, saved, tmp_path):
    path = saved("positions: Ann, Bea, Cy\nsymbols: Ed, Flo, $Gus$\ndistinct: yes\nAnn=Ed 0\n")
    code, out, _ = cli("odds", path, "--plot", tmp_path / "odds.svg")
    assert code == 0 and "        Ed Flo $Gus$\n  Ann    .  50    50\n  Bea   50  25    25\n" in out
    # The likeliest partner of both Bea and Cy is Ed.
    assert "expected score 1.25 of 3" in out and out.count("=Ed") == 1
    assert all(name in (tmp_path / "odds.svg").read_text() for name in ("Bea", "$Gus$"))


def test_the_key_with_its_chances(cli, saved, tmp_path):
    options = {0: ["=1+1", "two"], 1: ["red", "tan"], 2: ["Rome", "Oslo", "Bern"]}
    clues = [(["=1+1", "red", ""], 1), (["", "red", ""], 0), (["", "", "Rome"], 0)]
    symbols = [symbol for names in options.values() for symbol in names]
    puzzle = nm.Puzzle(clues, symbols=symbols, positions=["Sum", "@Hue", "City"], options=options)
    code, out, _ = cli("odds", saved(puzzle), "-o", tmp_path / "key.csv")
    assert code == 0 and "Found by elimination: @Hue." in out and "Oslo: 50   Bern: 50" in out
    key = list(csv.reader((tmp_path / "key.csv").read_text().splitlines()))
    assert [[*row[:3], bool(row[3]), *row[4:6]] for row in key[1:]] == [
        ["Sum", "'=1+1", "yes", False, "1", ""],
        ["'@Hue", "tan", "no", True, "1", ""],
        ["City", "Oslo", "no", True, "0.5", "Bern: 0.5"],
    ]
    assert cli("odds", saved(NONE), "-o", tmp_path / "none.csv")[0] == 1
    assert not (tmp_path / "none.csv").exists()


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
