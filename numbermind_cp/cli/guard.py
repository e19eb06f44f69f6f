"""Check a command's outputs before it runs. Every option whose value is called OUT is one."""

import sys
from typing import Any

import click

from ..runtime.errors import InputError

# Every argument names an input, except these.
NOT_FILES = ("secret",)


def guard_files(command: click.Command, given: dict[str, Any]) -> None:
    inputs: list[str] = []
    outputs: list[str] = []
    for parameter in command.params:
        value = given.get(parameter.name or "")
        names = [
            name for name in (value if isinstance(value, tuple) else [value]) if name is not None
        ]
        if parameter.metavar == "OUT":
            outputs += [name for name in names if name != "-"]
        elif isinstance(parameter, click.Argument) or parameter.metavar == "FILE":
            inputs += names * (parameter.name not in NOT_FILES)
    if "-" in inputs and sys.stdin is None:
        raise InputError("cannot read -: standard input is closed")
    if outputs:
        from ..runtime.files import require_apart, require_writable

        require_apart(outputs, [0 if name == "-" else name for name in inputs])
        for output in outputs:
            require_writable(output)
