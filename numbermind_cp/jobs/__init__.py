"""One module per job; each has the function that the package exports under its name."""
