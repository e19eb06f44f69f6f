"""The `auto` back end."""

from .search import answers as answers
