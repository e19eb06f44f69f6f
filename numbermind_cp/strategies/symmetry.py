"""Find the guesses that a symmetry of the game makes equally good.

A relabelling reorders positions of equal weight, and renames symbols. Where only matches are
scored, each position may rename its symbols on its own. No reply changes under that. So if it also
maps the guesses to themselves, and the secrets that are left to themselves, then each guess is as
good as its image.

Relabellings are proposed by comparing how often cells occur, and then checked code by code. So no
rule has to be known here: one that breaks a symmetry makes the check fail.
"""

# mypy: allow-untyped-decorators, no-warn-return-any

from __future__ import annotations

import random
from array import array
from collections.abc import Sequence
from itertools import combinations, permutations
from math import perm, prod

import cython

from .scorer import never_stop

if cython.compiled:
    from cython.cimports.numbermind_cp.runtime.kernel import Kernel
else:
    from ..runtime.kernel import Kernel

# Up to the first length every order of the positions is tried, and up to the second every swap.
ALL_ORDERS = 5
ALL_SWAPS = 24
MOST_SYMBOLS = 256


@cython.cclass
class Symmetry(Kernel):
    """`weights` of None says that no relabelling is safe. `linked` positions share a renaming."""

    def __init__(
        self, guesses: Sequence[str], symbols: int, weights: Sequence[int] | None, linked: bool
    ) -> None:
        Kernel.__init__(self, never_stop)
        self.guesses, self.symbols = len(guesses), symbols
        self.lowest = self.ints(self.guesses)
        if weights is None or len(weights) > ALL_SWAPS or symbols > MOST_SYMBOLS:
            self.length = 0
            return
        self.length = len(weights)
        self.linked = self.length if linked else 1
        orders = _orders(weights)
        self.orders = len(orders)
        self.order = self.view(array("i", [position for order in orders for position in order]))
        cells, rng = self.length * symbols, random.Random(0)
        self.keys = self.view(array("i", [rng.getrandbits(30) for _ in range(cells)]))
        self.counts, self.image = self.ints(cells), self.ints(cells)
        self.signature, self.position_signature = self.longs(cells), self.longs(self.length)
        self.taken, self.moved = self.ints(symbols), self.ints(self.length)
        self.inside = self.ints(self.guesses)
        self.cells = self.ints(len(guesses) * self.length)
        self.mask = (1 << (2 * len(guesses)).bit_length()) - 1
        self.slots = self.ints(self.mask + 1)
        self.used, self.plain = self.ints(cells), self.ints(self.guesses)
        self.first_twin, self.next_twin = self.ints(cells), self.ints(cells)
        self.unnamed, self.renamed = self.ints(cells), self.ints(cells)
        joined: str = "".join(guesses)
        self.regular = _is_regular(guesses, joined, symbols, linked)
        guess: cython.int
        position: cython.int
        for guess in range(self.guesses):
            key: cython.int = 0
            for position in range(self.length):
                at: cython.int = guess * self.length + position
                symbol: cython.int = ord(joined[at])
                self.cells[at] = position * self.symbols + symbol
                self.used[self.cells[at]] = 1
                key ^= self.keys[self.cells[at]]
            while self.slots[key & self.mask]:
                key += 1
            self.slots[key & self.mask] = guess + 1

    def representatives(self, secrets: Sequence[int]) -> Sequence[int]:
        """The lowest guess of each orbit. The secrets are given as guesses too."""
        every: cython.p_int = self.view(array("i", range(self.guesses)))
        if not self.orbits(self.view(array("i", secrets)), 0, len(secrets), every, self.guesses):
            return range(self.guesses)
        return [guess for guess in range(self.guesses) if self.lowest[guess] == guess]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def orbits(
        self,
        members: cython.p_int,
        first: cython.int,
        size: cython.int,
        listed: cython.p_int,
        wanted: cython.int,
    ) -> cython.int:
        """Join the first `wanted` guesses of the list with their images. 0 says that none has one.

        Otherwise `lowest[g] != g` says that a lower guess is as good as g.
        """
        if not self.length:
            return 0
        self.found = 0
        index: cython.int
        for index in range(first, first + size):
            self.inside[members[index]] = 1
        _sign(self, members, first, size)
        for index in range(self.length // self.linked):
            _find_twins(self, index * self.linked, members, first, size)
        # Only guesses that already have their twins in order need to be reordered.
        plain: cython.int = 0
        for index in range(wanted):
            self.plain[plain] = listed[index]
            plain += not self.found or _join(
                self, listed[index], _twins_in_order(self, listed[index])
            )
        order: cython.int
        for order in range(self.orders):
            if _match(self, order * self.length) and _is_symmetry(self, members, first, size):
                for index in range(plain):
                    _join(self, self.plain[index], _image(self, self.plain[index]))
        for index in range(first, first + size):
            self.inside[members[index]] = 0
        return self.found


def _is_regular(guesses: Sequence[str], joined: str, symbols: int, linked: bool) -> bool:
    """Whether any relabelling that maps the guesses' cells to themselves does so with the guesses.

    That holds where they are all combinations of those cells, or all words without a repeat.
    """
    length = len(guesses[0])
    if len(guesses) == prod([len(set(joined[at::length])) for at in range(length)]):
        return True
    if not linked or len(guesses) != perm(symbols, length):
        return False
    return min(map(len, map(set, guesses))) == length


def _orders(weights: Sequence[int]) -> list[Sequence[int]]:
    places = range(len(weights))
    orders: list[Sequence[int]] = []
    if len(weights) <= ALL_ORDERS:
        orders += list(permutations(places))[1:]
    else:
        for one, other in combinations(places, 2):
            orders.append([{one: other, other: one}.get(at, at) for at in places])
    return [order for order in orders if [weights[at] for at in order] == list(weights)]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mix(value: cython.longlong) -> cython.longlong:
    product: cython.longlong = ((value + 12345) & 0x3FFFFFFF) * 0x2545F491
    return (product ^ (product >> 23)) & 0x3FFFFFFF


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _sign(own: Symmetry, members: cython.p_int, first: cython.int, size: cython.int) -> cython.int:
    """Give each cell and position a number that any symmetry of the set preserves."""
    length: cython.int = own.length
    index: cython.int
    at: cython.int
    for at in range(length * own.symbols):
        own.counts[at] = own.signature[at] = 0
    for index in range(first, first + size):
        for at in range(members[index] * length, (members[index] + 1) * length):
            own.counts[own.cells[at]] += 1
    for index in range(first, first + size):
        company: cython.longlong = 0
        for at in range(members[index] * length, (members[index] + 1) * length):
            company += _mix(own.counts[own.cells[at]])
        for at in range(members[index] * length, (members[index] + 1) * length):
            own.signature[own.cells[at]] += 1 + _mix(company)
    for index in range(length):
        own.position_signature[index] = 0
        for at in range(index * own.symbols, (index + 1) * own.symbols):
            own.position_signature[index] += _mix(own.signature[at])
    own.work += 6 * length * (size + own.symbols) + 2 * own.orders
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _match(own: Symmetry, order: cython.int) -> cython.bint:
    """Complete an order of the positions to an `image` that keeps every signature, if one does."""
    symbols: cython.int = own.symbols
    at: cython.int
    block: cython.int
    symbol: cython.int
    other: cython.int
    for at in range(own.length):
        if own.position_signature[at] != own.position_signature[own.order[order + at]]:
            return False
    for block in range(own.length // own.linked):
        for symbol in range(symbols):
            own.taken[symbol] = 0
        for symbol in range(symbols):
            for other in range(symbols):
                if own.taken[other]:
                    continue
                for at in range(block * own.linked, (block + 1) * own.linked):
                    cell: cython.int = at * symbols + symbol
                    own.image[cell] = own.order[order + at] * symbols + other
                    if own.signature[cell] != own.signature[own.image[cell]]:
                        break
                else:
                    own.taken[other] = 1
                    break
            else:
                return False
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find_twins(
    own: Symmetry, start: cython.int, members: cython.p_int, first: cython.int, size: cython.int
) -> cython.int:
    """At the linked positions from `start`, chain the *twins*: symbols that may be swapped.

    Symbols that no secret holds are skipped: they give equal columns, which the table drops.
    """
    symbols: cython.int = own.symbols
    one: cython.int
    other: cython.int
    at: cython.int
    for one in range(symbols):
        own.first_twin[start * symbols + one] = one
    for one in range(symbols):
        held: cython.int = 0
        for at in range(start, start + own.linked):
            held += own.counts[at * symbols + one]
        for other in range(one + 1, symbols if held else 0):
            for at in range(start, start + own.linked):
                if own.signature[at * symbols + one] != own.signature[at * symbols + other]:
                    break
            else:
                for at in range(own.length * symbols):
                    own.image[at] = at
                for at in range(start, start + own.linked):
                    own.image[at * symbols + one] = at * symbols + other
                    own.image[at * symbols + other] = at * symbols + one
                if _is_symmetry(own, members, first, size):
                    own.first_twin[start * symbols + other] = own.first_twin[start * symbols + one]
                    own.next_twin[start * symbols + one] = other
                    break
    return 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _is_symmetry(
    own: Symmetry, members: cython.p_int, first: cython.int, size: cython.int
) -> cython.bint:
    index: cython.int
    for index in range(own.length * own.symbols):
        if own.used[index] != own.used[own.image[index]]:
            return False
    # Where every guess is a secret, the check of the guesses covers both.
    for index in range(first, first + size if size < own.guesses else first):
        image: cython.int = _image(own, members[index])
        if image < 0 or not own.inside[image]:
            return False
    for index in range(0 if own.regular else own.guesses):
        if _image(own, index) < 0:
            return False
    if not own.found:
        for index in range(own.guesses):
            own.lowest[index] = index
        own.work += own.guesses // 4
    own.found += 1
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _twins_in_order(own: Symmetry, guess: cython.int) -> cython.int:
    """The guess with the twins of each chain renamed in the order in which it uses them."""
    symbols: cython.int = own.symbols
    cells: cython.int = guess * own.length
    changed: cython.int = 0
    block: cython.int
    at: cython.int
    for block in range(own.length // own.linked):
        start: cython.int = block * own.linked
        base: cython.int = start * symbols
        for at in range(start, start + own.linked):
            symbol: cython.int = own.cells[cells + at] - at * symbols
            own.renamed[base + symbol] = -1
            own.unnamed[base + own.first_twin[base + symbol]] = own.first_twin[base + symbol]
        for at in range(start, start + own.linked):
            symbol = own.cells[cells + at] - at * symbols
            if own.renamed[base + symbol] < 0:
                chain: cython.int = base + own.first_twin[base + symbol]
                own.renamed[base + symbol] = own.unnamed[chain]
                own.unnamed[chain] = own.next_twin[base + own.unnamed[chain]]
            own.moved[at] = at * symbols + own.renamed[base + symbol]
            changed |= own.renamed[base + symbol] ^ symbol
    own.work += 4 * own.length
    return _find(own) if changed else guess


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _join(own: Symmetry, guess: cython.int, image: cython.int) -> cython.bint:
    """Join two orbits, and say whether the guess is its own image."""
    one: cython.int = _root(own.lowest, guess)
    other: cython.int = _root(own.lowest, image)
    own.lowest[max(one, other)] = min(one, other)
    return guess == image


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _root(parent: cython.p_int, guess: cython.int) -> cython.int:
    while parent[guess] != guess:
        parent[guess] = parent[parent[guess]]
        guess = parent[guess]
    return guess


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _image(own: Symmetry, guess: cython.int) -> cython.int:
    """The guess that `image` turns this one into, or -1 if that is no guess."""
    at: cython.int
    for at in range(own.length):
        cell: cython.int = own.image[own.cells[guess * own.length + at]]
        own.moved[cell // own.symbols] = cell
    return _find(own)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _find(own: Symmetry) -> cython.int:
    """The guess whose cells are `moved`, or -1."""
    length: cython.int = own.length
    key: cython.int = 0
    at: cython.int
    own.work += 4 * length
    for at in range(length):
        key ^= own.keys[own.moved[at]]
    while own.slots[key & own.mask]:
        found: cython.int = own.slots[key & own.mask] - 1
        for at in range(length):
            if own.cells[found * length + at] != own.moved[at]:
                break
        else:
            return found
        key += 1
    return -1
