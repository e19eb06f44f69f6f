"""Every command on the example of every game, against brute force."""

import io
import json
from functools import cache
from itertools import permutations

import pytest

import numbermind_cp as nm
from numbermind_cp.cli.output import secret_text

from .conftest import MODELS
from .readers import READERS, clasp
from .truth import allowed_secrets, clue_holds, keeps_rules

ANSWERS = {
    "mastermind": ("blue", "red", "blue", "tan"),
    "bulls-and-cows": "3027",
    "lock": "596",
    "jotto": "queen",
    "distance": "GGGTGG",
    "matchmaking": ("Ivy", "Hal", "Gus", "Flo", "Hal"),
    "pairing": ("Bo", "Al", "Em", "Hal", "Cy", "Gus", "Fay", "Di"),
    "bottles": ("red", "green", "blue", "blue", "red", "green"),
}


@cache
def before_the_last_clue(name):
    """The secrets that fit until then, by brute force."""
    puzzle = nm.load(MODELS / f"{name}.txt")
    if puzzle.pairing:
        places = range(puzzle.length)
        mutual = (p for p in permutations(places) if all(p[p[at]] == at for at in places))
        words = [tuple(puzzle.positions[at] for at in partners) for partners in mutual]
        words = [word for word in words if keeps_rules(puzzle, word)]
    else:
        words = allowed_secrets(puzzle)
    return [w for w in words if all(clue_holds(puzzle, clue, w) for clue in puzzle.clues[:-1])]


class Game:
    def __init__(self, name, cli, saved):
        self.path = MODELS / f"{name}.txt"
        self.puzzle = nm.load(self.path)
        self.answer = ANSWERS[name]
        self.left = before_the_last_clue(name)
        self.unfinished = saved(self.path.read_text().rstrip().rpartition("\n")[0])
        self._cli = cli

    def run(self, *arguments, code=0):
        """The command's JSON. It must end the same way when it prints text."""
        status, text, _ = self._cli(*arguments)
        assert status == code and text
        return self.run_json(*arguments, code=code)

    def run_json(self, *arguments, code=0):
        status, out, _ = self._cli(*arguments, "--json")
        assert status == code
        return json.loads(out)


@pytest.fixture(params=ANSWERS)
def game(request, cli, saved):
    return Game(request.param, cli, saved)


def secret(stated):
    return stated if isinstance(stated, str) else tuple(stated)


def test_the_answer_is_the_only_one(game):
    last = game.puzzle.clues[-1]
    assert [word for word in game.left if clue_holds(game.puzzle, last, word)] == [game.answer]
    assert len(game.left) > 1


def test_solve_and_verify(game, tmp_path):
    for backend in "auto", "cpsat", "sat", "search", "native":
        proof = tmp_path / backend
        options = "--backend", backend, "--workers", 1, "--cross-check", "--proof", proof
        result = game.run_json("solve", game.path, *options)
        assert (secret(*result["solutions"]), result["cross_checked"]) == (game.answer, True)
    assert secret(*game.run("verify", game.path, proof)["solutions"]) == game.answer
    assert not game.run("verify", game.unfinished, proof, code=1)["valid"]
    assert set(map(secret, game.run("solve", game.unfinished, code=3)["solutions"])) <= {*game.left}


def test_check_count_odds_and_explain(game):
    other = next(word for word in game.left if word != game.answer)
    game.run("check", game.path, secret_text(game.answer))
    assert (
        secret(game.run("check", game.path, secret_text(other), code=1)["nearest"]) == game.answer
    )
    assert game.run("count", game.unfinished)["count"] == len(game.left)
    assert game.run("odds", game.unfinished)["count"] == len(game.left)
    assert game.run("explain", game.path)["redundant"] == []


def test_suggest_keeps_the_rules(game):
    result = game.run("suggest", game.unfinished, "--workers", 1)
    puzzle = game.puzzle
    assert puzzle.pairing or keeps_rules(puzzle, result["guess"])


def test_strategy_wins_against_every_secret(game):
    result = game.run("strategy", game.unfinished, "--workers", 1, "--time-limit", 5)
    assert result["won"] == result["secrets"] == len(game.left)


def test_play_takes_the_last_turn(game, cli, monkeypatch, tmp_path):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(game.path.read_bytes().splitlines()[-1] + b"\n"))
    )
    code, out, _ = cli("play", game.unfinished, "--workers", 1, "--save", tmp_path / "game.txt")
    assert code == 0 and "1 secret is left" in out
    assert nm.load(tmp_path / "game.txt") == game.puzzle


def test_read_prints_the_same_puzzle(game, cli):
    code, out, _ = cli("read", game.path)
    assert (code, nm.loads(out)) == (0, game.puzzle)


def test_generate_makes_another_of_the_kind(game):
    names = "symbols", "length", "positions", "distinct", "uses", "pairing", "candidates"
    rules = {name: getattr(game.puzzle, name) for name in (*names, "feedback")}
    made = nm.generate(secret=game.answer, seed=0, **rules).puzzle
    assert nm.solve(made, backend="native").solutions == (game.answer,)


def test_compare_agrees_on_all_the_examples(cli):
    paths = [MODELS / f"{name}.txt" for name in ANSWERS]
    code, out, _ = cli("compare", *paths, "--backend", "search", "--backend", "native")
    assert (code, out.count("agree: unique")) == (0, len(ANSWERS))


def test_every_export_is_written_and_clasp_finds_the_answer(game, cli, tmp_path):
    for suffix, (to, _) in READERS.items():
        path = tmp_path / f"model.{suffix}"
        assert cli("compile", game.path, "--to", to, "-o", path)[0] == 0
        assert path.stat().st_size
    (found,) = clasp([tmp_path / "model.opb"])
    assert list(map(tuple, found)) == [tuple(game.answer)]
