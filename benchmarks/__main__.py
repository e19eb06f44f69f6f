"""Time each back end beside the three peers, on every family: `python -m benchmarks`."""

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
from .families import FAMILIES, Size, planted
from .peers import PEERS
from .targets import report

SOLVERS = (*BACKENDS, *PEERS)
Timings = dict[str, Timing]
Results = dict[tuple[str, Size], list[Timings]]


@click.command(context_settings={"show_default": True})
@click.option("--quick", is_flag=True, help="One seed, the first size of each family, 3 s limits.")
@click.option("--seed", default=0, help="The first seed.")
@click.option("--seeds", default=3, help="Puzzles of each size.")
@click.option("--family", "families", multiple=True, type=click.Choice(list(FAMILIES)))
@click.option("--limit", default=60.0, help="Seconds for auto, search and each peer.")
@click.option("--slow-limit", default=5.0, help="Seconds for cpsat, sat and native.")
@click.option("--every-peer", is_flag=True, help="Let a peer go on once another has beaten it.")
@click.option("--json", "raw", metavar="OUT", help="Write every timing.")
@click.option("--plot", metavar="OUT", help="Write a cactus plot.")
def main(
    quick: bool,
    seed: int,
    seeds: int,
    families: tuple[str, ...],
    limit: float,
    slow_limit: float,
    every_peer: bool,
    raw: str | None,
    plot: str | None,
) -> None:
    if plot:
        require_plot(plot)
    if quick:
        seeds, limit, slow_limit = 1, 3, 3
    results: Results = defaultdict(list)
    peers = list(PEERS)
    for family in families or FAMILIES:
        for size in FAMILIES[family][: 1 if quick else None]:
            for each in range(seed, seed + seeds):
                timings = _race(family, size, each, peers, (limit, slow_limit), every_peer)
                results[family, size].append(timings)
                if raw:
                    Path(raw).write_text(
                        json.dumps([[*key, runs] for key, runs in results.items()])
                    )
    _print_table(results)
    _print_targets(results)
    if plot:
        _plot(results, plot)


def _race(
    family: str,
    size: Size,
    seed: int,
    peers: list[str],
    limits: tuple[float, float],
    every_peer: bool,
) -> Timings:
    """Only the fastest peer enters a ratio, so the last winner goes first and sets the limit."""
    puzzle, _ = planted(family, *size, seed)
    limit, slow_limit = limits
    timings = {
        backend: contest(backend, puzzle, limit if backend in ("auto", "search") else slow_limit)
        for backend in BACKENDS
    }
    for peer in peers:
        timings[peer] = contest(peer, puzzle, limit)
        if not every_peer:
            limit = min(limit, max(timings[peer].seconds, slow_limit))
    peers.sort(key=lambda peer: (timings[peer].verdict is None, timings[peer].seconds))
    verdicts = {timing.verdict for timing in timings.values()} - {None}
    if len(verdicts) > 1:
        raise click.ClickException(f"verdicts differ on {family} {size}, seed {seed}: {timings}")
    click.echo(f"{family} {size}, seed {seed}: {_ratio(timings):.0f}x", err=True)
    return timings


def _fastest_peer(timings: Timings) -> Timing:
    return min((timings[peer] for peer in PEERS), key=lambda run: (run.seconds, not run.verdict))


def _ratio(timings: Timings) -> float:
    return _fastest_peer(timings).seconds / timings["auto"].seconds


def _cell(runs: list[Timing]) -> str:
    unfinished = sum(run.verdict is None for run in runs)
    mean = duration(geometric_mean(run.seconds for run in runs))
    return f">{mean} ({unfinished})" if unfinished else mean


def _print_table(results: Results) -> None:
    def line(*cells: object) -> None:
        print("| " + " | ".join(map(str, cells)) + " |")

    line("Family", "Size", *SOLVERS, "Ratio", "Worst")
    line(*["---"] * (len(SOLVERS) + 4))
    for (family, size), puzzles in results.items():
        cells = [_cell([timings[solver] for timings in puzzles]) for solver in SOLVERS]
        ratios = list(map(_ratio, puzzles))
        line(family, "×".join(map(str, size)), *cells, *_ratio_cells(ratios))
    everything = [timings for puzzles in results.values() for timings in puzzles]
    columns = [[timings[solver] for timings in everything] for solver in SOLVERS]
    line("all", len(everything), *map(_cell, columns), *_ratio_cells(list(map(_ratio, everything))))
    line("worst", "", *(duration(max(run.seconds for run in runs)) for runs in columns), "", "")
    line("peak MB", "", *(round(max(run.megabytes for run in runs)) for runs in columns), "", "")
    print()


def _ratio_cells(ratios: list[float]) -> tuple[str, str]:
    return f"{geometric_mean(ratios):,.0f}x", f"{min(ratios):,.0f}x"


def _print_targets(results: Results) -> None:
    by_family: dict[str, list[Timings]] = defaultdict(list)
    for (family, _), puzzles in results.items():
        by_family[family] += puzzles
    everything = [timings for puzzles in by_family.values() for timings in puzzles]
    report("auto over the fastest peer", geometric_mean(map(_ratio, everything)), "x", at_least=100)
    for family, puzzles in by_family.items():
        report(f"  on {family}", geometric_mean(map(_ratio, puzzles)), "x", at_least=20)
    excess = max(each["auto"].seconds - 1.5 * _fastest_peer(each).seconds for each in everything)
    report("auto less 1.5 times the fastest peer, at worst", excess, "s", at_most=0.5)
    peak = max(timings["search"].megabytes for timings in everything)
    report("peak memory of search", peak, "MB", at_most=300)


def _plot(results: Results, path: str) -> None:
    everything = [timings for puzzles in results.values() for timings in puzzles]
    runs = {backend: [timings[backend] for timings in everything] for backend in BACKENDS}
    runs["fastest peer"] = list(map(_fastest_peer, everything))
    solved = {name: [run.seconds for run in each if run.verdict] for name, each in runs.items()}
    save_figure(cactus(solved, len(everything)), path)


if __name__ == "__main__":
    main()
