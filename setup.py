"""Compile the kernels where a C compiler exists; elsewhere their source runs as it is."""

import compileall
import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Reordering float sums lets the compiler vectorise them. Floats only steer, so no verdict moves.
GCC_FLAGS = [
    "-O3",
    "-g0",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fno-signed-zeros",
    "-fassociative-math",
    "-ffinite-math-only",
    # Unroll-and-jam makes the matrix tiles five times slower. Clang ignores this spelling.
    "--param=unroll-jam-max-unroll=1",
]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "binding": False,
    "emit_code_comments": False,
}

kernels = cythonize(
    [
        Extension(
            ".".join(source.with_suffix("").parts),
            [source.as_posix()],
            extra_compile_args=["/O2"] if os.name == "nt" else GCC_FLAGS,
            # Left unlinked, exp and log bind to glibc's older and slower versions.
            libraries=[] if os.name == "nt" else ["m"],
        )
        for source in sorted(Path("numbermind_cp").rglob("*.py"))
        # A kernel is any module that imports Cython's shim.
        if "\nimport cython\n" in source.read_text("utf-8")
    ],
    build_dir="build",
    # Cython misses cimports under `if cython.compiled`, and a stale class layout would crash.
    force=True,
    compiler_directives=DIRECTIVES,
)
for kernel in kernels:
    kernel.optional = True

# pip leaves an editable install without bytecode, which some systems then never write.
compileall.compile_dir("numbermind_cp", quiet=1)

setup(ext_modules=kernels, options={"build_ext": {"parallel": os.cpu_count()}})
