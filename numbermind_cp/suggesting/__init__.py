"""`suggest`: the next guess."""
