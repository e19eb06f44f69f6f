"""Time the default back end beside the six peers, on every family: `python -m benchmarks`."""

import json
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

import click

from numbermind_cp.cli.cactus import cactus
from numbermind_cp.cli.figures import require_plot, save_figure
from numbermind_cp.cli.output import duration
from numbermind_cp.runtime.settings import BACKENDS

from .contest import Timing, contest
from .families import FAMILIES, RULED_FAMILIES, Size, contest_puzzle
from .peers import PEERS, missing_peers
from .targets import cases, report

SIZES = FAMILIES | RULED_FAMILIES
RULED_TARGETS = {"weighted": 50, "percent": 50, "mastermind": 20}
# A peer is stopped once it is this much slower than the fastest so far, plus a moment.
BEHIND_FACTOR = 1.1
BEHIND_SECONDS = 0.02
# Until one peer finishes, all are tried under a limit that grows by this factor.
FIRST_LIMIT = 0.3
LIMIT_FACTOR = 20
OUR_LIMIT = 60
# The peers always get this many times as long as we took.
LEAST_LEAD = 10
Timings = dict[str, Timing]
Results = dict[tuple[str, Size], list[Timings]]


@click.command(context_settings={"show_default": True})
@click.option("--quick", is_flag=True, help="Two seeds, the first size of each family, 3 s limits.")
@click.option("--seed", default=100, help="The first seed. Tuning is done on those below 100.")
@click.option("--seeds", default=4, help="Puzzles of each size.")
@click.option("--family", "families", multiple=True, type=click.Choice(list(SIZES)))
@click.option(
    "--backend", "others", multiple=True, type=click.Choice(BACKENDS), help="Beside auto."
)
@click.option("--limit", default=5.0, help="Seconds for each peer.")
@click.option("--json", "raw", metavar="OUT", help="Write every timing.")
@click.option("--plot", metavar="OUT", help="Write a cactus plot.")
def main(
    quick: bool,
    seed: int,
    seeds: int,
    families: tuple[str, ...],
    others: tuple[str, ...],
    limit: float,
    raw: str | None,
    plot: str | None,
) -> None:
    if plot:
        require_plot(plot)
    if quick:
        seeds, limit = 2, 3
    for peer in missing_peers():
        click.echo(f"The peer {peer} is missing, so the ratios may be too high.", err=True)
    peers = [peer for peer in PEERS if peer not in missing_peers()]
    results: Results = defaultdict(list)
    for family in families or FAMILIES:
        if family == "real" and cases() is None:
            click.echo("The family real is left out: set NUMBERMIND_CASES.", err=True)
            continue
        for size in SIZES[family][: 1 if quick else None]:
            for each in range(seed, seed + seeds):
                timings = _race(family, size, each, ("auto", *others), peers, limit)
                results[family, size].append(timings)
                if raw:
                    Path(raw).write_text(
                        json.dumps([[*key, runs] for key, runs in results.items()])
                    )
    _print_table(results, others)
    _print_targets(results)
    if plot:
        _plot(results, plot)


def _race(
    family: str, size: Size, seed: int, backends: tuple[str, ...], peers: list[str], limit: float
) -> Timings:
    """Only the fastest peer enters a ratio, so the last winner goes first and sets the limit."""
    puzzle = contest_puzzle(family, size, seed)
    timings = {backend: contest(backend, puzzle, OUR_LIMIT) for backend in backends}
    limit = max(limit, LEAST_LEAD * timings["auto"].seconds)
    allowed, finished = FIRST_LIMIT / LIMIT_FACTOR, False
    while not finished and allowed < limit:
        allowed = min(limit, allowed * LIMIT_FACTOR)
        for peer in peers:
            timings[peer] = run = contest(peer, puzzle, allowed)
            if run.verdict:
                allowed, finished = min(allowed, BEHIND_FACTOR * run.seconds + BEHIND_SECONDS), True
    peers.sort(key=lambda peer: (timings[peer].verdict is None, timings[peer].seconds))
    verdicts = {timing.verdict for timing in timings.values()} - {None}
    if len(verdicts) > 1:
        raise click.ClickException(f"verdicts differ on {family} {size}, seed {seed}: {timings}")
    ours, winner = duration(timings["auto"].seconds), _fastest_peer(timings)
    outcome = f"{timings['auto'].verdict} in {ours}, {_ratio(timings):.0f}x {winner}"
    click.echo(f"{family} {size}, seed {seed}: {outcome}", err=True)
    return timings


def _fastest_peer(timings: Timings) -> str:
    peers = [peer for peer in PEERS if peer in timings]
    return min(peers, key=lambda peer: (not timings[peer].verdict, timings[peer].seconds))


def _peer_run(timings: Timings) -> Timing:
    return timings[_fastest_peer(timings)]


def _ratio(timings: Timings) -> float:
    return _peer_run(timings).seconds / timings["auto"].seconds


def _cell(runs: list[Timing]) -> str:
    unfinished = sum(run.verdict is None for run in runs)
    mean = duration(geometric_mean(run.seconds for run in runs))
    return f">{mean} ({unfinished})" if unfinished else mean


def _print_table(results: Results, others: tuple[str, ...]) -> None:
    def line(*cells: object) -> None:
        print("| " + " | ".join(map(str, cells)) + " |")

    line("Family", "Size", "auto", *others, "Fastest peer", "Which", "Ratio", "Worst")
    line(*["---"] * (len(others) + 7))
    for (family, size), puzzles in results.items():
        cells = [_cell([timings[name] for timings in puzzles]) for name in ("auto", *others)]
        winners = {_fastest_peer(timings) for timings in puzzles if _peer_run(timings).verdict}
        ratios = list(map(_ratio, puzzles))
        line(
            family,
            "×".join(map(str, filter(None, size))),
            *cells,
            _cell(list(map(_peer_run, puzzles))),
            ", ".join(sorted(winners)) or "none",
            f"{geometric_mean(ratios):,.0f}x",
            f"{min(ratios):,.0f}x",
        )
    print()


def _print_targets(results: Results) -> None:
    by_family: dict[str, list[Timings]] = defaultdict(list)
    for (family, _), puzzles in results.items():
        by_family[family] += puzzles
    for family, puzzles in by_family.items():
        mean = geometric_mean(map(_ratio, puzzles))
        report(
            f"auto over the fastest peer, on {family}",
            mean,
            "x",
            at_least=RULED_TARGETS.get(family, 40),
        )
    if plain := [timings for family in FAMILIES for timings in by_family.get(family, ())]:
        ratios = list(map(_ratio, plain))
        report(f"  on all {len(plain)} plain puzzles", geometric_mean(ratios), "x", at_least=200)
        report("  on the worst of them", min(ratios), "x", at_least=4)
        report("peak memory of auto", max(t["auto"].megabytes for t in plain), "MB", at_most=300)


def _plot(results: Results, path: str) -> None:
    everything = [timings for puzzles in results.values() for timings in puzzles]
    ours = [backend for backend in BACKENDS if backend in everything[0]]
    runs = {backend: [timings[backend] for timings in everything] for backend in ours}
    runs["fastest peer"] = list(map(_peer_run, everything))
    solved = {name: [run.seconds for run in each if run.verdict] for name, each in runs.items()}
    save_figure(cactus(solved, len(everything)), path)


if __name__ == "__main__":
    main()
