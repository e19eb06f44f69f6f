"""`cpsat` beside the textbook model, and `sat` beside MiniCard, clasp and CaDiCaL.

A time-out counts as its limit, on either side. A peer is also stopped once a puzzle's ratio is
`--margin` times the target, so the means understate a large lead.
"""

from collections import Counter
from statistics import geometric_mean
from time import thread_time
from typing import Any
from unittest.mock import patch

import click

import numbermind_cp as nm
from numbermind_cp.backends import conquer
from numbermind_cp.cli.output import duration

from .contest import Timing, contest
from .families import FAMILIES, contest_puzzle, planted
from .peers import VERDICTS, missing_peers
from .targets import cases, report, timed

# Each back end's peers, the likeliest winner first, and its target.
CONTESTS = {"cpsat": (["textbook"], 5), "sat": (["clasp", "minicard", "cadical"], 2)}
# A peer's time takes a moment to arrive from its process.
REPORTING_SECONDS = 0.05


class WatchedCubes(conquer.Cubes):
    """Adds up how the work is shared. The solver's time includes loading and failed tries."""

    tally: Counter[str] = Counter()

    def search(self, threads: int) -> None:
        try:
            super().search(threads)
        finally:
            self.tally["dropped"] += self.lookahead.refuted

    def take(self) -> Any:
        started = thread_time()
        cube = super().take()
        self.tally["splitting"] += thread_time() - started
        return cube

    def search_cube(self, cube: Any, lane: Any) -> int | None:
        started, conflicts = thread_time(), None
        try:
            return (conflicts := super().search_cube(cube, lane))
        finally:
            self.tally["solving"] += thread_time() - started
            self.tally.update(searched=conflicts is not None, conflicts=conflicts or 0)


@click.command(context_settings={"show_default": True})
@click.option("--seed", default=100, help="The first seed. Tuning is done on those below 100.")
@click.option("--seeds", default=1, help="Puzzles of each size.")
@click.option("--family", "families", multiple=True, type=click.Choice(list(FAMILIES)))
@click.option("--limit", default=3.0, help="Seconds for each run.")
@click.option("--margin", default=5.0, help="Ratios are measured up to this many times the target.")
def main(seed: int, seeds: int, families: tuple[str, ...], limit: float, margin: float) -> None:
    for peer in set(missing_peers()) & set(CONTESTS["sat"][0]):
        click.echo(f"The peer {peer} is missing, so the ratios may be too high.", err=True)
    for backend in CONTESTS:
        nm.solve(planted("uniform", 12, 4, 7, seed=0)[0], backend=backend)
    for family in families or FAMILIES:
        if family == "real" and cases() is None:
            click.echo("The family real is left out: set NUMBERMIND_CASES.", err=True)
            continue
        # Each size starts from another seed, so that half of the puzzles have a wrong score.
        puzzles = {
            f"{family} {size}, seed {each}": contest_puzzle(family, size, each)
            for first, size in enumerate(FAMILIES[family], seed)
            for each in range(first, first + seeds)
        }
        for backend, (peers, target) in CONTESTS.items():
            WatchedCubes.tally.clear()
            ratios = [_ratio(*named, backend, limit, margin * target) for named in puzzles.items()]
            what = f"{backend} over {' or '.join(peers)}, on {family}"
            report(what, geometric_mean(ratios), "x", at_least=target)
            if (tally := WatchedCubes.tally)["solving"]:
                share = 100 * tally["solving"] / (tally["solving"] + tally["splitting"])
                report("  the solver's share of the time after presolve", share, "%")
                print(
                    f"  it searched {tally['searched']:,} cubes with {tally['conflicts']:,} "
                    f"conflicts, and the bound dropped {tally['dropped']:,} branches"
                )


def _ratio(name: str, puzzle: nm.Puzzle, backend: str, limit: float, lead: float) -> float:
    with patch.object(conquer, "Cubes", WatchedCubes):
        seconds, result = timed(lambda: nm.solve(puzzle, backend=backend, time_limit=limit))
    if seconds < 0.1:
        seconds = timed(lambda: nm.solve(puzzle, backend=backend), 3)[0]
    seconds = min(seconds, limit)
    best, winner = Timing(None, min(limit, lead * seconds), 0), "no peer"
    for peer in (peer for peer in CONTESTS[backend][0] if peer not in missing_peers()):
        run = contest(peer, puzzle, best.seconds + REPORTING_SECONDS)
        if run.verdict and result.status in VERDICTS and run.verdict != result.status:
            raise click.ClickException(f"{backend} and {peer} disagree on {name}")
        if run.verdict and run.seconds < best.seconds:
            best, winner = run, peer
    ours = f"{backend} {result.status} in {duration(seconds)}"
    click.echo(f"{name}: {ours}, {winner} in {duration(best.seconds)}", err=True)
    return best.seconds / seconds


if __name__ == "__main__":
    main()
