"""The five-digit sample, and ways to lay it out, for the tests of the readers."""

import io

import pytest

from numbermind_cp import InputError, load_all

DIGITS = [("90342", 2), ("70794", 0), ("39458", 2), ("34109", 1), ("51545", 2), ("12531", 1)]
SHEETS = [("ABCDA", 2), ("BBCAD", 0), ("CADBB", 3), ("DDABC", 1), ("ACBDA", 2), ("BADCC", 1)]
WORDS = [("crane", 2), ("slate", 0), ("pound", 3), ("might", 1), ("brick", 2), ("jumpy", 1)]
NAMES = ["First Pupil", "Pupil", "Other", "A third one", "Fifth", "Pupil 6b"]


def laid_out(template, clues=DIGITS, between="\n"):
    """A line for each clue: g is the guess, c the count, n the number, s the spaced symbols."""
    return between.join(
        template.format(
            g=guess,
            c=count,
            n=n,
            s=" ".join(guess),
            cells=",".join(guess),
            items=list(guess),
            name=NAMES[n - 1],
            id=(n * 7919) % 9000 + 20231000,
            percent=count * 20,
        )
        for n, (guess, count) in enumerate(clues, 1)
    )


def read_all(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return load_all(io.BytesIO(data), **options)


def read(content, **options):
    (puzzle,) = read_all(content, **options)
    return puzzle


def pairs(content, **options):
    """Each guess with its score, and without the total that it may be out of."""
    clues = read(content, **options).clues
    return [(guess, getattr(score, "score", score)) for guess, score, *_ in clues]


def refusal(content, **options):
    with pytest.raises(InputError) as caught:
        read_all(content, **options)
    assert str(caught.value).isprintable()
    return str(caught.value)
