"""`solve` and `check`, and the checked secrets that other jobs build on."""
