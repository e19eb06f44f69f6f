"""Certificates for the largest puzzles, and for the games."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import numbermind_cp as nm

from .targets import cases, command, report, run_parts, timed

# Positions, symbols, clues, and the share of answers that a guess knows.
LARGEST = [(10_000, 4, 2000, 0.6), (200, 4, 100_000, 0.6), (1000, 10, 20_000, 0.0)]


def certify(name: str, puzzle: nm.Puzzle) -> None:
    with TemporaryDirectory() as folder:
        proof = Path(folder, "proof")
        seconds, result = timed(partial(nm.solve, puzzle, proof=proof, time_limit=20))
        if result.proof is None:
            raise SystemExit(f"{name}: no certificate, and the status is {result.status}")
        report(f"{name}: nm.solve(proof=...)", seconds, "s")
        report("  certificate", proof.stat().st_size / 1000, "kB")


def large_file(length: int, symbols: int, clues: int, known: float) -> str:
    rng = np.random.default_rng(1)
    secret = rng.integers(symbols, size=length, dtype=np.uint8)
    guesses = rng.integers(symbols, size=(clues, length), dtype=np.uint8)
    guesses = np.where(rng.random(guesses.shape, dtype=np.float32) < known, secret, guesses)
    scored = zip(guesses + ord("0"), (guesses == secret).sum(axis=1), strict=True)
    lines = [f"{guess.tobytes().decode()} {matches}\n" for guess, matches in scored]
    return "".join([f"alphabet: 0-{symbols - 1}\n", *lines])


def largest() -> None:
    """20 million symbols, as whole commands."""
    with TemporaryDirectory() as folder:
        path, proof = Path(folder, "puzzle.txt"), Path(folder, "proof")
        for length, symbols, clues, known in LARGEST:
            path.write_text(large_file(length, symbols, clues, known), "utf-8")
            name = f"{'exam' if known else 'uniform'} {length}x{symbols}x{clues}"
            seconds, done = timed(partial(command, "solve", path, "--proof", proof))
            done.check_returncode()
            report(f"{name}: solve --proof", seconds, "s", at_most=3)
            seconds, done = timed(partial(command, "verify", path, proof))
            done.check_returncode()
            report("  verify", seconds, "s")


def games() -> None:
    for length, alphabet in (12, "1-8"), (20, "0-9"):
        made = nm.generate(length, alphabet=alphabet, feedback="mastermind", seed=1)
        assert made.puzzle is not None
        certify(f"Mastermind {length}x{len(made.alphabet)}", made.puzzle)
    if outside := cases():
        for path in sorted(outside.glob("seasons/*.txt")):
            certify(f"season {path.stem}", nm.load(path))
        for path in sorted(outside.glob("exams/*.csv")):
            certify(f"exam {path.stem}", nm.load(path))


if __name__ == "__main__":
    run_parts(largest, games)
