"""The hot loops: Python that Cython compiles at install, and that also runs as it is."""
