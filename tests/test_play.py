"""`play`, from a pipe and on a terminal."""

import io
import os
import random
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import numbermind_cp as nm
from numbermind_cp.playing.session import Session
from numbermind_cp.playing.slips import likeliest_slips
from numbermind_cp.runtime.budget import Budget
from numbermind_cp.runtime.settings import Settings

from .plain_games import played, tiny_games
from .ruled_puzzles import KINDS
from .truth import brute_force, true_score

MASTERMIND = "alphabet: 1-4\nlength: 3\nfeedback: mastermind\n"


@pytest.fixture
def play(cli, saved, monkeypatch):
    def call(puzzle, typed, *options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8"))
        return cli("play", saved(puzzle), *options)

    return call


@pytest.mark.parametrize("kind", KINDS)
def test_each_turn_matches_brute_force_until_the_game_is_won(kind):
    for puzzle in tiny_games(kind, 4):
        session = Session(puzzle, None, Settings(), None)
        secret = session.draw_secret(random.Random(0))
        while not session.won:
            turn, left = session.turn(), brute_force(session.puzzle)
            assert secret in left and turn.secrets == len(left) and session.guesses < 30
            for certain, held in zip(turn.certain, zip(*left, strict=True), strict=True):
                assert (certain in puzzle.symbols) == (set(held) == {certain})
                assert certain in puzzle.symbols or len(set(held)) > 1
            guess = turn.advice.guess
            clue = nm.Clue(guess, true_score(puzzle, guess, secret))
            session.keep(session.after(clue, won=guess == played(puzzle, secret)))
        assert guess == played(puzzle, secret)


def test_a_large_game_is_counted_without_a_list():
    puzzle = nm.Puzzle([("12" + "." * 14, 2), ("5" * 16, 3)], "0-9")
    turn = Session(puzzle, None, Settings(), None).turn()
    assert (turn.secrets, turn.counted) == (nm.count(puzzle).count, True)
    assert turn.certain == "12" + "." * 14


def test_replies_own_guesses_undo_and_saving(play, tmp_path):
    out_file = tmp_path / "game.txt"
    typed = "undo\n112 1 1\nnonsense\n2 1\n0 0 0 0\n444 0 0\nundo\n134 1A1B\n"
    code, out, error = play(MASTERMIND, typed, "--save", out_file)
    game = nm.load(out_file)
    assert [clue[:2] for clue in game.clues] == [("112", (1, 1)), ("134", (1, 1))]
    assert code == 0 and f"{len(brute_force(game))} secrets are left" in out
    assert error.count("Not taken") == 4


@pytest.mark.parametrize("typed", ["honey 2", "right 0", "FIZZY 0", "hony 2", "2 wrong"])
def test_an_own_word_is_never_taken_for_a_reply(play, tmp_path, typed):
    out_file, words = tmp_path / "game.txt", ["honey", "queen", "night", "about", "lemon"]
    play(nm.Puzzle([], candidates=words, feedback="present"), typed, "--save", out_file)
    word, count = typed.lower().split()
    taken = [clue[:2] for clue in nm.load(out_file).clues]
    assert taken == ([(word, int(count))] if len(word) == 5 else [])


def test_a_guess_with_leading_zeros_is_no_count(play):
    _, out, error = play("alphabet: 0-9\nlength: 4\n", "0002\n0001 2\n")
    assert error.count("Not taken") == 1 and "486 secrets are left" in out


def test_a_full_reply_wins(play):
    code, out, _ = play(MASTERMIND, "123 1 0\n144 3 0\n")
    assert code == 0 and out.endswith("Solved in 2 guesses: 144\n")


def test_running_out_of_tries(play):
    code, out, _ = play(MASTERMIND, "0 0\n", "--tries", 1)
    assert code == 1 and "Out of tries" in out


@pytest.mark.parametrize(
    ("answer", "scores", "exit_code"),
    [("keep", [3, 0], 1), ("no", [3], 0), ("", [3], 0), ("1111 2", [3, 2], 0), ("a", [3, 1], 0)],
)
def test_a_contradiction_is_questioned(play, tmp_path, answer, scores, exit_code):
    out_file = tmp_path / "game.txt"
    puzzle = "alphabet: 1-3\nlength: 4\n"
    code, out, _ = play(puzzle, f"1123 3\n1132 0\n{answer}\n", "--save", out_file)
    assert "contradicts" in out and "1123 scored 2, not 3" in out and code == exit_code
    assert [clue.matches for clue in nm.load(out_file).clues] == scores


@pytest.mark.parametrize("kind", ["mastermind", "points", "distance", "penalty"])
def test_every_slip_named_lets_a_secret_fit(kind):
    questioned = 0
    for puzzle in tiny_games(kind, 6):
        one, *_, other = brute_force(puzzle) * 2
        clues = [(one, true_score(puzzle, one, secret)) for secret in (one, other)]
        if not brute_force(wrong := puzzle.with_clues([*puzzle.clues, *clues])):
            slips = likeliest_slips(wrong, Settings(), Budget())
            assert slips and all(brute_force(slip.puzzle) for slip in slips)
            questioned += 1
    assert questioned


def test_an_anagram_does_not_win(play):
    puzzle = nm.Puzzle([], candidates=["tea", "eat", "ate"], feedback="present")
    code, out, _ = play(puzzle, "3\n3\n3\n")
    assert code == 0 and "Solved in 3 guesses" in out


def test_the_host_scores_by_the_secret_that_it_reveals(play, tmp_path):
    out_file = tmp_path / "game.txt"
    options = "--host", "--seed", 5, "--save", out_file
    code, out, error = play(MASTERMIND, "112\n12\nhint\n343\nquit\n", *options)
    secret, game = out.split()[-1], nm.load(out_file)
    assert code == 0 and len(game.clues) == 2 and secret in brute_force(game)
    assert error.count("Not taken") == 1 and "Try " in out
    assert play(MASTERMIND, secret, *options)[1].endswith(f"Solved in 1 guess: {secret}\n")


def test_the_host_of_a_large_game_keeps_its_rules_and_clues():
    puzzle = nm.Puzzle([("ABCDEFGHIJKL", 2)], "A-L", distinct=True)
    session = Session(puzzle, None, Settings(), None)
    secrets = {session.draw_secret(random.Random(seed)) for seed in range(3)}
    assert len(secrets) == 3 and not any(map(puzzle.violations, secrets))


def test_bad_input(play, cli):
    assert cli("play", "-")[0] == 2
    assert play("alphabet: 0-9\n123 3\n123 0\n", "", "--host")[0] == 2
    assert play(MASTERMIND, "", "--time-limit", 0)[0] == 4


class Terminal:
    """A command on a pseudo-terminal."""

    def __init__(self, *arguments):
        pty = pytest.importorskip("pty")
        self._end, theirs = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "numbermind_cp", *map(str, arguments)],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            cwd=Path(__file__).parent.parent,
            env={**os.environ, "TERM": "xterm"},
            # A shell starts background jobs with Ctrl-C ignored, and they pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        os.close(theirs)
        self._unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._end)

    def expect(self, text):
        """What the screen gets, up to and with this text."""
        while text.encode() not in self._unread:
            assert select.select([self._end], [], [], 60)[0], self._unread
            self._unread += os.read(self._end, 4096)
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode() + text

    def press_ctrl_c(self):
        """Python misses a signal that comes just as it starts to read, so it may take two."""
        self.process.send_signal(signal.SIGINT)
        if not select.select([self._end], [], [], 3)[0]:
            self.process.send_signal(signal.SIGINT)

    def type(self, line):
        os.write(self._end, line.encode() + b"\n")


def test_ctrl_c_on_a_terminal_loses_no_turn(saved, tmp_path):
    out_file = tmp_path / "game.txt"
    with Terminal("play", saved(MASTERMIND), "--save", out_file) as terminal:
        assert "64 secrets" in terminal.expect("> ")
        terminal.type("123 0 0")
        screen = terminal.expect("> ")
        assert screen.count("123 0 0") == 1 and "Certain: 444" in screen
        terminal.press_ctrl_c()
        terminal.expect("Interrupted")
        assert terminal.process.wait(60) == 130
    assert brute_force(nm.load(out_file)) == ["444"]


def test_progress_shows_on_a_terminal_and_gives_way_to_the_result(saved):
    with Terminal("strategy", saved("alphabet: 1-5\nlength: 5\n"), "--workers", 2) as terminal:
        terminal.expect("best total so far")
        terminal.expect("Ctrl-C stops")
        terminal.press_ctrl_c()
        screen = terminal.expect("Not proved optimal")
        erase_line, show_cursor = "\x1b[2K", "\x1b[?25h"
        assert erase_line in screen and show_cursor in screen
        assert "Ctrl-C stops" not in terminal.expect("Interrupted")
        assert terminal.process.wait(60) == 130
