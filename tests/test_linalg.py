"""The dense linear algebra under the Newton fit, against NumPy.

Compiled, these functions cannot be called from Python, so this runs their source. The limits on
tree sizes in `test_search` watch over the machine code.
"""

import runpy
from pathlib import Path

import numpy as np
import pytest

import numbermind_cp.search

LINALG = runpy.run_path(str(Path(numbermind_cp.search.__file__).with_name("linalg.py")))
SHAPES = [(8, 8), (16, 24), (40, 16)]
OFFSET = 5


def random_matrix(height, width):
    return np.random.default_rng(height * width).normal(size=(height, width))


def at_offset(matrix):
    return [np.nan] * OFFSET + matrix.ravel().tolist()


def scratch(width):
    return [np.nan] * ((2 * width + 16) * (width + 16))


@pytest.mark.parametrize(("height", "width"), SHAPES)
def test_dots(height, width):
    matrix, vector, out = random_matrix(height, width), np.arange(width), [np.nan] * height
    LINALG["dots"](out, at_offset(matrix), OFFSET, vector, height, width)
    assert np.allclose(out, matrix @ vector)


@pytest.mark.parametrize(("height", "width"), SHAPES)
def test_combine(height, width):
    matrix, factors, out = random_matrix(height, width), np.arange(height), [1.0] * width
    LINALG["combine"](out, at_offset(matrix), OFFSET, factors, height, width)
    assert np.allclose(out, 1 + factors @ matrix)


@pytest.mark.parametrize(("height", "width"), [*SHAPES, (0, 8), (13, 24)])
def test_whiten_inverts_the_cholesky_factor(height, width):
    vectors, out = random_matrix(height, width), at_offset(np.zeros((width, width)))
    LINALG["whiten"](out, OFFSET, vectors.ravel().tolist(), height, width, 0.03, scratch(width))
    factor = np.linalg.cholesky(vectors.T @ vectors + 0.03 * np.eye(width))
    assert np.allclose(np.reshape(out[OFFSET:], (width, width)), np.linalg.inv(factor))


@pytest.mark.parametrize(("height", "width"), SHAPES)
def test_squared_lengths(height, width):
    vectors, whitener = random_matrix(height, width), np.tril(random_matrix(width, width))
    out, flat = [np.nan] * height, vectors.ravel().tolist()
    LINALG["squared_lengths"](out, flat, height, width, at_offset(whitener), OFFSET, scratch(width))
    assert np.allclose(out, ((vectors @ whitener.T) ** 2).sum(axis=1))
