import ast
import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

import numbermind_cp as nm
from benchmarks.families import planted
from numbermind_cp.proof import certificate, checker, prover
from numbermind_cp.proof.statement import statement_of
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.errors import OutOfTime

from .conftest import MODELS
from .ruled_puzzles import KINDS, ruled_puzzle
from .truth import brute_force, random_puzzle, score, true_score

SAMPLE = MODELS / "sample.txt"
# Written once, in version 1 of the format. Every release must accept it: never write it again.
STORED = MODELS / "sample.proof"
# A folder for each release, with files that it wrote.
RELEASED = sorted((Path(__file__).parent / "released").glob("*/expected.jsonl"))


def proof_lines(puzzle, secret):
    return b"".join(certificate.certify(puzzle, secret, Budget(20))).decode().splitlines()


def verdict(puzzle, lines):
    return nm.verify(puzzle, "\n".join([*lines, ""]).encode())


def claiming(puzzle, secret, steps):
    """A certificate with a sound header, so that only its claim and steps can be refused."""
    walk = checker.Checker(statement_of(puzzle))
    header = [f"{checker.TITLE}{walk.version}", f"alphabet {checker.as_text(puzzle.alphabet)}"]
    claim = "none" if secret is None else f"unique {checker.as_text(secret)}"
    return [*header, f"puzzle {walk.rows.digest()}", claim, *steps, "end"]


def rows_of(puzzle):
    """The checker's rows, by way of the puzzle's JSON form."""
    plain = json.loads(json.dumps(statement_of(puzzle)._asdict()))
    return checker.Rows(checker.Statement(**plain), lambda: None)


def off_by_one(puzzle):
    (guess, matches, *_), *others = puzzle.clues
    return nm.Puzzle([(guess, min(matches + 1, puzzle.length)), *others], puzzle.alphabet)


def small_puzzles(count, space):
    """Puzzles with every awkward feature, and rule, and two-symbol ones, which need branches."""
    for seed in range(count):
        yield random_puzzle(seed, space), random.Random(seed)
        yield ruled_puzzle(seed, KINDS[seed % len(KINDS)], space), random.Random(seed)
        binary = planted("binary", 8, 2, 3 + seed % 3, seed)[0]
        yield off_by_one(binary) if seed % 4 == 0 else binary, random.Random(seed)


@pytest.mark.parametrize(
    ("puzzle", "secret", "steps"),
    [
        (nm.Puzzle([("TTT", 1), ("TFF", 2)], "TF"), None, ["modulo 2 1:1 2:1"]),
        (nm.Puzzle([("AB", 1)], candidates=["AA", "BA"]), "AA", ["candidates"]),
        (nm.Puzzle([], "AB", length=3, distinct=True), None, ["bound 1:-1 2:-1"]),
        (
            nm.Puzzle([("TTT", 1), ("FFF", 1)], "TF"),
            None,
            ["branch 2 1 3 5", "bound 1:-1", "bound 2:-1"],
        ),
    ],
)
def test_each_step_of_version_1_keeps_its_meaning(puzzle, secret, steps):
    assert verdict(puzzle, claiming(puzzle, secret, steps)).valid


def test_the_stored_certificate_is_accepted(sample):
    result = nm.verify(sample, STORED)
    assert (result.valid, result.status, result.solutions) == (True, "unique", ("39542",))
    assert nm.verify(sample, STORED.read_bytes().replace(b"\n", b"\r\n")).valid


@pytest.mark.parametrize("listing", RELEASED, ids=lambda path: path.parent.name)
def test_what_a_release_wrote_still_opens_and_verifies(listing):
    cases = list(map(json.loads, listing.read_text().splitlines()))
    assert len(cases) == len(list(listing.parent.glob("*.proof"))) > 0
    for case in cases:
        path = listing.parent / case["file"]
        puzzle, stored = nm.load(path), path.with_suffix(".proof")
        assert list(nm.solve(puzzle).solutions) == case["solutions"]
        result = nm.verify(puzzle, stored)
        assert (result.valid, list(result.solutions)) == (True, case["solutions"])
        header = stored.read_text().splitlines()[:4]
        assert proof_lines(puzzle, next(iter(result.solutions), None))[:4] == header


@pytest.mark.parametrize(
    ("puzzle", "secret", "steps"),
    [
        (
            nm.Puzzle([("AB", 2)], "AB", points=[1, 2]),
            "BB",
            ["bound 1:1", "bound 1:-1", "bound 2:-1"],
        ),
        (nm.Puzzle([("AA", "<=0")], "AB", options={1: ["A"]}), None, ["bound 1:-1"]),
        (nm.Puzzle([], "AB", length=3, uses=1), None, ["bound 1:-1 2:-1"]),
        (nm.Puzzle([], positions=["Al", "Bo", "Cy"], pairing=True), None, ["bound 1:1"]),
        (
            nm.Puzzle([("AAB", (0, 3))], "AB", feedback="mastermind"),
            None,
            ["bound 1:-1", "bound 2:1", "bound 3:1"],
        ),
        (
            nm.Puzzle(
                [], "AB", length=2, constraints=[nm.Constraint({(0, "A"): 2, (1, "B"): -4}, -1, -1)]
            ),
            None,
            ["modulo 2 1:1"],
        ),
    ],
)
def test_the_rows_of_version_2_keep_their_meaning(puzzle, secret, steps):
    lines = claiming(puzzle, secret, steps)
    assert lines[0] == "numbermind certificate 2"
    assert verdict(puzzle, lines).valid


def test_labels_alone_do_not_take_version_2(sample):
    labelled = nm.Puzzle(sample.clues, "0-9", positions=list("VWXYZ"), points=1)
    assert nm.verify(labelled, STORED).positions == tuple("VWXYZ")
    assert nm.verify(labelled, STORED).valid


@pytest.mark.parametrize("kind", KINDS)
def test_the_rows_of_the_checker_hold_for_the_secrets_and_no_others(kind):
    for seed in range(12):
        puzzle = ruled_puzzle(seed, kind, space=130)
        words = puzzle.candidates or list(product(puzzle.alphabet, repeat=puzzle.length))
        fitting = sorted(map(tuple, rows_of(puzzle).fitting(words)))
        assert fitting == list(map(tuple, brute_force(puzzle)))


@pytest.fixture
def no_fit(monkeypatch):
    """Rounds the fitted multipliers to 0, so that small puzzles need branches too."""
    monkeypatch.setattr(prover, "COARSE_DIVISOR", 2**60)


def certified_steps(count):
    used = set()
    for puzzle, _ in small_puzzles(count, space=200):
        truth = brute_force(puzzle)
        if len(truth) < 2:
            lines = proof_lines(puzzle, truth[0] if truth else None)
            result = verdict(puzzle, lines)
            assert (result.valid, list(result.solutions)) == (True, truth)
            used.update(line.split()[0] for line in lines[4:])
    return used


def test_every_verdict_of_brute_force_gets_a_certificate(either_fit):
    assert certified_steps(120) >= {"bound", "spare", "candidates", "end"}


def test_branches_and_remainders_can_do_without_the_fit(no_fit):
    assert certified_steps(120) >= {"branch", "modulo"}


def just_out_of_reach():
    """Five long sheets, with counts one past the most that their weighted sum can be."""
    rng = random.Random(0)
    guesses = ["".join(rng.choices("ABCD", k=1000)) for _ in range(5)]
    weights = [1, 3, -2, 2, -1]
    secret = ""
    for column in zip(*guesses, strict=True):
        weight_of = dict.fromkeys(rng.sample("ABCD", 4), 0)
        for symbol, weight in zip(column, weights, strict=True):
            weight_of[symbol] += weight
        secret += max(weight_of, key=weight_of.get)
    return off_by_one(nm.Puzzle([(guess, score(guess, secret)) for guess in guesses], "ABCD"))


def repeated_clue():
    puzzle = planted("loose", 100, 10, 40, 0)[0]
    return nm.Puzzle([*off_by_one(puzzle).clues, puzzle.clues[0]], puzzle.alphabet)


@pytest.mark.parametrize(
    "make",
    [
        lambda: off_by_one(planted("loose", 120, 2, 3, 0)[0]),
        lambda: off_by_one(planted("loose", 200, 2, 40, 0)[0]),
        lambda: nm.Puzzle(off_by_one(planted("loose", 3000, 2, 520, 0)[0]).clues[::-1], "01"),
        lambda: off_by_one(planted("exam", 100, 5, 200, 0)[0]),
        lambda: nm.Puzzle([], "A-Z", length=27, distinct=True),
        lambda: nm.Puzzle([(s * 9 + "." * 5, 0) for s in "ABCDEFGH"], "A-P", distinct=True),
        repeated_clue,
        just_out_of_reach,
    ],
)
def test_what_would_take_a_plain_tree_forever_takes_a_few_steps(make):
    puzzle = make()
    lines = proof_lines(puzzle, None)
    assert len(lines) < 20
    assert verdict(puzzle, lines).status == "none"


def test_interchangeable_positions_are_split_by_count(monkeypatch):
    monkeypatch.setattr(prover.Prover, "_refute_by_arithmetic", lambda _: None)
    puzzle = nm.Puzzle([("T" * 60, 30), ("T" * 30 + "F" * 30, 31)], "TF")
    lines = proof_lines(puzzle, None)
    assert len(lines) < 300
    assert any(line.startswith("branch") and line.split()[1] != "1" for line in lines)
    assert verdict(puzzle, lines).valid


@pytest.mark.parametrize(
    ("name", "secret"),
    [
        ("raphey-16", "2449102125318733"),
        ("raphey-impossible", None),
        ("matchmaking", "IHEDJABCFG"),
        ("terminal-words", "parties"),
    ],
)
def test_published_answers_get_certificates(cases, name, secret):
    puzzle = nm.load(cases / f"{name}.txt")
    assert verdict(puzzle, proof_lines(puzzle, secret)).valid


@pytest.mark.parametrize("wrong", [False, True])
def test_a_sample_of_many_clues_does_the_work(monkeypatch, wrong):
    monkeypatch.setattr(prover, "SAMPLED_FROM_ENTRIES", 0)
    puzzle, secret = planted("exam", 20, 4, 2000, 0)
    if wrong:
        puzzle = nm.Puzzle(off_by_one(puzzle).clues[::-1], puzzle.alphabet)
    lines = proof_lines(puzzle, None if wrong else secret)
    assert verdict(puzzle, lines).valid
    assert sum(line.count(":") for line in lines) < 1000


def test_the_prover_does_not_certify_a_wrong_verdict(sample):
    for puzzle in (sample, nm.Puzzle([("AB", 1)], candidates=["AA"])):
        with pytest.raises(nm.InternalError):
            list(certificate.certify(puzzle, None, Budget()))


@pytest.fixture(scope="module")
def euler_lines(euler):
    return proof_lines(euler, "4640261571849533")


def test_a_certificate_is_refused_for_another_puzzle_or_alphabet(euler, euler_lines):
    assert verdict(euler, euler_lines).valid
    assert "other clues" in verdict(nm.Puzzle(euler.clues[:-1]), euler_lines).reason
    assert "other rules" in verdict(nm.Puzzle(euler.clues, distinct=True), euler_lines).reason
    clues = [("AB", 1), ("AC", 0), ("BA", 0)]
    narrow, wide = nm.Puzzle(clues, "A-C"), nm.Puzzle(clues, "A-D")
    lines = proof_lines(narrow, "CB")
    assert verdict(narrow, lines).valid
    assert "alphabet 'ABC'" in verdict(wide, lines).reason
    assert not verdict(wide, claiming(wide, "CB", lines[4:-1])).valid


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda lines: ["numbermind certificate 3", *lines[1:]], "version '3' is unknown"),
        (lambda lines: ["numbermind certificate 2", *lines[1:]], "other rules"),
        (lambda lines: [*lines[:3], "unique 4640261571849534", *lines[4:]], "does not fit"),
        (lambda lines: [*lines[:3], "none", *lines[4:]], "line "),
        (lambda lines: [*lines[:-2], "end"], "not refuted"),
        (lambda lines: [*lines[:-2], "bound 1:0", "end"], "not refuted"),
        (lambda lines: [*lines[:-1], "branch 1 1", "end"], "end line is due"),
        (lambda lines: lines[:-1], "cut short"),
        (lambda lines: [*lines, "end"], "after the end"),
        (lambda lines: [], "cut short"),
    ],
)
def test_damage_is_refused(euler, euler_lines, damage, reason):
    result = verdict(euler, damage(euler_lines))
    assert (result.valid, result.status, result.solutions) == (False, "unknown", ())
    assert reason in result.reason


def test_every_truncation_is_refused(sample):
    data = STORED.read_bytes().rstrip()
    assert not any(nm.verify(sample, data[:size]).valid for size in range(len(data)))


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("bound 0:1", "no such row"),
        ("bound 8:1", "no such row"),
        ("bound 1:1 1:2", "two multipliers"),
        ("bound 1:" + "9" * 5000, "not a step"),
        ("bound 1:1.5", "not a step"),
        ("bound 1:١", "not a step"),
        ("bound" + " 1:1" * 1_100_000, "too long"),
        ("branch 1", "out of range"),
        ("branch 0 1", "out of range"),
        ("branch 1 0", "no such cell"),
        ("branch 1 51", "no such cell"),
        ("branch 1 1 1", "group repeats"),
        ("branch 1 1 11", "not interchangeable"),
        ("modulo 0 1:1", "not a step"),
        ("modulo 1 1:1", "agree"),
        ("modulo 2 7:1", "no exact count"),
        ("modulo 7 1:1", "two remainders"),
        ("candidates", "no candidates"),
    ],
    ids=lambda text: text[:20],
)
def test_a_malformed_step_is_refused(sample, step, reason):
    assert reason in verdict(sample, claiming(sample, "39542", [step])).reason


def test_a_tree_as_deep_as_the_longest_puzzle_is_walked_without_recursion():
    puzzle = nm.Puzzle([], "AB", length=10_000)
    steps = [f"branch 1 {cell}" for cell in range(1, 20_000, 2)]
    assert "not refuted" in verdict(puzzle, claiming(puzzle, None, steps)).reason
    assert "already decided" in verdict(puzzle, claiming(puzzle, None, steps * 2)).reason


def random_step(rng, stated):
    rows = len(stated.bounds) + 1
    chosen = rng.sample(range(1, rows + 1), rng.randint(1, min(rows, 4)))
    terms = "".join(f" {row}:{rng.randint(-2, 2)}" for row in chosen)
    groups = rng.sample(stated.groups, rng.randint(1, min(len(stated.groups), 3)))
    cells = " ".join(str(rng.choice(list(group.values())) + 1) for group in groups)
    branch = f"branch {rng.randint(1, len(groups))} {cells}"
    modulo = f"modulo {rng.randint(2, 4)}{terms}"
    return rng.choice([f"bound{terms}", branch, branch, modulo, "spare", "candidates"])


def test_no_sequence_of_accepted_steps_refutes_a_puzzle_with_a_solution():
    accepted = 0
    for puzzle, rng in small_puzzles(130, space=40):
        truth = brute_force(puzzle)
        if not truth:
            continue
        for secret in [None, *truth[:1] * (len(truth) > 1)]:
            walk = checker.Checker(statement_of(puzzle))
            for line in claiming(puzzle, secret, [])[:-1]:
                walk.read(line.encode())
            for _ in range(100):
                try:
                    walk.read(random_step(rng, walk.rows).encode())
                    accepted += 1
                except checker.Refused:
                    continue
                assert not walk.tree.closed
    assert accepted > 5000


def mutated(rng, rows, steps):
    steps = list(steps)
    for _ in range(rng.randint(0, 2)):
        at = rng.randrange(len(steps) + 1)
        edits = [[], [random_step(rng, rows)], steps[at : at + 1] * 2]
        edits.append([step.replace("-", "", 1) for step in steps[at : at + 1]])
        steps[at : at + rng.randint(0, 1)] = rng.choice(edits)
    return steps


def loosened(rng, puzzle):
    """The puzzle with one clue scored against another word, or with one rule gone."""
    rules = {"options": {}, "uses": (), "constraints": (), "distinct_except": ()}
    if (held := [rule for rule in rules if getattr(puzzle, rule)]) and rng.random() < 0.5:
        rule = rng.choice(held)
        return replace(puzzle, **{rule: rules[rule]})
    clues, at = list(puzzle.clues), rng.randrange(len(puzzle.clues))
    word = rng.choices(puzzle.symbols, k=puzzle.length)
    guess = rng.choice([clues[at].guess, [""] * puzzle.length])
    clues[at] = guess, true_score(puzzle, guess, word)
    return puzzle.with_clues(clues)


def test_no_mutation_of_a_certificate_proves_a_false_claim(no_fit):
    false_claims = Counter()
    for puzzle, rng in small_puzzles(100, space=100):
        truth = brute_force(puzzle)
        if len(truth) > 1 or not puzzle.clues:
            continue
        steps = proof_lines(puzzle, truth[0] if truth else None)[4:-1]
        for _ in range(3):
            other = loosened(rng, puzzle)
            secrets, rows = brute_force(other), rows_of(other)
            for claim in ([], truth, secrets[:1]) * 2:
                lines = claiming(other, claim[0] if claim else None, mutated(rng, rows, steps))
                false_claims[lines[0]] += claim != secrets
                assert claim == secrets or not verdict(other, lines).valid
    assert len(false_claims) == 2 and min(false_claims.values()) > 300


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('unique ["tan", "tan"]', "does not fit"),
        ('unique ["red"]', "does not fit"),
        ('unique ["red", "tan", "tan"]', "does not fit"),
        ('unique ["red", "pink"]', "does not fit"),
        ('unique ["red", 1]', "no list"),
        ("unique " + "[" * 100_000, "no list"),
        ("unique red tan", "no list"),
    ],
    ids=lambda text: text[:30],
)
def test_a_secret_of_words_is_read_strictly(line, reason):
    puzzle = nm.Puzzle([(["red", "tan"], 2)], symbols=["red", "tan"])
    lines = proof_lines(puzzle, ("red", "tan"))
    assert verdict(puzzle, lines).solutions == (("red", "tan"),)
    assert reason in verdict(puzzle, [*lines[:3], line, *lines[4:]]).reason


def test_cells_with_other_coefficients_are_not_interchangeable():
    puzzle = nm.Puzzle([("AA", 2)], "AB", points=[1, 2])
    assert "not interchangeable" in verdict(puzzle, claiming(puzzle, None, ["branch 1 1 3"])).reason


def test_the_checker_stands_alone(tmp_path, sample):
    source = Path(checker.__file__).read_text()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", node.names[0].name)
            assert module.split(".")[0] in sys.stdlib_module_names
    (tmp_path / "checker.py").write_text(source)
    plain = {"alphabet": "0123456789", "length": 5, "clues": [c[:2] for c in sample.clues]}
    (tmp_path / "puzzle.json").write_text(json.dumps(plain))
    command = [sys.executable, "-I", "-S", "checker.py", "puzzle.json", STORED]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout == "valid: unique 39542\n"


def test_the_checker_takes_version_2_as_the_docs_spell_it(tmp_path, capsys):
    plain = {
        "alphabet": ["red", "dark blue"],
        "length": 3,
        "clues": [[["red", "red", ""], "0.5"], [["dark blue", "red", "red"], ["1/2", None]]],
        "points": [1, "1.5", 2],
        "penalty": "1/2",
        "uses": [["red", 2, 2]],
        "options": {"1": ["red"]},
        "constraints": [[[[2, "red", -3], [3, "red", 1]], 0, None]],
    }
    puzzle = nm.Puzzle(
        [(["red", "red", ""], "0.5"), (["dark blue", "red", "red"], ">=0.5")],
        symbols=["red", "dark blue"],
        points=[1, "1.5", 2],
        penalty="0.5",
        uses={"red": 2},
        options={0: ["red"]},
        constraints=[nm.Constraint({(1, "red"): -3, (2, "red"): 1}, 0)],
    )
    proof = nm.solve(puzzle, proof=tmp_path / "proof").proof
    for change, code in ({}, 0), ({"penalty": 0}, 1), ({"uses": [["tan", 1, 1]]}, 2), ({"x": 1}, 2):
        (tmp_path / "puzzle.json").write_text(json.dumps(plain | change))
        assert checker.main(tmp_path / "puzzle.json", proof) == code
    assert capsys.readouterr().out.startswith('valid: unique ["red", "dark blue", "red"]\n')


def test_the_commands_write_and_verify(cli, saved, tmp_path):
    proof = tmp_path / "out.proof"
    code, out, _ = cli("solve", SAMPLE, "--proof", proof, "--json")
    assert (code, json.loads(out)["proof"]) == (0, str(proof))
    code, out, _ = cli("verify", SAMPLE, proof, "--json")
    assert (code, json.loads(out)["valid"], json.loads(out)["status"]) == (0, True, "unique")

    impossible = saved("AB 2\nAA 0\n")
    code, out, _ = cli("verify", impossible, proof)
    assert (code, out[:8]) == (1, "Refused:")
    assert cli("solve", impossible, "--proof", proof)[0] == 1
    code, out, _ = cli("verify", impossible, proof)
    assert code == 0
    assert "over the alphabet AB, no secret fits" in out
    assert "covers no others" in out
    assert cli("verify", impossible, proof, "--time-limit", 0)[0] == 4
    assert cli("verify", impossible, tmp_path / "missing")[0] == 2


@pytest.mark.parametrize(
    ("text", "options", "code", "message"),
    [
        ("TT 1\n", [], 3, "No certificate"),
        ("TT 2\n", ["--first"], 2, "--first"),
        ("TT 2\n", ["--time-limit", "0"], 4, "No certificate"),
    ],
)
def test_without_a_verdict_the_old_file_stays(cli, saved, text, options, code, message):
    old = saved("old", "out.proof")
    result = cli("solve", saved(text), "--proof", old, *options)
    assert (result[0], old.read_text()) == (code, "old")
    assert message in result[2]


@pytest.mark.parametrize(("stop", "code"), [(OutOfTime, 4), (KeyboardInterrupt, 130)])
def test_a_stop_keeps_the_verdict_and_writes_nothing(cli, tmp_path, monkeypatch, stop, code):
    def steps(_):
        yield "spare"
        raise stop

    monkeypatch.setattr(prover.Prover, "steps", steps)
    result = cli("solve", SAMPLE, "--proof", tmp_path / "out.proof")
    assert (result[0], list(tmp_path.iterdir())) == (code, [])
    assert "39542" in result[1]
    assert "No certificate" in result[2]
